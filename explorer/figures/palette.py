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

# Okabe and Ito's colours, then more of Paul Tol's: both sets are made for colour-blind readers.
_STRATEGY_COLOURS = {
    "random": "#8a929c",
    "entropy": "#009e73",
    "eer": "#56b4e9",
    "ueer": "#0072b2",
    "mli": "#e69f00",
    "umli": "#d55e00",
}
_SPARE_COLOURS = ["#cc79a7", "#999933", "#6f5fc6", "#44aa99", "#aa4499", "#a6761d", "#cc6677"]


def strategy_colours(names: Sequence[str]) -> dict[str, str]:
    """The benchmark's six keep their colours everywhere; the others take what is free."""
    unused = [colour for name, colour in _STRATEGY_COLOURS.items() if name not in names]
    spare = cycle(_SPARE_COLOURS + unused)
    return {name: _STRATEGY_COLOURS.get(name) or next(spare) for name in names}


def hex_colours(colormap: Colormap) -> list[str]:
    return [to_hex(colormap(i)) for i in range(colormap.N)]
