"""Where an export may go, and writing it so that a failure harms nothing."""

import os
import shutil
from collections.abc import Callable, Mapping
from pathlib import Path
from uuid import uuid4

from explorer.figures.files.formats import format_of
from explorer.figures.files.recipe import has_recipe
from explorer.figures.kinds.content import FIRST_COLUMNS
from explorer.settings import UserError
from explorer.settings.errors import quote


def for_figure(path: str | Path) -> Path:
    format_of(path)
    return _checked(path, "figure", has_recipe)


def for_numbers(path: str | Path) -> Path:
    if Path(path).suffix.lower() != ".csv":
        raise UserError(f"The numbers are saved as CSV, so {quote(str(path))} must end with .csv.")
    return _checked(path, "table", _has_our_header)


def write_whole(files: Mapping[Path, bytes]) -> None:
    """No file is replaced until all are on the disk in full."""
    drafts = {path: _draft_of(path) for path in files}
    try:
        for path, draft in drafts.items():
            with draft.open("xb") as file:
                file.write(files[path])
                file.flush()
                os.fsync(file.fileno())
            if path.exists():
                shutil.copymode(path, draft)
        for path, draft in drafts.items():
            draft.replace(path.resolve())
    except OSError as error:
        raise _cannot_write(path, error) from None
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)


def _checked(given: str | Path, what: str, is_ours: Callable[[Path], bool]) -> Path:
    path = Path(os.path.expanduser(given))
    try:
        if not path.parent.is_dir():
            raise UserError(f"There is no folder {quote(str(path.parent))}. Create it first.")
        if path.exists():
            if not path.is_file() or (path.stat().st_size and not is_ours(path)):
                raise UserError(
                    f"{quote(str(given))} exists and is not a {what} that prefmap made. "
                    "Choose another name, or remove it."
                )
            path.open("r+b").close()
        # Not by tempfile, which on Windows tries name after name in a protected folder.
        probe = _draft_of(path)
        probe.touch(exist_ok=False)
        probe.unlink()
    except OSError as error:
        raise _cannot_write(path, error) from None
    return path


def _draft_of(path: Path) -> Path:
    return path.resolve().with_name(f".prefmap-{uuid4().hex}")


def _has_our_header(path: Path) -> bool:
    start = f"{','.join(FIRST_COLUMNS)},".encode()
    with path.open("rb") as file:
        return file.read(len(start)) == start


def _cannot_write(path: Path, error: OSError) -> UserError:
    return UserError(f"Cannot write {quote(str(path))}: {error.strerror}. Choose another place.")
