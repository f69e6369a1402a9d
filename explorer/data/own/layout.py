"""Where the table starts among rows of text, whether it has a header, and its rows' length."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import mode

from explorer.data.own.keys import folded
from explorer.data.own.labels import USUAL_NAMES
from explorer.data.own.limits import check_cells
from explorer.data.own.numerals import is_numeral
from explorer.data.own.sheet import BLANKS_AMONG_NUMBERS
from explorer.settings import UserError
from explorer.wording import counted

HEAD_ROWS = 200
TELLING_COLUMNS = 40  # at each end; enough to tell a header, however wide the table

Row = Sequence[str]


@dataclass(frozen=True)
class Layout:
    """`skip` rows precede the data. A row has `length` cells, and must have `least`."""

    header: Row | None
    skip: int
    length: int
    least: int
    remarks: list[str]

    def check(self, number: int, row: Row) -> None:
        if len(row) != self.length and (len(row) < self.least or _reach(row) > self.length):
            raise _ragged(number, len(row), self.length)


def filled(row: Row) -> int:
    return sum(map(bool, map(str.strip, row)))


def _reach(row: Row) -> int:
    """The row's length without its trailing empty cells."""
    return next((end for end in range(len(row), 0, -1) if row[end - 1].strip()), 0)


def find_layout(head: Sequence[Row], label: str | None) -> Layout:
    """Tell the title, the header and the data apart in a file's first rows."""
    numbers = [number for number, row in enumerate(head) if filled(row) > 1]
    if not numbers:
        raise UserError(
            "It has no features: no row has two cells. A table needs a label and a feature "
            "in columns, with commas, semicolons or tabs between."
        )
    length = mode(len(head[number]) for number in reversed(numbers))
    check_cells(0, length)
    title = _title_rows(head, length)
    numbers = [number for number in numbers if number >= title]
    rows = [head[number] for number in numbers]
    start, has_header = _find_start(rows, length, label)

    first = numbers[start]
    while not has_header and first and _is_sparse_data(head[first - 1], rows[start:], length):
        first -= 1
    header, skip = (rows[start] if has_header else None), first + has_header
    least = min(max(map(_reach, rows[start:])), length)
    if header is not None and len(header) == least - 1:
        header = ["", *header]  # R leaves out the name of its row names
        first_cells = [row[0] for row in rows[start + 1 :]]
        if len(set(first_cells)) < len(first_cells) or any("." in cell for cell in first_cells):
            raise _ragged(skip, least - 1, least)
    if header is not None and not least <= len(header) >= _reach(header) <= length:
        raise _ragged(skip, len(header), length)

    above = sum(filled(row) > 0 for row in head[:first])
    remarks = [f"skipped {counted(above, 'row')} above the table"] if above else []
    return Layout(header, skip, length, least, remarks + ([] if has_header else ["no header"]))


def _title_rows(head: Sequence[Row], length: int) -> int:
    """Rows of another length that an empty row sets apart: a title, whatever commas it has."""
    table = next(n for n, row in enumerate(head) if len(row) == length and filled(row) > 1)
    return next((end for end in range(table, 0, -1) if not filled(head[end - 1])), 0)


def _is_sparse_data(row: Row, below: Sequence[Row], length: int) -> bool:
    """Whether a row that is too empty to start a table has only cells like those below it."""
    full = [other for other in below if len(other) == length]
    if len(row) != length or not filled(row):
        return False
    return all(
        not cell.strip() or is_numeral(cell.strip()) or any(cell == other[c] for other in full)
        for c, cell in enumerate(row)
    )


def _find_start(rows: Sequence[Row], length: int, label: str | None) -> tuple[int, bool]:
    """The table's first row, and whether it is a header."""
    telling = [c for c in range(length) if min(c, length - 1 - c) < TELLING_COLUMNS]
    cells = [[folded(row[c]) if c < len(row) else "" for c in telling] for row in rows]
    columns = list(zip(*cells, strict=True))
    numeric = [c for c, column in enumerate(columns) if _mostly_numerals(column[:0:-1])]
    # Columns that are all but empty, such as stray remarks, do not make a header look like a title.
    half = sum(2 * filled(column) > len(column) for column in columns) / 2

    names = {*USUAL_NAMES, folded(label or "y")}

    # The plain case: words above every column of numbers. Of such rows, the fullest and last.
    headers: list[tuple[int, bool, int]] = []
    for start, row in enumerate(cells):
        words = [row[c] for c in numeric if row[c] not in BLANKS_AMONG_NUMBERS]
        if any(map(is_numeral, words)):
            if headers or filled(row) >= 2 * half > 2:
                break  # the data has begun
        elif filled(row) > half:
            recurring = sum(
                bool(c) and c in below[start + 1 :] for c, below in zip(row, columns, strict=True)
            )
            if len(words) > recurring:
                headers.append((filled(row), not names.isdisjoint(row), start))
    if headers:
        return max(headers)[-1], True

    for start, row in enumerate(cells):
        if filled(row) > half or any(is_numeral(row[c]) for c in numeric):
            return start, _is_header(row, [column[start + 1 :] for column in columns], names)
    return 0, True


def _mostly_numerals(cells: Row) -> bool:
    given = [cell for cell in cells if cell not in BLANKS_AMONG_NUMBERS][:15]
    return 2 * sum(map(is_numeral, given)) > len(given)


def _is_header(row: Row, columns: Sequence[Row], label_names: set[str]) -> bool:
    """For tables of words alone, and for names that are numbers, such as years or 0, 1, 2."""
    counting = [str(number) for number in range(min(len(row), TELLING_COLUMNS - 1))]
    if not row[0] and list(row[1:3]) == counting[:2]:
        return True
    if len(row) > 2 and list(row[: len(counting)]) == counting:
        return any(cell not in below for cell, below in zip(row, columns, strict=True))

    votes = 0.0
    for cell, below in zip(row, columns, strict=True):
        if cell in BLANKS_AMONG_NUMBERS or is_numeral(cell):
            continue
        if cell in below:
            votes -= 1
        elif cell in label_names or 0 < len(set(below) - BLANKS_AMONG_NUMBERS) <= 2:
            votes += 1
        elif 5 * len(set(below)) <= len(below):
            votes += 0.5  # it may be a rare category
        elif _mostly_numerals(below):
            votes += 0.5  # it may be a typo
    return votes >= 1


def _ragged(number: int, found: int, expected: int) -> UserError:
    return UserError(
        f"Row {number:,} has {counted(found, 'cell')} where the others have {expected:,}. "
        "An empty cell needs its separator, and a cell that holds one needs double quotes."
    )
