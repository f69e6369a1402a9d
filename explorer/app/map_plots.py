"""Square maps on linked axes. Each is built once, and then only its data sources change."""

from collections.abc import Callable, Sequence
from math import ceil
from typing import Any, Generic, TypeVar

import numpy as np
import panel as pn
from bokeh.models import ColumnDataSource, HoverTool, LinearColorMapper, Range1d
from bokeh.plotting import figure
from matplotlib.colors import Colormap

from explorer.app.components import Handler, Markup, Pointer, static
from explorer.app.lines import MapLine
from explorer.app.state import actions
from explorer.app.state.tab import Tab
from explorer.figures import palette
from explorer.maps import Grid
from explorer.maps.grid import Floats

BLANK = "#f2f4f7"
MOST_COLUMNS = 4


def empty_source(*columns: str) -> ColumnDataSource:
    return ColumnDataSource({column: [] for column in columns}, syncable=False)


class MapPlot:
    """One map, with a heading above it and a sentence below."""

    def __init__(self, tab: Tab, x_range: Range1d, y_range: Range1d) -> None:
        self.plot = figure(
            name="map",
            x_range=x_range,
            y_range=y_range,
            width=300,
            height=300,
            sizing_mode="scale_width",
            x_axis_type=None,
            y_axis_type=None,
            min_border=0,
            outline_line_color=None,
            background_fill_color=BLANK,
            lod_threshold=None,
            toolbar_location=None,
            context_menu=None,
            tools=[],
            stylesheets=[static("plot.css")],
        )
        self._colormap: Colormap | None = None
        self.colours = LinearColorMapper(palette=[BLANK], low=0, high=255)
        self._image = empty_source("image", "value", "x", "y", "dw", "dh")
        image = self.plot.image(source=self._image, color_mapper=self.colours, name="image")
        self.hover = HoverTool(renderers=[image], attachment="above", show_arrow=False)
        self.plot.add_tools(self.hover)
        self.add_beneath_lines()
        self._lines = empty_source("xs", "ys", "colour", "width", "alpha", "dash")
        self.plot.multi_line(
            "xs",
            "ys",
            source=self._lines,
            line_color="colour",
            line_width="width",
            line_alpha="alpha",
            line_dash="dash",
            line_join="round",
            name="lines",
        )
        self.heading, self.footing = Markup(tab, "heading", "map"), Markup(tab, "footing", "map")
        self.card = pn.Column(
            self.heading,
            pn.pane.Bokeh(self.plot, margin=0),
            self.footing,
            margin=0,
            sizing_mode="stretch_width",
            stylesheets=[static("card.css")],
        )

    def add_beneath_lines(self) -> None:
        """For a subclass that draws between the image and the lines."""

    def use_colours(self, colormap: Colormap, quantity: str) -> None:
        if colormap is not self._colormap:
            self._colormap, self.colours.palette = colormap, palette.hex_colours(colormap)
            self.hover.tooltips = f"{quantity} <b>@value{{%.5g}}</b><br>at $x{{%.3g}}, $y{{%.3g}}"
            self.hover.formatters = dict.fromkeys(("@value", "$x", "$y"), "printf")

    def show_image(self, grid: Grid, shades: Floats | None, values: Floats | None) -> None:
        # Behind an image it would show as a pale edge on the dark theme.
        self.plot.background_fill_alpha = int(shades is None)
        if shades is None or values is None:
            self._image.data = {column: [] for column in self._image.data}
            return
        self._image.data = {
            "image": [_as_bytes(shades)],
            "value": [values.astype(np.float32)],
            "x": [grid.left],
            "y": [grid.bottom],
            "dw": [grid.right - grid.left],
            "dh": [grid.top - grid.bottom],
        }

    def show_lines(self, lines: Sequence[MapLine]) -> None:
        paths = [_corners(line.points) for line in lines]
        self._lines.data = {
            "xs": [_for_sending(path[:, 0]) for path in paths],
            "ys": [_for_sending(path[:, 1]) for path in paths],
            **{
                style: [getattr(line, style) for line in lines]
                for style in ("colour", "width", "alpha", "dash")
            },
        }


def _corners(path: Floats) -> Floats:
    """The path without the points at which it goes straight on."""
    steps = np.diff(path[:, 0] + 1j * path[:, 1])
    keep = np.ones(len(path), bool)
    keep[1:-1] = ~(abs(np.angle(steps[1:] * steps[:-1].conj())) < 1e-6) | (
        steps[1:] * steps[:-1] == 0
    )
    return path[keep]


def _for_sending(values: Floats) -> Any:
    """Each array is a message of its own, which a short list is not worth."""
    return values.tolist() if len(values) < 50 else np.array(values)


def _as_bytes(shades: Floats) -> Any:
    return np.rint(255 * np.clip(shades, 0, 1)).astype(np.uint8)


Plot = TypeVar("Plot", bound=MapPlot)


class MapGrid(Generic[Plot]):
    """As many maps as are wanted, side by side. Panning or zooming one sets the tab's window."""

    def __init__(
        self,
        tab: Tab,
        page: str,
        make: Callable[[Tab, Range1d, Range1d], Plot],
        **pointing: Handler,
    ) -> None:
        self._tab, self._make = tab, make
        self._x, self._y = Range1d(-1, 1, name=page), Range1d(-1, 1)
        self._extent: tuple[float, ...] | None = None
        ignored = dict.fromkeys(("click", "drag"), lambda _: None)
        self.pointer = Pointer(tab, zoom=self._zoom, **ignored | pointing)
        self.pointer.ranges = page
        self._made: list[Plot] = []
        self.plots: list[Plot] = []
        self.layout = pn.Column(
            margin=0, sizing_mode="stretch_width", stylesheets=[static("maps.css")]
        )

    def resize(self, count: int) -> None:
        self._tab.layout = "one-map" if count == 1 else "maps"
        if count == len(self.plots):
            return
        while len(self._made) < count:
            self._made.append(self._make(self._tab, self._x, self._y))
        self.plots = self._made[:count]
        most = MOST_COLUMNS + (count == 5 or count > 8)
        rows = ceil(count / most)
        # Spare maps are hidden, since one that left the page would come back deaf to clicks.
        for plot in self._made:
            shown = plot in self.plots
            plot.card.param.update(visible=shown, styles={"--card": "grid" if shown else "none"})
        self.layout.param.update(
            objects=[plot.card for plot in self._made],
            styles={"--columns": str(ceil(count / rows)), "--count": str(count)},
        )

    def frame(self, grid: Grid) -> None:
        """Show the grid's extent, unless that is where the user has just put the axes."""
        if grid.extent != self._extent:
            self._extent = grid.extent
            self._x.update(start=grid.left, end=grid.right)
            self._y.update(start=grid.bottom, end=grid.top)

    def _zoom(self, extent: list[float]) -> None:
        link = actions.zoom(self._tab.link, extent)
        self._extent = link["window"]
        self._tab.go(link)
