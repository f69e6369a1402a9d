"""Ranks and costs. They change seldom, so HoloViews builds them afresh each time."""

from threading import Lock
from typing import Any

from bokeh.models import NumeralTickFormatter, Plot, Text

from explorer.app.curves import GREY, plain
from explorer.benchmark import Summary
from explorer.figures import palette

# More names would collide. The ranks beside them are then the key to the colours.
MOST_LABELS = 6
_one_at_a_time = Lock()  # HoloViews keeps its options in one store for the whole process


def charts(summary: Summary) -> tuple[Plot, Plot]:
    """Average ranks, with the critical difference from the best; and ALC against cost."""
    with _one_at_a_time:
        import holoviews as hv  # takes a second, and only this page needs it
        import holoviews.plotting.bokeh

        colours, ranking = palette.strategy_colours(summary.strategies), summary.ranking
        dots = {"color": "colour", "size": 11, "backend": "bokeh"}
        rows = [(rank, name, colours[name]) for name, rank in reversed(ranking.ranks.items())]
        ranks = hv.Points(rows, ["average rank", "strategy"], "colour").opts(
            xlim=(0.7, len(rows) + 0.3),
            ylabel="",
            hover_tooltips=["strategy", "average rank"],
            **dots,
        )
        if ranking.critical_difference is not None:
            best = rows[-1][0]
            ranks *= hv.VSpan(best, best + ranking.critical_difference).opts(
                color=GREY, alpha=0.15, line_alpha=0, backend="bokeh"
            )
        costs = [
            (1000 * summary.seconds_per_query[name], summary.mean_alc[name], name, colours[name])
            for name in summary.strategies
        ]
        # Over less than two powers of ten, the axis would have crowded ticks.
        times = [max(time, 1e-3) for time, *_ in costs]
        stretch = max(2.0, (110 * min(times) / max(times)) ** 0.5)
        limits = (min(times) / stretch, max(times) * stretch)
        axes = ["CPU milliseconds a query", "mean ALC"]
        cost = hv.Points(costs, axes, ["strategy", "colour"]).opts(
            logx=True,
            xlim=limits,
            padding=0.2,
            xformatter=NumeralTickFormatter(format="0.[000]"),
            hover_tooltips=["strategy", *axes],
            **dots,
        )
        if len(costs) <= MOST_LABELS:
            cost *= hv.Labels(costs, axes, ["strategy", "colour"]).opts(
                text_color=GREY, text_font_size="11px", text_baseline="bottom", backend="bokeh"
            )
        return _plot(hv, ranks, "ranks"), _plot(hv, cost, "cost")


def _plot(hv: Any, element: Any, name: str) -> Plot:
    element = element.opts(responsive=True, show_grid=True, shared_axes=False, backend="bokeh")
    plot = hv.render(element, backend="bokeh")
    plain(plot)
    plot.update(name=name, output_backend="canvas")
    plot.toolbar.update(active_drag=None, active_scroll=None)
    for label in plot.select(Text):
        label.y_offset = -8
    return plot
