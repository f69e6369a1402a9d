"""Text with a separator between the cells."""

import csv
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from io import BytesIO
from itertools import compress, islice, repeat, zip_longest

import numpy as np
import pandas as pd
from pandas.errors import DtypeWarning, ParserError

from explorer.data.own.layout import HEAD_ROWS, Row, filled, find_layout
from explorer.data.own.limits import MOST_ROWS, check_cells
from explorer.data.own.numerals import parse_numeral
from explorer.data.own.sheet import BLANKS_AMONG_NUMBERS, Column, Sheet, cells_of
from explorer.settings import UserError
from explorer.wording import counted

# The comma comes late, because decimal commas also split every row alike.
SEPARATORS = "\t;|,"
BYTES_AT_ONCE = 1 << 20  # fits the processor's cache
WIDE = 500  # columns; pandas takes long to prepare many kinds of blank for each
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
    lines_a_row = MOST_LINES_IN_A_ROW if has_quotes else 1
    text = text.removeprefix(b"# ")  # as numpy.savetxt marks its header
    records = text.split(b"\n", (MOST_ROWS + 2 * HEAD_ROWS) * lines_a_row)
    check_cells(len(records) // lines_a_row - HEAD_ROWS, 0)
    if max(map(len, records)) > LONGEST_LINE:
        raise UserError(f"It has a line of over {LONGEST_LINE:,} bytes, the limit.")
    if not separator:
        scores = {one: _regularity(records, one)[0] for one in SEPARATORS} | {" ": 0.5}
        separator = max(scores, key=scores.__getitem__)  # spaces, if no other splits the rows
    if has_quotes:
        records = list(_records(records, separator))

    def cells(record: bytes) -> Row:
        return next(_rows([record], separator), None) or [""]

    mark, filler = separator.encode(), separator.encode() + b' \t"'
    used = np.fromiter(map(bytes.lstrip, records, repeat(filler)), bool)
    head = [cells(record) for record in records[: np.searchsorted(used.cumsum(), HEAD_ROWS) + 1]]
    layout = find_layout(head, label)
    used[: layout.skip] = False
    records, numbers = list(compress(records, used)), np.flatnonzero(used) + 1
    if not records:
        raise UserError("It has a header but no rows of data.")
    check_cells(len(records), layout.length)
    width, remarks = layout.length, layout.remarks
    first = [row[:width] for row in head[layout.skip :] if filled(row)]
    decimal, numeric = _decimal_mark_and_numeric_columns(first, separator)
    text = b"\n".join([mark.join(b"%d" % i for i in range(width)), *records])  # a plain header
    frame = _parse(text, separator, width, decimal, numeric)
    if spoilt := {i for i in numeric if frame[i].dtype.kind not in "iuf"}:  # by a later row
        frame = _parse(text, separator, width, decimal, numeric - spoilt)
    # pandas pads a short row and cuts a long one. The first shows in the last column, the second
    # in the number of separators.
    pieces = np.array_split(np.frombuffer(text, np.uint8), len(text) // BYTES_AT_ONCE + 1)
    gaps = sum(np.count_nonzero(piece == ord(mark)) for piece in pieces)
    if gaps != (width - 1) * (len(records) + 1) or frame[width - 1].isin([np.nan, ""]).any():
        for number, record in zip(numbers.tolist(), records, strict=True):
            outside_quotes = b"".join(record.split(b'"')[::2]) if has_quotes else record
            if outside_quotes.count(mark) != width - 1:
                layout.check(number, cells(record))
    if len(frame) != len(records):
        raise UserError("It has a double quote that is not closed. Mend that cell.")

    names = [None] * width if layout.header is None else [*layout.header, *[""] * width]
    if has_quotes and any(tall := [b"\n" in record for record in records]):
        remarks.append(f"{counted(sum(tall), 'row')} of several lines, from row {numbers[tall][0]}")
    columns = [Column(names[i], i, cells_of(frame[i])) for i in range(width)]
    remarks += ["decimal commas"] * (decimal == ",")
    return Sheet(
        columns, numbers, lambda i: [*cells(records[i]), *[""] * width], remarks, mark=decimal
    )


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


def _decimal_mark_and_numeric_columns(head: list[Row], separator: str) -> tuple[str, set[int]]:
    """The mark is empty if it is in doubt."""
    columns = [[c for c in cells if c not in _BLANKS] for cells in zip_longest(*head, fillvalue="")]
    sample = (cell for cells in columns[:500] for cell in cells[: 500 // len(columns) + 5])
    marks = {one.marks for one in map(parse_numeral, sample) if one and not one.unit} & {".", ","}
    texts = [" ".join(cells) for cells in columns]
    usual = not marks and separator != ";" and not re.search(r"\d,\d", " ".join(texts))
    mark = marks.pop() if len(marks) == 1 else "." * usual
    return mark, {i for i, text in enumerate(texts) if not re.search(rf"[^-+\d eE{mark}]", text)}


def _parse(text: bytes, sep: str, width: int, mark: str, numeric: set[int]) -> pd.DataFrame:
    with suppress(ParserError), warnings.catch_warnings(action="ignore", category=DtypeWarning):
        return pd.read_csv(
            BytesIO(text),
            sep=sep,
            header=0,
            names=range(width),
            usecols=range(width),
            dtype=dict.fromkeys(set(range(width)) - numeric, object),
            na_values=dict.fromkeys(numeric, _BLANKS if width < WIDE else ["", "NA"]),
            keep_default_na=False,
            decimal=mark or "\a",
            skipinitialspace=True,
            **_EXACT,
        )
    return pd.DataFrame(columns=range(width), dtype=float)
