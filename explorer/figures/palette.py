"""The one palette of the screen and of print. Lightness carries every scale, for greyscale."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import Colormap, ListedColormap, to_hex, to_rgb

INK = "#1b2430"
PAPER = "#ffffff"
GREY = "#8a929c"
NEXT_PICK = "#e8336d"
PLAYER = "#d946ef"
REFERENCE = "#8e44ad"
BAND_OPACITY = 0.13

BOKEH_AXIS = {
    "axis_line_color": None,
    "minor_tick_line_color": None,
    "major_tick_line_color": GREY,
    "major_tick_in": 0,
    "major_tick_out": 3,
    "axis_label_text_font_style": "normal",
    "axis_label_text_font_size": "12px",
}


@dataclass(frozen=True)
class ColourBar:
    """`ticks` are labels by their places, from 0 to 1. `hatched` is for the lower half."""

    colormap: Colormap
    title: str
    ticks: dict[float, str]
    hatched: bool = False


@dataclass(frozen=True)
class ClassLook:
    """How a class is drawn. `shape` and `dash` are Bokeh's names, `marker` is matplotlib's.

    `line` is the colour of its lines, and `weight` the factor on a mark's size at which all
    shapes look equally large.
    """

    shape: str
    marker: str
    weight: float
    fill: str
    line: str
    dash: str = "solid"


# Seven shapes and ten colours have no common factor, so a pair first returns at class 70.
# Marks have an ink edge, so that they show on the pale and the deep end of a map alike.
_SHAPES = [
    ("circle", "o", 0.95),
    ("triangle", "^", 1.12),
    ("diamond", "d", 1.1),
    ("square", "s", 0.86),
    ("inverted_triangle", "v", 1.12),
    ("plus", "P", 1.15),
    ("hex", "H", 1.05),
]
_FILLS_AND_LINES = [
    ("#ffffff", "#5b6778"),
    ("#f5a623", "#d97706"),
    ("#3fae49", "#2a8534"),
    ("#b07ee8", "#7c4dcc"),
    ("#d9412f", "#b92d1d"),
    ("#f7e94a", "#a39400"),
    ("#2f5fd0", "#2f5fd0"),
    ("#f7b6d2", "#d4629a"),
    ("#8c564b", "#8c564b"),
    ("#3b4250", "#1b2430"),
]
# A point whose class the player of the game may not see.
UNKNOWN_CLASS = ClassLook("square", "s", 0.86, "#aab2bd", GREY)


def class_look(number: int) -> ClassLook:
    """Classes count from 0. Of two, the negative is 0."""
    shape, colours = _SHAPES[number % len(_SHAPES)], _FILLS_AND_LINES[number % 10]
    return ClassLook(*shape, *colours, ("dashed", "solid", "dashdot")[number % 3])


def _part_of(name: str, low: float, high: float) -> Colormap:
    return ListedColormap(colormaps[name](np.linspace(low, high, 255)), f"prefmap {name}")


def _from_white(colormap: Colormap) -> Colormap:
    """Most of a density map is empty, and should look it."""
    shades = np.linspace(0, 1, colormap.N)
    tint = np.minimum(0.06 + shades / 0.2, 1)[:, None]
    return ListedColormap(1 - tint * (1 - colormap(shades)), colormap.name)


SCORE = _part_of("GnBu", 0.0, 0.92)
PREFERENCE = _from_white(_part_of("magma_r", 0.0, 0.92))
DIFFERENCE = _part_of("RdBu_r", 0.05, 0.95)

# The benchmark's six are Okabe and Ito's colours, which are made for colour-blind readers.
_STRATEGY_COLOURS = {
    "random": GREY,
    "entropy": "#009e73",
    "eer": "#56b4e9",
    "ueer": "#0072b2",
    "mli": "#e69f00",
    "umli": "#d55e00",
    "maxer": "#cc79a7",
    "ceer": "#6f5fc6",
    "eer-worst": "#22b8c2",
    "fivr": "#999933",
    "evr": "#3d8b2f",
    "mli-expected": "#a6761d",
    "mmc": "#aa4499",
    "aal": "#c43c4e",
    "margin": "#44aa99",
    "bald": "#882255",
    "epig": "#e377c2",
    "badge": "#8c564b",
    "mval": "#4b3fa8",
    "tutor": "#e11d48",
}
_SPARE_COLOURS = ["#ee6f57", "#79b84a", "#5f8787", "#b07ee8"]


def strategy_colours(names: Sequence[str]) -> dict[str, str]:
    """A built-in strategy keeps its colour everywhere; the others take what is free.

    One strategy with several settings runs from a light to a dark shade of its colour.
    """
    families: dict[str, list[str]] = {}
    for name in dict.fromkeys(names):
        families.setdefault(name.partition("[")[0], []).append(name)
    unused = [colour for base, colour in _STRATEGY_COLOURS.items() if base not in families]
    spare, colours = cycle(_SPARE_COLOURS + unused[::-1]), {}
    for base, members in families.items():
        colour = np.array(to_rgb(_STRATEGY_COLOURS.get(base) or next(spare)))
        shifts = np.linspace(0.35, -0.45, len(members)) if members[1:] else [0]
        for name, shift in zip(members, shifts, strict=True):
            colours[name] = to_hex(colour + shift * (1 - colour if shift > 0 else colour))
    return {name: colours[name] for name in names}


def density_ticks(peak: float, *, signed: bool = False) -> dict[float, str]:
    """Numbers for the colour bar of preference maps, or of `signed` differences, up to `peak`.

    They go by their place on the bar, from 0 to 1, and come in order of importance.
    """
    values = [0.0]
    # Two digits for the end, rounded down so that it stays on the bar, and one for the others.
    for share, digits in [(1, 2), (0.25, 1), *[(0.05, 1)] * (not signed)] if peak else []:
        unit = 10 ** (np.floor(np.log10(share * peak)) + 1 - digits)
        value = float(np.floor(share * peak / unit + 1e-9) * unit)
        values += [value, -value] if signed else [value]
    places = np.sign(values) * np.sqrt(np.minimum(np.abs(values) / (peak or 1), 1))
    labels = (f"{value:.2g}".replace("e-0", "e-").replace("-", "−") for value in values)
    return dict(zip((0.5 + places / 2 if signed else places).tolist(), labels, strict=True))


def hex_colours(colormap: Colormap) -> list[str]:
    levels = np.rint(255 * colormap(np.arange(colormap.N))[:, :3]).astype(np.uint8)
    return [f"#{bytes(colour).hex()}" for colour in levels]
