"""How large a user's table may be."""

from explorer.settings import UserError
from explorer.wording import on_one_line

MOST_ROWS = 1_000_000
MOST_COLUMNS = 20_000
MOST_CELLS = 50_000_000
MOST_SPARSE_COLUMNS = 10_000_000
MOST_FILE_BYTES = 500_000_000
MOST_UPLOAD_BYTES = 50_000_000


def check_bytes(size: int, most: int = MOST_FILE_BYTES, what: str = "Unpacked, it") -> None:
    if size > most:
        limit = f"the limit of {most / 1e6:,.0f} MB"
        raise UserError(f"{on_one_line(what)} is larger than {limit}. Use a sample of its rows.")


def check_cells(rows: int, columns: int, *, sparse: bool = False) -> None:
    for count, most, what in (
        (rows, MOST_ROWS, "rows"),
        (columns, MOST_SPARSE_COLUMNS if sparse else MOST_COLUMNS, "columns"),
        (0 if sparse else rows * columns, MOST_CELLS, "cells"),
    ):
        if count > most:
            raise UserError(f"It has more than {most:,} {what}, the limit. Use a part of it.")
