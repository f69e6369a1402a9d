"""Learning curves, with bands and a cursor where there are any."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import panel as pn
from bokeh.models import BoxAnnotation, HoverTool, Range1d, Span
from bokeh.plotting import figure
from numpy.typing import NDArray

from explorer.app.components import Markup
from explorer.app.plots import sources
from explorer.app.state.tab import Tab
from explorer.figures import palette
from explorer.maps.grid import Floats
from explorer.settings import MEASURES

GREY = "#8a929c"


@dataclass(frozen=True, eq=False)
class CurveLine:
    """A measure after `counts` queries. `band` has its lower and its upper edge."""

    counts: NDArray[Any]
    values: Floats
    colour: str
    band: tuple[Floats, Floats] | None = None


def plain(plot: Any) -> None:
    """Strip a chart to its data. Its colours come from the page's CSS, and so follow the theme."""
    plot.update(background_fill_color=None, border_fill_color=None, outline_line_color=None)
    plot.update(toolbar_location=None, context_menu=None)
    for axis in plot.axis:
        axis.update(
            axis_line_color=None,
            major_tick_line_color=None,
            minor_tick_line_color=None,
            major_tick_out=0,
            axis_label_text_font_style="normal",
            axis_label_text_font_size="12px",
        )


class CurvesChart:
    def __init__(self, tab: Tab) -> None:
        self._x, self._y = Range1d(0, 1), Range1d(0, 1)
        plot = figure(
            name="curves",
            x_range=self._x,
            y_range=self._y,
            x_axis_label="queries",
            sizing_mode="stretch_both",
            tools="",
        )
        plain(plot)
        self._measure_axis = plot.yaxis[0]
        plot.xgrid.visible = False
        plot.xaxis.ticker.min_interval = 1
        self._bands = sources("xs", "ys", "colour")
        plot.patches(
            "xs",
            "ys",
            source=self._bands,
            color="colour",
            alpha=0.16,
            line_color=None,
            name="bands",
        )
        self._lines = sources("xs", "ys", "colour", "name")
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
        self,
        title: str,
        curves: Mapping[str, CurveLine],
        *,
        queries: float,
        measure: str,
        chance: float | None,
        reference: float | None,
    ) -> None:
        """`chance` is the level of guessing, and `reference` that with all the pool's labels."""
        self._key.show(title=title, curves=curves, chance=chance, reference=reference)
        self._measure_axis.axis_label = f"test {MEASURES[measure]}"
        self._chance.location, self._reference.location = chance, reference
        self._x.update(start=-0.01 * queries, end=1.01 * queries)
        shown = reference, [(name, c.colour, c.values.tobytes()) for name, c in curves.items()]
        if shown == self._shown:
            return
        self._shown = shown
        self._lines.data = {
            "xs": [curve.counts.astype(float) for curve in curves.values()],
            "ys": [curve.values for curve in curves.values()],
            "colour": [curve.colour for curve in curves.values()],
            "name": list(curves),
        }
        bands = [(c.counts, *c.band, c.colour) for c in curves.values() if c.band is not None]
        self._bands.data = {
            "xs": [np.r_[counts, counts[::-1]].astype(float) for counts, *_ in bands],
            "ys": [np.r_[low, high[::-1]] for _, low, high, _ in bands],
            "colour": [colour for *_, colour in bands],
        }
        if curves:
            levels = [] if reference is None else [reference]
            values = np.concatenate([*self._lines.data["ys"], *self._bands.data["ys"], levels])
            margin = max(0.06 * np.ptp(values), 0.005)
            self._y.update(start=values.min() - margin, end=values.max() + margin)

    def mark(self, queries: tuple[float, float] | None) -> None:
        """Put the cursor on a range of queries, which may be a single one."""
        self._cursor.visible = queries is not None
        if queries is not None:
            self._cursor.left, self._cursor.right = queries
