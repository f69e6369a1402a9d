"""Writing a report or a suggestion to a file, but never over a user's own work."""

import os
import re
from os import PathLike
from pathlib import Path

from explorer.settings import UserError

TELLING_BYTES = 1 << 20


def save(text: str, file: str | PathLike[str], what: str, ours: re.Pattern[bytes]) -> None:
    """A file that is already there is replaced only if its start matches `ours`."""
    path = Path(os.path.expanduser(file))
    try:
        if path.is_file() and path.stat().st_size:
            with path.open("rb") as old:
                if not ours.match(old.read(TELLING_BYTES)):
                    raise UserError(
                        f"{file} exists and is not {what} that prefmap made. "
                        "Choose another name, or remove it."
                    )
        path.write_bytes(text.encode(errors="replace"))
    except OSError as error:
        raise UserError(f"Cannot write {file}: {error.strerror}.") from None
