"""xlsx workbooks."""

import csv
import io
import warnings
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

import openpyxl

from explorer.data.own.delimited import read_delimited
from explorer.data.own.layout import HEAD_ROWS, Row, filled
from explorer.data.own.limits import check_bytes, check_cells
from explorer.data.own.sheet import Sheet, choose_sheet
from explorer.settings import Reading, UserError, quote

FEWEST_ROWS_OF_A_TABLE = 5
NOT_COMPUTED = "has formulas with no stored values. Open the file in a spreadsheet and save it."


def read_workbook(content: bytes, reading: Reading) -> Sheet:
    # Row by row, not by pandas.read_excel: that pads a sheet out to its remotest cell before
    # any limit can be checked.
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # about styles
        book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
        heads = {page.title: list(islice(_rows(page), HEAD_ROWS)) for page in book.worksheets}
        visible = [title for title in heads if book[title].sheet_state == "visible"]
        sizes = {title: sum(filled(row) > 1 for row in heads[title]) for title in visible}
        tables = [title for title in visible if sizes[title] >= FEWEST_ROWS_OF_A_TABLE]
        title = choose_sheet(reading.sheet, [*heads], tables or [max(sizes, key=sizes.__getitem__)])
        length = max(map(len, heads[title]), default=0)
        if not length:
            raise UserError(f"It is empty, at least in its first {HEAD_ROWS} rows.")
        writer = csv.writer(text := io.StringIO(), lineterminator="\n")
        for row in _rows(book[title]):
            writer.writerow([*row, *[""] * (length - len(row))] if row else [])
            check_bytes(text.tell())
        sheet = read_delimited(text.getvalue().encode(), reading.label, ",")

        if empty := [
            c for c in sheet.columns if c.header and not any(c.take(slice(999)).distinct[0])
        ]:
            formulas = openpyxl.load_workbook(io.BytesIO(content), read_only=True)[title]
            head = list(islice(_rows(formulas), HEAD_ROWS))
            found = {i for row in head for i, cell in enumerate(row) if cell.startswith("=")}
            for column in empty:
                if column.position in found and not any(column.distinct[0]):
                    sheet.columns[column.position] = replace(column, fault=NOT_COMPUTED)
    remarks = [f"read sheet {quote(title)}"] * (len(heads) > 1) + sheet.remarks
    return replace(sheet, remarks=remarks, sheets=tuple(heads))


def _rows(page: Any) -> Iterator[Row]:
    page.reset_dimensions()  # the stated size is often wrong
    width = 0
    for number, row in enumerate(page.iter_rows(values_only=True), start=1):
        if any(cell is not None for cell in row):
            width = max(width, len(row))
            check_cells(number, width)
            yield ["" if cell is None else " ".join(str(cell).splitlines()) for cell in row]
        else:
            # Formatting alone can reach the last row of a sheet, which is past our limit.
            check_cells(number // 2, len(row))
            yield []
