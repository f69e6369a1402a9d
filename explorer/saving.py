"""Writing a result to a file, but never over a user's own work, and never by half."""

import os
import re
import shutil
from collections.abc import Callable, Mapping
from pathlib import Path
from uuid import uuid4

from explorer.settings import UserError, quote

TELLING_BYTES = 1 << 20


def save(text: str, file: str | os.PathLike[str], what: str, ours: re.Pattern[bytes]) -> None:
    """A file that is already there is replaced only if its start matches `ours`."""
    write_whole({checked(file, what, starts_with(ours)): text.encode(errors="replace")})


def starts_with(pattern: re.Pattern[bytes]) -> Callable[[Path], bool]:
    def matches(path: Path) -> bool:
        with path.open("rb") as file:
            return bool(pattern.match(file.read(TELLING_BYTES)))

    return matches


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


def checked(given: str | os.PathLike[str], what: str, is_ours: Callable[[Path], bool]) -> Path:
    path = Path(os.path.expanduser(given))
    try:
        if not path.parent.is_dir():
            raise UserError(f"There is no folder {quote(str(path.parent))}. Create it first.")
        if path.exists():
            if not path.is_file() or (path.stat().st_size and not is_ours(path)):
                raise UserError(
                    f"{quote(str(given))} exists and is not {what} that prefmap made. "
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


def _cannot_write(path: Path, error: OSError) -> UserError:
    return UserError(f"Cannot write {quote(str(path))}: {error.strerror}. Choose another place.")
