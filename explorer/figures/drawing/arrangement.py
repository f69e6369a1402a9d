"""Which panel goes in which row and column, and under what title."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import ceil, log
from string import ascii_lowercase

from matplotlib.axes import Axes

from explorer.figures.drawing.axis import Axis
from explorer.figures.drawing.style import MILLIMETRE, points
from explorer.settings import UserError

MOST_PANELS = 150
# The width of a panel with its share of the gaps, in points.
BEST_PITCH = 130
SMALL_PITCH = 54
SMALLEST_PITCH = 44


@dataclass(frozen=True)
class Room:
    """A panel's size in points, and the corner that its letter takes."""

    width: float
    height: float
    corner: tuple[float, float] = (0, 0)


@dataclass(frozen=True, eq=False)
class Panel:
    """Panels that differ in both `column` and `row` form a table under those headings."""

    column: str
    row: str
    x: Axis
    y: Axis
    paint: Callable[[Axes, Room], None]


@dataclass(frozen=True, eq=False)
class Slot:
    """A panel in its place. In a table the letter stands in its `corner`, else in its `title`."""

    panel: Panel
    title: str
    row_title: str = ""
    corner: str = ""


Slots = dict[tuple[int, int], Slot]


def check_panel_count(count: int) -> None:
    if count > MOST_PANELS:
        raise UserError(
            f"That makes {count:,} panels, and a figure holds {MOST_PANELS}. "
            "Choose fewer data sets, strategies or steps."
        )


def fitting_width(panels: Sequence[Panel]) -> str:
    return "column" if len(panels) <= 2 else "page"


def chart_aspect(width: str) -> float:
    """A lone chart across a page is flatter, or it would fill half of it."""
    return 0.72 if points(width) < points("page") else 0.45


def tallest(width: float) -> float:
    """What a page has for the panels, beside the legend and a caption."""
    return 195 * MILLIMETRE * max(1, width / points("page"))


def arrange(panels: Sequence[Panel], width: float, aspect: float, least_pitch: float) -> Slots:
    """The slots by row and column, from panels that come row after row."""
    columns = list(dict.fromkeys(panel.column for panel in panels))
    rows = list(dict.fromkeys(panel.row for panel in panels))

    def pitch(across: int, down: int) -> float:
        return min(width / across, tallest(width) / down / aspect)

    if len(columns) > 1 and len(rows) > 1 and len(columns) * len(rows) == len(panels):
        upright, turned = pitch(len(columns), len(rows)), pitch(len(rows), len(columns))
        if max(upright, turned) >= SMALLEST_PITCH:
            return _table(panels, columns, rows, turn=upright < min(SMALL_PITCH, turned))

    def awkwardness(across: int) -> float:
        down = ceil(len(panels) / across)
        unused = width / across / pitch(across, down)
        return (
            abs(log(width / across / BEST_PITCH))
            + (across * down - len(panels)) / 4
            + 4 * log(unused)
        )

    across = min(range(1, max(1, min(len(panels), int(width / least_pitch))) + 1), key=awkwardness)
    slots = {}
    for index, panel in enumerate(panels):
        varying = [panel.column] * (len(columns) > 1) + [panel.row] * (len(rows) > 1)
        title = f"({letter(index)}) {', '.join(varying)}" if len(panels) > 1 else panel.column
        slots[divmod(index, across)] = Slot(panel, title)
    return slots


def around(middle: Panel, corners: Sequence[Panel]) -> Slots:
    """Four lettered panels, and between them one that takes the middle of both rows."""
    places = [(0, 0), (0, 2), (1, 0), (1, 2)]
    slots = {
        place: Slot(panel, f"({letter(index)}) {panel.column}")
        for index, (place, panel) in enumerate(zip(places, corners, strict=True))
    }
    return dict(sorted((slots | {(row, 1): Slot(middle, middle.column) for row in (0, 1)}).items()))


def letter(index: int) -> str:
    """a to z, then aa, ab and so on."""
    earlier, last = divmod(index, len(ascii_lowercase))
    return (letter(earlier - 1) if earlier else "") + ascii_lowercase[last]


def _table(panels: Sequence[Panel], columns: list[str], rows: list[str], *, turn: bool) -> Slots:
    if turn:
        columns, rows = rows, columns
    slots = {}
    for panel in panels:
        top, side = (panel.row, panel.column) if turn else (panel.column, panel.row)
        row, column = rows.index(side), columns.index(top)
        titles = ("" if row else top, "" if column else side)
        slots[row, column] = Slot(panel, *titles, letter(row * len(columns) + column))
    return dict(sorted(slots.items()))
