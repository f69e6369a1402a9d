"""Text with a separator between the cells."""

import csv
import io
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.csv

from explorer.data.own.layout import HEAD_ROWS, Layout, Row, filled, find_layout, gather, to_sheet
from explorer.data.own.limits import check_cells, check_shape
from explorer.data.own.sheet import Sheet
from explorer.settings import UserError

# The comma comes late, because decimal commas also split every row alike.
SEPARATORS = "\t;|,"
LONGEST_LINE = 2_000_000
# Text is worked through in pieces that fit the processor's cache.
BYTES_AT_ONCE = 1 << 20
# Each piece has a cost for each column, so a wide table takes larger ones.
FEWEST_LINES_AT_ONCE = 200


def read_delimited(text: bytes, label: str | None) -> Sheet:
    """`text` is UTF-8, with \\n between the lines."""
    text = text.removeprefix(b"# ")  # as numpy.savetxt marks its header
    lines = _count_lines(text)
    check_shape(lines - HEAD_ROWS, 0)
    separator = _find_separator(text)
    layout = find_layout(_head(text, separator), label)
    sheet = _read_regular(text, separator, layout, lines - layout.skip)
    sheet = sheet or gather(_rows(text, separator), layout)
    return replace(sheet, usual_mark="," if separator == ";" else ".")


def _count_lines(text: bytes) -> int:
    """Several times as fast as `bytes.count`."""
    pieces = np.array_split(np.frombuffer(text, np.uint8), len(text) // BYTES_AT_ONCE + 1)
    ends = sum(int(np.count_nonzero(piece == ord("\n"))) for piece in pieces)
    return ends + (not text.endswith(b"\n"))


def _lines(text: bytes) -> Iterator[str]:
    stream = io.BytesIO(text)
    while line := stream.readline(LONGEST_LINE):
        if len(line) == LONGEST_LINE:
            raise UserError(f"It has a line of over {LONGEST_LINE:,} bytes, the limit.")
        yield line.decode()


def _rows(text: bytes, separator: str, *, strict: bool = True) -> Iterator[Row]:
    reader = csv.reader(_lines(text), delimiter=separator, skipinitialspace=True, strict=strict)
    number = 1
    try:
        for row in reader:
            yield row
            number += 1
    except csv.Error:
        if strict:
            raise UserError(
                f"Row {number:,} has a double quote that is not closed, or a huge cell. Mend it."
            ) from None


def _head(text: bytes, separator: str) -> list[Row]:
    head: list[Row] = []
    used = 0
    for row in _rows(text, separator, strict=False):
        head.append(row)
        used += filled(row) > 0
        check_shape(0, len(row) - 1)
        if used == HEAD_ROWS:
            break
    return head


def _find_separator(text: bytes) -> str:
    """The one that gives the most rows the same length. Failing that, spaces."""

    def regularity(separator: str) -> int:
        rows = (row for row in _rows(text, separator, strict=False) if row)
        lengths = Counter(len(row) for row in islice(rows, HEAD_ROWS))
        most = max((count for length, count in lengths.items() if length > 1), default=0)
        return most if 4 * most > lengths[1] else 0

    scores = {separator: regularity(separator) for separator in SEPARATORS}
    return max(scores, key=scores.__getitem__) if any(scores.values()) else " "


def _read_regular(text: bytes, separator: str, layout: Layout, lines: int) -> Sheet | None:
    """The fast way, for a file in which every line is a row and all rows have one length."""
    check_cells(lines, layout.length)
    names = [str(position) for position in range(layout.length)]
    piece = max(BYTES_AT_ONCE, len(text) // (lines // FEWEST_LINES_AT_ONCE + 1))
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(text),
            pyarrow.csv.ReadOptions(
                column_names=names, skip_rows=layout.skip, use_threads=False, block_size=piece
            ),
            pyarrow.csv.ParseOptions(delimiter=separator, ignore_empty_lines=False),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()),
                check_utf8=False,
                strings_can_be_null=True,
                null_values=["", "NA"],
            ),
        )
    except pa.ArrowInvalid:
        return None
    # A line break within quotes, be it in the data or in the header, upsets the count of rows.
    above = islice(_rows(text, separator, strict=False), layout.skip)
    if table.num_rows != lines or any("\n" in cell for row in above for cell in row):
        return None
    numbers = range(layout.skip + 1, layout.skip + 1 + lines)
    return to_sheet([column.combine_chunks() for column in table.columns], numbers, layout)
