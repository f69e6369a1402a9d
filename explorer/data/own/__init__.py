"""A user's labelled table. `formats` finds its cells, and `assembly` makes a Table of them."""

import os
from pathlib import Path, PureWindowsPath

from explorer.data.dataset import Table
from explorer.data.own.limits import MOST_FILE_BYTES, MOST_UPLOAD_BYTES, check_bytes
from explorer.data.own.wording import on_one_line
from explorer.settings import UserError


def read_table(path: str | Path, *, label: str | None = None, positive: str | None = None) -> Table:
    """Read a CSV, TSV, xlsx, Parquet, LIBSVM or npz file, whatever its extension.

    `label` is the class column's name, or its number from 1. `positive` is the class to set
    against the rest. The table's `note` says what was read and what was done to it.
    """
    file = Path(os.path.expanduser(path))
    try:
        with file.open("rb") as stream:
            size = os.fstat(stream.fileno()).st_size
            check_bytes(size, MOST_FILE_BYTES, file.name)
            content = stream.read(size or MOST_FILE_BYTES + 1)  # a pipe has no size
    except OSError as error:
        raise UserError(f"Cannot read {on_one_line(str(path))}: {error.strerror}.") from None
    check_bytes(len(content), MOST_FILE_BYTES, file.name)
    return _read(file.name, content, label, positive)


def read_upload(
    filename: str, content: bytes, *, label: str | None = None, positive: str | None = None
) -> Table:
    """As `read_table`, from bytes. The file name only names the table; the disk is not touched."""
    name = PureWindowsPath(filename).name or "upload"
    check_bytes(len(content), MOST_UPLOAD_BYTES, name)
    return _read(name, content, label, positive)


def _read(name: str, content: bytes, label: str | None, positive: str | None) -> Table:
    # Imported here, so that workers and named sets do without the readers' libraries.
    from explorer.data.own.assembly import assemble
    from explorer.data.own.formats import read_sheet

    name = on_one_line(name)
    label, positive = (None if given is None else str(given) for given in (label, positive))
    try:
        return assemble(name, read_sheet(content, label), label, positive)
    except UserError as mistake:
        raise UserError(f"{name}: {mistake}") from None
