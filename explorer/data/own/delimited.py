"""Text with a separator between the cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from io import BytesIO
from itertools import compress, islice, zip_longest

import numpy as np
import pandas as pd

from explorer.data.own.layout import HEAD_ROWS, Row, filled, find_layout
from explorer.data.own.limits import check_cells
from explorer.data.own.numerals import is_numeral, parse_numeral
from explorer.data.own.sheet import BLANKS_AMONG_NUMBERS, Column, Sheet, cells_of
from explorer.settings import UserError
from explorer.wording import counted

# The comma comes late, because decimal commas also split every row alike.
SEPARATORS = "\t;|,"
LONGEST_LINE = 2_000_000
MOST_LINES_IN_A_ROW = 20  # on average

_BLANKS = {case(blank) for blank in BLANKS_AMONG_NUMBERS for case in (str, str.upper, str.title)}
_BLANKS |= {"NaN"}
# Earlier releases round the last digit wrongly unless they are asked not to.
_OLD_PANDAS = tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1)
_EXACT = {"float_precision": "round_trip"} if _OLD_PANDAS else {}


def read_delimited(text: bytes, label: str | None, separator: str = "") -> Sheet:
    """`text` is UTF-8, with \\n between the lines. pandas parses it, and this checks each row."""
    has_quotes = b'"' in text
    check_cells((text.count(b"\n") - HEAD_ROWS) // (MOST_LINES_IN_A_ROW if has_quotes else 1), 0)
    records = text.removeprefix(b"# ").split(b"\n")  # as numpy.savetxt marks its header
    if max(map(len, records)) > LONGEST_LINE:
        raise UserError(f"It has a line of over {LONGEST_LINE:,} bytes, the limit.")
    if not separator:
        separator = max(SEPARATORS, key=lambda one: _regularity(records, one)[0])
        separator = separator if _regularity(records, separator)[0] else " "
    if has_quotes:
        records = list(_records(records, separator))

    def cells(record: bytes) -> Row:
        return next(_rows([record], separator), None) or [""]

    mark, filler = separator.encode(), separator.encode() + b' \t"'
    used = np.array([bool(record.lstrip(filler)) for record in records])
    head = [cells(record) for record in records[: np.searchsorted(used.cumsum(), HEAD_ROWS) + 1]]
    layout = find_layout(head, label)
    used[: layout.skip] = False
    records, numbers = list(compress(records, used)), np.flatnonzero(used) + 1
    if not records:
        raise UserError("It has a header but no rows of data.")
    check_cells(len(records), layout.length)
    for number, record in zip(numbers.tolist(), records, strict=True):
        if record.count(mark) != layout.length - 1 or (has_quotes and _hides(record, mark)):
            layout.check(number, cells(record))

    first = [row[: layout.length] for row in head[layout.skip :] if filled(row)]
    frame, decimal = _parse(records, separator, layout.length, first)
    names = (
        [None] * layout.length if layout.header is None else [*layout.header, *[""] * layout.length]
    )
    remarks = layout.remarks + ["decimal commas"] * (decimal == ",")
    if has_quotes and (tall := [b"\n" in record for record in records]).count(True):
        remarks.append(f"{counted(sum(tall), 'row')} of several lines, from row {numbers[tall][0]}")
    columns = [Column(names[i], i, cells_of(frame[i])) for i in range(layout.length)]
    pad = [""] * layout.length
    return Sheet(columns, numbers, lambda i: [*cells(records[i]), *pad], remarks, mark=decimal)


def _hides(record: bytes, separator: bytes) -> bool:
    return separator in b"".join(record.split(b'"')[1::2])


def _rows(lines: Iterable[bytes], separator: str) -> Iterator[Row]:
    decoded = (line.decode() + "\n" for line in lines)
    try:
        yield from csv.reader(decoded, delimiter=separator, skipinitialspace=True)
    except csv.Error:  # a cell past the module's limit, which pandas does not have
        return


def _regularity(lines: list[bytes], separator: str) -> tuple[int, int]:
    """How many of the first rows have the commonest length, and that length."""
    lengths = Counter(map(len, islice(_rows(filter(None, lines), separator), HEAD_ROWS)))
    most, length = max(((n, length) for length, n in lengths.items() if length > 1), default=(0, 1))
    return most if 4 * most > lengths[1] else 0, length


def _records(lines: list[bytes], separator: str) -> Iterator[bytes]:
    """The lines, joined where a cell spans several. A quote that would swallow rows is text."""
    mark, gaps, start = separator.encode(), _regularity(lines, separator)[1] - 1, 0
    while start < len(lines):
        line, taken = lines[start], 1
        if line.count(b'"') % 2:
            rest = (lines[index].decode() + "\n" for index in range(start, len(lines)))
            reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
            try:
                next(reader)
                span = lines[start : start + reader.line_num]
                # A few lines of prose may well have a comma each.
                telling = len(span) > (3 if gaps == 1 and separator != "\t" else 1)
                stray = telling and all(one.count(mark) == gaps for one in span if one)
            except csv.Error:
                stray = True
            if stray:
                line = mark.join(b'"%b"' % cell.replace(b'"', b'""') for cell in line.split(mark))
            else:
                line, taken = b"\n".join(span), len(span)
        yield line
        start += taken


def _parse(
    records: list[bytes], separator: str, length: int, head: list[Row]
) -> tuple[pd.DataFrame, str]:
    """The columns, as numbers where those are beyond doubt, and the decimal mark if it is."""
    texts = ["\n".join(set(cells) - _BLANKS) for cells in zip_longest(*head, fillvalue="")]
    numeric = [i for i, text in enumerate(texts) if not re.search(r"[^-+\d.,eE\s]", text)]
    sample = (cell for text in texts[:500] for cell in text.split("\n")[:50] if is_numeral(cell))
    marks = {numeral.marks for numeral in map(parse_numeral, sample) if numeral} & {".", ","}
    usual = not marks and separator != ";" and not re.search(r"\d,\d", "".join(texts))
    decimal = marks.pop() if len(marks) == 1 else "." * usual
    try:
        frame = pd.read_csv(
            # A first row of full length, since pandas takes the width from it.
            BytesIO(b"\n".join([separator.join("0" * length).encode(), *records])),
            sep=separator,
            header=0,
            names=range(length),
            usecols=range(length),
            dtype=dict.fromkeys(set(range(len(texts))) - set(numeric), object),
            na_values=dict.fromkeys(numeric, _BLANKS),
            keep_default_na=False,
            decimal=decimal or "\a",
            skipinitialspace=True,
            low_memory=False,
            **_EXACT,
        )
    except pd.errors.ParserError:
        frame = pd.DataFrame()
    if len(frame) != len(records):
        raise UserError("It has a double quote that is not closed. Mend that cell.")
    return frame, decimal
