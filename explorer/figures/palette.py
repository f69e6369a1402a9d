"""The one palette of the screen and of print. Lightness carries every scale, for greyscale."""

from collections.abc import Sequence
from itertools import cycle

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import Colormap, ListedColormap, to_hex

INK = "#1b2430"
PAPER = "#ffffff"
NEXT_PICK = "#e8336d"

# Marks have an ink edge, so that they show on the pale and the deep end of a map alike.
CLASS_FILL = {1: "#f5a623", -1: "#ffffff"}
CLASS_LINE = {1: "#d97706", -1: "#5b6778"}
CLASS_SHAPE = {1: "triangle", -1: "circle"}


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
    "random": "#8a929c",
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
}
_SPARE_COLOURS = ["#b07ee8", "#79b84a", "#f08a78", "#5f8787"]


def strategy_colours(names: Sequence[str]) -> dict[str, str]:
    """A built-in strategy keeps its colour everywhere; the others take what is free."""
    unused = [colour for name, colour in _STRATEGY_COLOURS.items() if name not in names]
    spare = cycle(_SPARE_COLOURS + unused[::-1])
    return {name: _STRATEGY_COLOURS.get(name) or next(spare) for name in dict.fromkeys(names)}


def hex_colours(colormap: Colormap) -> list[str]:
    return [to_hex(colormap(i)) for i in range(colormap.N)]
