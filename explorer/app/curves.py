"""Learning curves, with bands and a cursor where there are any."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import panel as pn
from bokeh.models import BoxAnnotation, HoverTool, Range1d, Span
from bokeh.plotting import figure

from explorer.app.components import Markup
from explorer.app.plots import sources
from explorer.maps.grid import Floats

GREY = "#8a929c"


@dataclass(frozen=True, eq=False)
class Curve:
    """Accuracy before the first query and after each. `band` reaches that far to either side."""

    accuracy: Floats
    colour: str
    band: Floats | None = None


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


class Curves:
    def __init__(self) -> None:
        self._x, self._y = Range1d(0, 1), Range1d(0, 1)
        plot = figure(
            name="curves",
            x_range=self._x,
            y_range=self._y,
            x_axis_label="queries",
            y_axis_label="test accuracy",
            sizing_mode="stretch_both",
            tools="",
        )
        plain(plot)
        plot.xgrid.visible = False
        plot.xaxis.ticker.min_interval = 1
        self._bands = sources("xs", "ys", "colour")
        plot.patches("xs", "ys", source=self._bands, color="colour", alpha=0.16, line_color=None)
        self._lines = sources("xs", "ys", "colour", "name")
        lines = plot.multi_line(
            "xs", "ys", source=self._lines, color="colour", line_width=2, name="curves"
        )
        tip = "@name <b>$snap_y{0.000}</b> after $snap_x{0}"
        plot.add_tools(HoverTool(renderers=[lines], tooltips=tip, line_policy="nearest"))
        self._majority = Span(dimension="width", line_color=GREY, line_dash="dotted")
        self._cursor = BoxAnnotation(
            name="cursor", visible=False, fill_color=GREY, line_color=GREY, line_alpha=0.9
        )
        self._cursor.update(fill_alpha=0.15, line_width=1.5)
        plot.add_layout(self._majority)
        plot.add_layout(self._cursor)
        self._key = Markup("curves", "key")
        self._shown: dict[str, bytes] = {}
        self.layout = pn.Column(
            self._key, pn.pane.Bokeh(plot, margin=0), margin=0, sizing_mode="stretch_both"
        )

    def show(self, title: str, curves: Mapping[str, Curve], budget: int, majority: float) -> None:
        self._key.show(title=title, curves=curves, majority=majority)
        self._majority.location = majority
        self._x.update(start=-0.01 * budget, end=1.01 * budget)
        shown = {name: c.colour.encode() + c.accuracy.tobytes() for name, c in curves.items()}
        if shown == self._shown:
            return
        self._shown = shown
        self._lines.data = {
            "xs": [np.arange(len(curve.accuracy), dtype=float) for curve in curves.values()],
            "ys": [curve.accuracy for curve in curves.values()],
            "colour": [curve.colour for curve in curves.values()],
            "name": list(curves),
        }
        bands = [(c.accuracy, c.band, c.colour) for c in curves.values() if c.band is not None]
        self._bands.data = {
            "xs": [np.r_[: len(mean), len(mean) - 1 : -1 : -1.0] for mean, _, _ in bands],
            "ys": [np.r_[mean - band, (mean + band)[::-1]] for mean, band, _ in bands],
            "colour": [colour for _, _, colour in bands],
        }
        if curves:
            values = np.concatenate([*self._lines.data["ys"], *self._bands.data["ys"]])
            margin = max(0.06 * np.ptp(values), 0.005)
            self._y.update(start=values.min() - margin, end=min(values.max(), 1) + margin)

    def mark(self, queries: tuple[int, int] | None) -> None:
        """Put the cursor on a range of queries, which may be a single one."""
        self._cursor.visible = queries is not None
        if queries is not None:
            self._cursor.left, self._cursor.right = queries
