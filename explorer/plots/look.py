"""What all plots share."""

from typing import Any, TypeVar

import holoviews as hv
import holoviews.plotting.bokeh
from bokeh.models import PlainText

from explorer.figures.palette import INK

Shown = TypeVar("Shown", bound=hv.core.Dimensioned)


def styled(shown: Shown, **options: Any) -> Shown:
    """For Bokeh, whichever backend the user has made the current one."""
    if "title" in options:  # HoloViews takes it for a format string
        options["title"] = options["title"].replace("{", "{{").replace("}", "}}")
    return shown.opts(backend="bokeh", **options)


def hover(**tips: str) -> dict[str, Any]:
    return {"tools": ["hover"], "hover_tooltips": list(tips.items())}


def _tidy(plot: Any, _: object) -> None:
    figure = plot.state
    figure.toolbar.logo = None
    figure.outline_line_color = "#c9ced6"
    figure.title.update(text_color=INK, align="center")
    for axis in figure.axis:
        axis.update(
            axis_line_color=None,
            minor_tick_line_color=None,
            major_tick_line_color="#c9ced6",
            major_tick_in=0,
            axis_label_text_font_style="normal",
        )
        if isinstance(axis.axis_label, str):  # Bokeh takes $$…$$ in a user's name for LaTeX
            axis.axis_label = PlainText(axis.axis_label)


FRAME: dict[str, Any] = {
    "hooks": [_tidy],
    "fontsize": {"title": "14px", "labels": "12px", "ticks": "11px"},
    "active_tools": [],
}
