"""xlsx workbooks."""

import warnings
from collections.abc import Iterator
from dataclasses import replace
from io import BytesIO
from itertools import islice
from typing import Any

import openpyxl

from explorer.data.own.layout import HEAD_ROWS, Row, filled, find_layout, gather
from explorer.data.own.limits import check_cells
from explorer.data.own.sheet import Sheet
from explorer.data.own.wording import quoted
from explorer.settings import UserError

FEWEST_ROWS_OF_A_TABLE = 5


def read_workbook(content: bytes, label: str | None) -> Sheet:
    # Row by row, not by pandas.read_excel: that pads a sheet out to its remotest cell before
    # any limit can be checked, and turns errors such as #DIV/0! into blanks.
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # about styles
        book = openpyxl.load_workbook(BytesIO(content), read_only=True, data_only=True)
        pages = [page for page in book.worksheets if page.sheet_state == "visible"]
        heads = {page: list(islice(_rows(page), HEAD_ROWS)) for page in pages}
        sizes = {page: sum(filled(row) > 1 for row in head) for page, head in heads.items()}
        tables = [page.title for page in pages if sizes[page] >= FEWEST_ROWS_OF_A_TABLE]
        if len(tables) > 1:
            raise UserError(
                f"It has a table on several sheets: {quoted(tables)}. "
                "Hide the others, or save the one you want as a file of its own."
            )
        page = max(pages, key=sizes.__getitem__)
        length = max(map(len, heads[page]), default=0)
        if not length:
            raise UserError(f"It is empty, at least in its first {HEAD_ROWS} rows.")

        def padded(row: Row) -> Row:
            return [*row, *[""] * (length - len(row))]

        layout = find_layout([padded(row) for row in heads[page]], label)
        sheet = gather(_rows(page), replace(layout, least=0))
    chosen = [f"read sheet {quoted([page.title])}"] if len(pages) > 1 else []
    return replace(sheet, remarks=chosen + sheet.remarks)


def _rows(page: Any) -> Iterator[Row]:
    page.reset_dimensions()  # the stated size is often wrong
    width = 0
    for number, row in enumerate(page.iter_rows(values_only=True), start=1):
        if any(cell is not None for cell in row):
            width = max(width, len(row))
            check_cells(number, width)
            yield ["" if cell is None else str(cell) for cell in row]
        else:
            # Formatting alone can reach the last row of a sheet, which is past our limit.
            check_cells(number // 2, len(row))
            yield []
