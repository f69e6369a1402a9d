"""The one legend and colour bar under the panels, and any footnotes."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.legend_handler import HandlerTuple

from explorer.figures.drawing.axis import Ticks
from explorer.figures.drawing.style import (
    FONT_SIZE,
    LINE,
    MARGIN,
    PAD,
    TICK,
    blank_figure,
    box,
    points,
    print_style,
)
from explorer.figures.drawing.text import fitted, height_of, space_lines, width_of, write
from explorer.figures.palette import ColourBar

BAR_LENGTH = 120
BAR_THICKNESS = 5
HANDLE_PAD = 3.5
COLUMN_GAP = 9
ROW_GAP = 2
BLOCK_GAP = 5
ROWS_BESIDE_BAR = 3
HATCH = "/////"


@dataclass(frozen=True)
class FigureLegend:
    """`entries` pairs each label with an artist, or with a tuple of them side by side."""

    entries: Sequence[tuple[str, Any]] = ()
    bar: ColourBar | None = None
    footnotes: Sequence[str] = ()
    handle: float = 12


class FittedLegend:
    """A legend at a given width: the bar beside the entries if there is room, else under them."""

    def __init__(self, legend: FigureLegend, page: float) -> None:
        self._legend, self._page, room = legend, page, page - 2 * MARGIN
        self._labels = [
            fitted(label, room - legend.handle - 2 * HANDLE_PAD, 3) for label, _ in legend.entries
        ]
        self._footnotes = "\n".join(fitted(note, room, 12) for note in legend.footnotes)
        self._bar_width = self._bar_height = 0.0
        if legend.bar is not None:
            self._ends = max(map(width_of, legend.bar.ticks.values())) / 2
            wanted = max(BAR_LENGTH + 2 * self._ends, width_of(legend.bar.title))
            self._bar_width = min(wanted, room)
            self._title = fitted(legend.bar.title, self._bar_width, 4)
            self._bar_height = height_of(self._title) + BAR_THICKNESS + TICK + 2 * PAD + LINE

        spare = room - self._bar_width - 2 * COLUMN_GAP
        self._columns = self._most_columns(spare)
        width, height = self._legend_size(self._columns)
        self._beside = (
            bool(legend.bar) and width <= spare and height <= ROWS_BESIDE_BAR * (LINE + ROW_GAP)
        )
        if not self._beside:
            self._columns = self._most_columns(room)
            height = self._legend_size(self._columns)[1]
        blocks = [max(height, self._bar_height)] if self._beside else [height, self._bar_height]
        self._blocks = [block + BLOCK_GAP if block else 0 for block in blocks]
        notes = height_of(self._footnotes)
        self.height = sum(self._blocks) + (notes + BLOCK_GAP if notes else 0)

    def draw(self, figure: Figure, top: float) -> None:
        top += BLOCK_GAP
        width, _ = self._legend_size(self._columns)
        gap = 2 * COLUMN_GAP if width else 0
        legend_middle = bar_middle = self._page / 2
        if self._beside:
            legend_middle -= (self._bar_width + gap) / 2
            bar_middle += (width + gap) / 2
        if self._labels:
            self._draw_legend(figure, legend_middle, top + (self._blocks[0] - BLOCK_GAP) / 2)
        if self._legend.bar is not None:
            self._draw_bar(figure, self._legend.bar, bar_middle, top + sum(self._blocks[:-1]))
        if self._footnotes:
            write(
                figure,
                self._page / 2,
                top + sum(self._blocks),
                self._footnotes,
                ha="center",
                va="top",
            )

    def _most_columns(self, room: float) -> int:
        """As few rows as fit, evenly filled."""
        count = len(self._labels)
        options = (ceil(count / rows) for rows in range(1, count + 1))
        return next((columns for columns in options if self._legend_size(columns)[0] <= room), 1)

    def _legend_size(self, columns: int) -> tuple[float, float]:
        if not self._labels:
            return 0, 0
        groups = np.array_split(np.array(self._labels, dtype=object), columns)
        widths = [
            self._legend.handle + HANDLE_PAD + max(map(width_of, group)) + 1 for group in groups
        ]
        heights = [sum(height_of(label) + ROW_GAP for label in group) for group in groups]
        return sum(widths) + COLUMN_GAP * (columns - 1), max(heights)

    def _draw_legend(self, figure: Figure, x: float, y: float) -> None:
        figure.legend(
            [artist for _, artist in self._legend.entries],
            self._labels,
            ncols=self._columns,
            loc="center",
            bbox_to_anchor=box(figure, x, y, 0, 0)[:2],
            frameon=False,
            borderpad=0,
            borderaxespad=0,
            handlelength=self._legend.handle / FONT_SIZE,
            handletextpad=HANDLE_PAD / FONT_SIZE,
            columnspacing=COLUMN_GAP / FONT_SIZE,
            labelspacing=ROW_GAP / FONT_SIZE,
            handler_map={tuple: HandlerTuple(ndivide=None, pad=0.1)},
        )

    def _draw_bar(self, figure: Figure, bar: ColourBar, middle: float, top: float) -> None:
        length, top = (
            min(BAR_LENGTH, self._bar_width - 2 * self._ends),
            top + height_of(self._title),
        )
        write(figure, middle, top, self._title, ha="center", va="bottom")
        place = box(figure, middle - length / 2, top + PAD, length, BAR_THICKNESS)
        ax = figure.add_axes(place, label="colour bar")
        shades = np.linspace(0, 1, 255)[None]
        ax.imshow(shades, bar.colormap, extent=(0, 1, 0, 1), aspect="auto", interpolation="none")
        if bar.hatched:
            ax.axvspan(0, 0.5, fill=False, hatch=HATCH, linewidth=0)
        ax.set_yticks([])
        ticks = _apart(bar.ticks, length)
        ax.set_xticks(list(ticks), list(ticks.values()))


def legend_alone(legend: FigureLegend) -> Figure:
    """At the width of a column, for a page whose panels are drawn by other means."""
    with print_style():
        fitting = FittedLegend(legend, points("column"))
        figure = blank_figure(points("column"), fitting.height + MARGIN)
        fitting.draw(figure, 0)
        space_lines(figure)
    return figure


def _apart(ticks: Ticks, length: float) -> Ticks:
    """Ticks come in order of importance, and one that would touch an earlier one is dropped."""
    kept: Ticks = {}
    for place, label in ticks.items():
        if all(
            abs(place - other) * length > (width_of(label) + width_of(text)) / 2 + 2 * PAD
            for other, text in kept.items()
        ):
            kept[place] = label
    return dict(sorted(kept.items()))
