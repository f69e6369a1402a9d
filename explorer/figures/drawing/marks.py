"""The images, lines and marks on a map, and their likenesses for the legend."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import Colormap
from matplotlib.lines import Line2D

from explorer.figures.drawing.arrangement import Room
from explorer.figures.drawing.axis import Axis
from explorer.figures.palette import INK, PAPER, ClassLook
from explorer.maps.grid import Floats, Grid

# The width of a panel on which marks have their stated size.
USUAL_PANEL = 120


def axes_of(grid: Grid, names: tuple[str, str]) -> tuple[Axis, Axis]:
    return Axis(names[0], grid.left, grid.right), Axis(names[1], grid.bottom, grid.top)


def zoom(room: Room) -> float:
    """Marks grow with their panel, but more slowly."""
    return float(np.clip(np.sqrt(room.width / USUAL_PANEL), 0.6, 1.3))


def draw_map(ax: Axes, grid: Grid, shades: Floats, colormap: Colormap) -> None:
    # Smoothing the shades, not their colours, keeps every pixel in the palette and the file small.
    smoothing: dict[str, Any] = {"interpolation": "bilinear", "interpolation_stage": "data"}
    place: dict[str, Any] = {"extent": grid.extent, "origin": "lower", "aspect": "auto"}
    ax.imshow(shades, colormap, vmin=0, vmax=1, **place, **smoothing)


def draw_lines(ax: Axes, lines: Sequence[Floats], *, halo: bool = False, **style: Any) -> None:
    """A halo keeps a line in sight on the deep end of a map."""
    if not lines:
        return
    style = {"color": INK, "zorder": 2, "joinstyle": "round", **style}
    if halo:
        pale = {"color": PAPER, "alpha": 0.6, "linestyle": "-", "lw": style["lw"] + 0.9}
        ax.add_collection(LineCollection(lines, **style | pale), autolim=False)
    ax.add_collection(LineCollection(lines, **style), autolim=False)


def class_style(look: ClassLook, size: float, edge: float) -> dict[str, Any]:
    return mark_style(look.marker, size * look.weight, look.fill, edge)


def mark_style(marker: str, size: float, fill: str, edge: float) -> dict[str, Any]:
    return {"marker": marker, "ms": size, "mfc": fill, "mec": INK, "mew": edge, "ls": "none"}


def draw_marks(ax: Axes, places: Floats, **style: Any) -> None:
    if len(places):
        ax.add_artist(Line2D(*places.T, snap=False, **style))


def sample(**style: Any) -> Line2D:
    return Line2D([], [], **{"color": INK} | style)
