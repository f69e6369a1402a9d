"""Sizes and gaps, from the measured text. An axis is labelled once where neighbours share it."""

from dataclasses import dataclass, replace
from itertools import accumulate

from explorer.figures.drawing.arrangement import SMALLEST_PITCH, Slot, Slots, tallest
from explorer.figures.drawing.axis import Axis, Ticks, ticks_along
from explorer.figures.drawing.style import LINE, MARGIN, PAD, TICK
from explorer.figures.drawing.text import fitted, height_of, width_of

GAP = 4.0
TITLE_PAD = 2.0
TITLE_LINES = 4
NAME_LINES = 2
# Enough for the label of a tick at the very end of a curve's axis.
END_OVERHANG = 8.0


@dataclass(frozen=True)
class Edge:
    """What stands along one side of a panel. `reach` is how far the ticks and their labels go."""

    ticks: Ticks
    labelled: bool
    name: str
    reach: float

    @property
    def depth(self) -> float:
        return self.reach + (PAD + height_of(self.name) if self.name else 0)


@dataclass(frozen=True)
class FilledSlot:
    """A slot with its text fitted to the size of the panel."""

    slot: Slot
    title: str
    row_title: str
    x: Edge
    y: Edge


@dataclass(frozen=True)
class PanelLayout:
    """`lefts` and `tops` are those of the columns and rows. All panels have one size."""

    slots: dict[tuple[int, int], FilledSlot]
    width: float
    height: float
    lefts: list[float]
    tops: list[float]
    gutter: float
    right: float
    bottom: float


def lay_out(slots: Slots, page: float, aspect: float, top: float) -> PanelLayout:
    """The largest panels that fit the width, and the height of a page if they can stay legible."""
    rows, columns = (1 + max(place[i] for place in slots) for i in (0, 1))
    size = page / columns
    # Smaller panels may wrap a title or change a tick, and so need other margins.
    while True:
        layout = _with_size(slots, size, size * aspect, top)
        too_wide = (layout.right - page) / columns
        too_tall = (layout.bottom - tallest(page)) / rows / aspect
        excess = max(too_wide, min(too_tall, size - SMALLEST_PITCH))
        if excess < 0.01 or size <= LINE:
            break
        size = max(size - excess, 0.8 * size)
    shift = (page - layout.right) / 2
    return replace(layout, lefts=[left + shift for left in layout.lefts])


def _with_size(slots: Slots, width: float, height: float, top: float) -> PanelLayout:
    rows, columns = (1 + max(place[i] for place in slots) for i in (0, 1))
    counts = any(slot.panel.x.scale == "count" for slot in slots.values())
    overhang = END_OVERHANG if counts else MARGIN
    filled = {}
    for (row, column), slot in slots.items():
        below, beside = slots.get((row + 1, column)), slots.get((row, column - 1))
        filled[row, column] = FilledSlot(
            slot,
            fitted(slot.title, width, TITLE_LINES, True),
            fitted(slot.row_title, height, TITLE_LINES, True),
            _edge(slot.panel.x, below.panel.x if below else None, width, overhang, False),
            _edge(slot.panel.y, beside.panel.y if beside else None, height, MARGIN, True),
        )

    gutter = max(one.y.depth for (_, column), one in filled.items() if not column)
    row_titles = max(height_of(one.row_title) for one in filled.values())
    first = MARGIN + gutter + (row_titles + TITLE_PAD if row_titles else 0)
    inner = max((one.y.depth for (_, column), one in filled.items() if column), default=0)
    gap = max(GAP + (inner if inner > TICK else 0), 2 * overhang)
    lefts = [first + column * (width + gap) for column in range(columns)]

    def above(row: int) -> float:
        titles = max(height_of(one.title) for (r, _), one in filled.items() if r == row)
        axes = [one.x.depth for (r, c), one in filled.items() if r == row - 1 and (row, c) in slots]
        depth = max(axes, default=0)
        gap = (depth + GAP / 2 if depth > TICK else GAP) if row else top
        return gap + (titles + TITLE_PAD * (2 if row else 1) if titles else 0)

    tops = [end - height for end in accumulate(above(row) + height for row in range(rows))]
    bottom = max(tops[row] + height + one.x.depth for (row, _), one in filled.items())
    return PanelLayout(
        filled, width, height, lefts, tops, gutter, lefts[-1] + width + overhang, bottom
    )


def _edge(
    axis: Axis, neighbour: Axis | None, length: float, overhang: float, upright: bool
) -> Edge:
    ticks = ticks_along(axis, length, overhang, upright)
    labelled = neighbour is None or replace(neighbour, name=axis.name) != axis
    named = neighbour is None or neighbour.name != axis.name
    labels = max(
        (width_of(label) if upright else height_of(label) - PAD for label in ticks.values()),
        default=0,
    )
    name = fitted(axis.name, length, NAME_LINES) if named else ""
    return Edge(ticks, labelled, name, TICK + (PAD + labels if labelled else 0))
