"""A user's table. `formats` finds its cells, and `assembly` gives them their meaning."""

import os
from dataclasses import replace
from pathlib import Path, PureWindowsPath
from typing import TYPE_CHECKING, Any

from explorer.data.dataset import Table
from explorer.data.own.limits import MOST_FILE_BYTES, MOST_UPLOAD_BYTES, check_bytes
from explorer.data.roles import TableError
from explorer.settings import Reading, UserError
from explorer.wording import on_one_line

if TYPE_CHECKING:
    from explorer.data.own.sheet import Sheet

AUTOMATIC = Reading()


def read_table(data: Any, reading: Reading = AUTOMATIC, **settings: Any) -> Table:
    """Read a labelled table from a path, a DataFrame or `(X, y)`.

    The `settings` overrule what the reader would choose: `label`, `positive`, `drop`, `numeric`,
    `categorical`, `text`, `missing`, `sheet` and `encoding`. The table's `roles` and `note` say
    what became of each column: `read_table("iris.csv", label="species", drop="finder").note`.
    """
    return read(data, replace(reading, **settings))[0]


def read_upload(name: str, content: bytes, reading: Reading = AUTOMATIC, **settings: Any) -> Table:
    """As `read_table`, from bytes. The file name only names the table; the disk is not touched."""
    name = PureWindowsPath(name).name or "upload"
    check_bytes(len(content), MOST_UPLOAD_BYTES, name)
    return read(content, replace(reading, **settings), name)[0]


def read(
    data: Any, reading: Reading, name: str | None = None, *, unfinished: bool = False
) -> tuple[Table, "Sheet"]:
    """An `unfinished` table keeps all its rows, in order, and `y` is a class's number or -1."""
    # Imported here, so that workers and named sets do without the readers' libraries.
    from explorer.data.own.assembly import assemble
    from explorer.data.own.formats import read_sheet

    if isinstance(data, str | os.PathLike):
        name, data = name or Path(data).name, _content(Path(os.path.expanduser(data)))
    name = on_one_line(name or "table")
    try:
        sheet = read_sheet(data, reading)
        return assemble(name, sheet, reading, unfinished), sheet
    except UserError as mistake:
        raise TableError(f"{name}: {mistake}", **vars(mistake)) from None


def _content(file: Path) -> bytes:
    try:
        with file.open("rb") as stream:
            check_bytes(size := os.fstat(stream.fileno()).st_size, MOST_FILE_BYTES, file.name)
            content = stream.read(size or MOST_FILE_BYTES + 1)  # a pipe has no size
    except OSError as error:
        raise UserError(f"Cannot read {on_one_line(str(file))}: {error.strerror}.") from None
    check_bytes(len(content), MOST_FILE_BYTES, file.name)
    return content
