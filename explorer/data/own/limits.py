"""How large a user's table may be."""

from explorer.data.own.wording import on_one_line
from explorer.settings import UserError

MOST_ROWS = 1_000_000
MOST_COLUMNS = 20_000
MOST_CELLS = 50_000_000
MOST_SPARSE_COLUMNS = 10_000_000
MOST_FILE_BYTES = 500_000_000
MOST_UPLOAD_BYTES = 50_000_000


def check_bytes(size: int, most: int = MOST_FILE_BYTES, what: str = "Unpacked, it") -> None:
    if size > most:
        raise UserError(
            f"{on_one_line(what)} is larger than the limit of {most / 1e6:,.0f} MB. "
            "Use a sample of its rows."
        )


def check_shape(rows: int, columns: int, most_columns: int = MOST_COLUMNS) -> None:
    if rows > MOST_ROWS:
        raise UserError(f"It has more than {MOST_ROWS:,} rows, the limit. Use a sample of them.")
    if columns > most_columns:
        raise UserError(f"It has more than {most_columns:,} columns, the limit. Leave some out.")


def check_cells(rows: int, columns: int) -> None:
    check_shape(rows, columns)
    if rows * columns > MOST_CELLS:
        raise UserError(
            f"It has more than {MOST_CELLS:,} cells, the limit. Use a sample of its rows."
        )
