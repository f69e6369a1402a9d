"""The critical-difference diagram, after Demšar (2006)."""

from dataclasses import dataclass
from math import ceil
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from explorer.benchmark import SIGNIFICANCE, Ranking, Summary
from explorer.figures import palette
from explorer.figures.drawing.legend import FigureLegend, FittedLegend
from explorer.figures.drawing.style import (
    HAIRLINE,
    LINE,
    MARGIN,
    PAD,
    TICK,
    blank_figure,
    points,
    print_style,
)
from explorer.figures.drawing.text import fitted, height_of, space_lines, width_of
from explorer.figures.kinds import captions
from explorer.figures.kinds.content import Content
from explorer.settings import MEASURES, Display

BAR_SPACING = 4.5
ROW_GAP = 2.0
ELBOW = 5.0
NAME_SHARE = 0.3
COLUMNS = ("layer", "dataset", "strategy", "value", "group")


@dataclass(frozen=True, eq=False)
class RankDiagram:
    """The better half is named on the left and the other on the right. Lengths are in points."""

    ranking: Ranking
    colours: dict[str, str]
    display: Display

    @property
    def width(self) -> str:
        return self.display.width or "column"

    def figure(self) -> Figure:
        with print_style():
            page, ranking = points(self.width), self.ranking
            names, half = list(ranking.ranks), ceil(len(ranking.ranks) / 2)
            sides = names[:half], names[: half - 1 : -1]
            left, right = (
                MARGIN + max((width_of(self._label(name)) for name in side), default=0) + 2 * PAD
                for side in sides
            )
            ticks = np.linspace(left + ELBOW, page - right - ELBOW, len(names)).tolist()
            places = np.interp([*ranking.ranks.values()], range(1, len(names) + 1), ticks)
            across = dict(zip(names, places.tolist(), strict=True))

            axis = MARGIN + TICK + PAD + LINE * (4 if ranking.critical_difference else 2)
            top = axis + BAR_SPACING * (len(ranking.groups) + 1)
            bottom = top + max(sum(map(self._row_height, side)) for side in sides)
            notes = [ranking.untested] * bool(ranking.untested)
            legend = FittedLegend(FigureLegend(footnotes=notes), page)
            height = bottom + legend.height + MARGIN
            figure = blank_figure(page, height)
            ax = figure.add_axes((0, 0, 1, 1), xlim=(0, page), ylim=(height, 0))
            ax.set_axis_off()

            self._draw_scale(ax, ticks, axis, page)
            for side, end in zip(sides, (left, page - right), strict=True):
                self._draw_names(ax, {name: across[name] for name in side}, axis, top, end)
            for row, group in enumerate(ranking.groups, 1):
                span = [across[group[0]] - 1.5, across[group[-1]] + 1.5]
                ax.plot(span, [axis + row * BAR_SPACING + 1] * 2, color=palette.INK, lw=2)
            legend.draw(figure, bottom)
            space_lines(figure)
        return figure

    def _label(self, name: str) -> str:
        text = f"{captions.title(name, self.display)} ({self.ranking.ranks[name]:.2f})"
        return fitted(text, NAME_SHARE * points(self.width), 4)

    def _row_height(self, name: str) -> float:
        return height_of(self._label(name)) + ROW_GAP

    def _draw_names(
        self, ax: Axes, across: dict[str, float], axis: float, top: float, end: float
    ) -> None:
        """One under the other, each at the `end` of a line from its rank."""
        for name, x in across.items():
            y, colour = top + self._row_height(name) / 2, self.colours[name]
            ax.plot([x, x, end], [axis, y, y], color=colour, lw=0.8)
            ax.plot(x, axis, "o", color=colour, ms=3.6, mec=palette.PAPER, mew=0.4, zorder=3)
            gap, align = (1.5 * PAD, "left") if end > x else (-1.5 * PAD, "right")
            ax.text(end + gap, y, self._label(name), ha=align, va="center")
            top += self._row_height(name)

    def _draw_scale(self, ax: Axes, places: list[float], axis: float, page: float) -> None:
        hairline: dict[str, Any] = {"color": palette.INK, "lw": HAIRLINE}
        ax.hlines(axis, places[0], places[-1], **hairline)
        ax.vlines(places, axis - TICK, axis, **hairline)
        unit = places[1] - places[0] if len(places) > 1 else page
        every = ceil((width_of(str(len(places))) + 2 * PAD) / unit)
        for index in range(0, len(places), every):
            ax.text(places[index], axis - TICK - PAD / 2, str(index + 1), ha="center", va="bottom")
        title = axis - TICK - PAD - LINE
        ax.text((places[0] + places[-1]) / 2, title, "Average rank", ha="center", va="bottom")
        if critical := self.ranking.critical_difference:
            # With few sets it can be longer than the scale, and then only its value is given.
            start, end, y = places[0], places[0] + critical * unit, MARGIN + LINE + TICK
            text = fitted(f"Critical difference {critical:.2f}", page - 2 * MARGIN, 1)
            if end <= page - MARGIN:
                ax.plot([start, end], [y, y], marker="|", ms=2 * TICK, mew=HAIRLINE, **hairline)
            half = width_of(text) / 2 + MARGIN
            middle = np.clip((start + min(end, page)) / 2, half, page - half)
            ax.text(middle, y - TICK, text, ha="center", va="bottom")


def ranks(summary: Summary, display: Display) -> Content:
    ranking, test = summary.ranking, summary.ranking.untested
    if ranking.p is not None:
        p = "below 0.001" if ranking.p < 0.001 else f"= {ranking.p:.3f}"
        test = f"Friedman's test gives p {p}. " + (
            "A bar joins strategies that Nemenyi's test cannot tell apart "
            f"at the {SIGNIFICANCE:g} level."
            if ranking.p < SIGNIFICANCE
            else "It finds no difference, so one bar joins all strategies."
        )
    caption = captions.sentences(
        f"Average rank by area under the learning curve (ALC) of {MEASURES[summary.measure]}",
        f"on {captions.sets_in_words(summary, display)}; 1 is best.",
        test,
        captions.protocol_in_words(summary),
    )
    rows: list[tuple[object, ...]] = [
        ("rank", None, name, rank, None) for name, rank in ranking.ranks.items()
    ]
    for number, group in enumerate(ranking.groups, 1):
        rows += [("bar", None, name, ranking.ranks[name], number) for name in group]
    rows.append(("critical difference", None, None, ranking.critical_difference, None))
    diagram = RankDiagram(ranking, palette.strategy_colours(summary.strategies), display)
    return Content([diagram], caption, COLUMNS, lambda: rows)
