"""Ranks and costs. They change with each trial of a run, so only their data is replaced."""

from typing import Any

import numpy as np
import panel as pn
from bokeh.models import BoxAnnotation, FactorRange, HoverTool, NumeralTickFormatter, Range1d

from explorer.app.curves import plain_chart
from explorer.app.map_plots import empty_source
from explorer.benchmark import Summary
from explorer.figures import palette
from explorer.figures.palette import GREY

# More names would collide. The table is then the key to the colours.
MOST_LABELS = 6


class SummaryCharts:
    """Average ranks, with the critical difference from the best; and ALC against cost."""

    def __init__(self) -> None:
        self._dots = empty_source("strategy", "colour", "rank", "cost", "alc", "label", "lift")
        self._ranks = plain_chart(name="ranks", x_range=Range1d(0, 1), y_range=FactorRange())
        self._ranks.xaxis.axis_label = "average rank"
        self._within = BoxAnnotation(fill_color=GREY, fill_alpha=0.15, line_alpha=0)
        self._ranks.add_layout(self._within)
        self._cost = plain_chart(name="cost", x_range=Range1d(1, 10), x_axis_type="log")
        self._cost.xaxis.formatter = NumeralTickFormatter(format="0.[000]")
        self._cost.xaxis.axis_label = "CPU milliseconds a query"
        self._cost.yaxis.axis_label = "mean ALC"
        self._cost.y_range.range_padding = 0.6
        self.ranks = self._with_dots(self._ranks, "rank", "strategy", "rank <b>@rank{0.00}</b>")
        self.cost = self._with_dots(self._cost, "cost", "alc", "<b>@cost{0.00}</b> ms")
        style = {"text_color": GREY, "text_font_size": "11px", "anchor": "center"}
        self._cost.text("cost", "alc", "label", source=self._dots, y_offset="lift", **style)

    def _with_dots(self, plot: Any, x: str, y: str, tip: str) -> pn.Column:
        dots = plot.scatter(x, y, source=self._dots, color="colour", size=11, name="dots")
        plot.add_tools(HoverTool(renderers=[dots], tooltips=f"@strategy {tip}"))
        return pn.Column(pn.pane.Bokeh(plot, margin=0), margin=0, sizing_mode="stretch_both")

    def show(self, summary: Summary) -> None:
        colours, ranking = palette.strategy_colours(summary.strategies), summary.ranking
        names, ranks = list(ranking.ranks), list(ranking.ranks.values())
        costs = np.maximum([1000 * summary.seconds_per_query[name] for name in names], 1e-3)
        titles = list(map(summary.title, names))
        self._ranks.y_range.factors = titles[::-1]
        self._ranks.x_range.update(start=0.7, end=len(names) + 0.3)
        self._within.update(left=ranks[0], right=ranks[0] + (ranking.critical_difference or 0))
        # Over less than two powers of ten, the axis would have crowded ticks.
        stretch = max(2.0, (110 * costs.min() / costs.max()) ** 0.5)
        self._cost.x_range.update(start=costs.min() / stretch, end=costs.max() * stretch)
        self._dots.data = {
            "strategy": titles,
            "colour": [colours[name] for name in names],
            "rank": ranks,
            "cost": costs,
            "alc": [summary.mean_alc[name] for name in names],
            "lift": np.where(costs.argsort().argsort() % 2, 13, -13),  # neighbours take turns
            "label": [title * (len(names) <= MOST_LABELS) for title in titles],
        }
