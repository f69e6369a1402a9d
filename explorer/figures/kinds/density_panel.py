"""A preference map or a difference map, as a panel."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from matplotlib.axes import Axes
from matplotlib.colors import Colormap

from explorer.figures import palette
from explorer.figures.drawing import marks
from explorer.figures.drawing.arrangement import Room
from explorer.figures.drawing.legend import HATCH
from explorer.maps import DifferenceMap, Grid, PreferenceMap
from explorer.maps.grid import Floats

RUN: dict[str, Any] = {"lw": 0.3, "alpha": 0.4}
_DASHES = {"solid": "-", "dashed": (0, (3.5, 2)), "dashdot": (0, (4, 1.5, 1, 1.5))}


def outline_style(number: int) -> dict[str, Any]:
    look = palette.class_look(number)
    return {"color": look.line, "linestyle": _DASHES[look.dash]}


@dataclass(frozen=True, eq=False)
class DensityPanel:
    """`peak` is the highest of its data set, as on the screen. `outline` goes by class number."""

    map: PreferenceMap | DifferenceMap
    peak: float
    axis_names: tuple[str, str]
    outline: Mapping[int, Sequence[Floats]]
    runs: Sequence[Floats]
    coloured: bool

    @property
    def grid(self) -> Grid:
        return self.map.grid

    @property
    def colormap(self) -> Colormap:
        return palette.DIFFERENCE if isinstance(self.map, DifferenceMap) else palette.PREFERENCE

    def paint(self, ax: Axes, room: Room) -> None:
        one, grid, zoom = self.map, self.map.grid, marks.zoom(room)
        if self.coloured:
            marks.draw_map(ax, grid, one.shades(self.peak), self.colormap)
            # Lightness cannot carry a sign, so hatching does.
            if isinstance(one, DifferenceMap) and (one.beyond_noise < 0).any():
                levels = [2 * one.difference.min(), -one.threshold]
                ax.contourf(grid.x, grid.y, one.difference, levels, colors="none", hatches=[HATCH])
        marks.draw_lines(ax, self.runs, **RUN)
        for number, lines in self.outline.items():
            marks.draw_lines(ax, lines, halo=True, lw=0.7 * zoom, **outline_style(number))
