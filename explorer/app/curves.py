"""Learning curves, with bands and a cursor where there are any."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import panel as pn
from bokeh.models import BoxAnnotation, HoverTool, Range1d, Span
from bokeh.plotting import figure

from explorer.app.components import Markup
from explorer.app.map_plots import empty_source
from explorer.app.state.tab import Tab
from explorer.figures import palette
from explorer.figures.kinds.learning_curves import LearningCurves
from explorer.figures.palette import GREY
from explorer.settings import MEASURES


def plain_chart(**options: Any) -> Any:
    """A chart stripped to its data. The page's CSS colours it, so that it follows the theme."""
    plot = figure(sizing_mode="stretch_both", tools="", **options)
    plot.update(background_fill_color=None, border_fill_color=None, outline_line_color=None)
    plot.update(toolbar_location=None, context_menu=None)
    for axis in plot.axis:
        axis.update(**palette.BOKEH_AXIS)
    return plot


class CurvesChart:
    def __init__(self, tab: Tab) -> None:
        self._tab, self._x, self._y = tab, Range1d(0, 1), Range1d(0, 1)
        plot = plain_chart(name="curves", x_range=self._x, y_range=self._y, x_axis_label="queries")
        self._measure_axis = plot.yaxis[0]
        plot.xgrid.visible = False
        plot.xaxis.ticker.min_interval = 1
        self._bands = empty_source("xs", "ys", "colour")
        shading = {"color": "colour", "alpha": palette.BAND_OPACITY, "line_color": None}
        plot.patches("xs", "ys", source=self._bands, name="bands", **shading)
        self._lines = empty_source("xs", "ys", "colour", "name")
        lines = plot.multi_line(
            "xs", "ys", source=self._lines, color="colour", line_width=2, name="curves"
        )
        tip = "@name <b>$snap_y{0.000}</b> after $snap_x{0}"
        plot.add_tools(HoverTool(renderers=[lines], tooltips=tip, line_policy="nearest"))
        self._chance = Span(dimension="width", line_color=GREY, line_dash="dotted")
        self._reference = Span(dimension="width", line_color=palette.REFERENCE, name="reference")
        self._reference.update(line_dash="dashed", line_width=1.5)
        self._cursor = BoxAnnotation(
            name="cursor", visible=False, fill_color=GREY, line_color=GREY, line_alpha=0.9
        )
        self._cursor.update(fill_alpha=0.15, line_width=1.5)
        for line in (self._chance, self._reference, self._cursor):
            plot.add_layout(line)
        self._key = Markup(tab, "curves", "key")
        self._shown: object = None
        self.layout = pn.Column(
            self._key, pn.pane.Bokeh(plot, margin=0), margin=0, sizing_mode="stretch_both"
        )

    def show(
        self, title: str, learning: LearningCurves, colours: Mapping[str, str], queries: int
    ) -> None:
        """The axis has room for `queries`, which curves that still grow have not reached."""
        link, curves = self._tab.link, learning.curves
        self._key.show(title=title, learning=learning, colours=colours, link=link)
        self._measure_axis.axis_label = f"test {MEASURES[learning.measure]}"
        self._chance.location, self._reference.location = learning.chance, learning.reference
        self._x.update(start=-0.01 * queries, end=1.01 * queries)
        if curves:
            self._y.start, self._y.end = learning.limits
        names, tints = list(map(link.title, curves)), [colours[name] for name in curves]
        shown = names, tints, [np.r_[c.counts, c.mean, c.low].tobytes() for c in curves.values()]
        if shown == self._shown:
            return
        self._shown = shown
        self._lines.data = {
            "xs": [curve.counts.astype(float) for curve in curves.values()],
            "ys": [curve.mean for curve in curves.values()],
            "colour": tints,
            "name": names,
        }
        bands = list(curves.values()) if learning.banded else []
        self._bands.data = {
            "xs": [np.r_[curve.counts, curve.counts[::-1]].astype(float) for curve in bands],
            "ys": [np.r_[curve.low, curve.high[::-1]] for curve in bands],
            "colour": tints[: len(bands)],
        }

    def mark(self, queries: tuple[float, float] | None) -> None:
        """Put the cursor on a range of queries, which may be a single one."""
        self._cursor.visible = queries is not None
        if queries is not None:
            self._cursor.left, self._cursor.right = queries
