"""From what a user typed, be it a name, a suite or a file, to data."""

import os
from collections.abc import Iterable
from pathlib import Path

from explorer.data.dataset import Source
from explorer.data.downloads import downloads
from explorer.data.named import is_named, load_named, proper_name, suites, unknown_set
from explorer.data.own import read_table
from explorer.data.recipes import recipes
from explorer.settings import UserError
from explorer.settings.errors import quote

NO_OWN_FILE = "--label and --positive apply to your own file. Name one, or drop them."


def load(
    name_or_path: str | Path, *, label: str | None = None, positive: str | None = None
) -> Source:
    """A named set, or a user's file. A name wins over a file of that name: write `./wine`."""
    if is_named(name_or_path):
        return load_named(str(name_or_path))
    return read_table(_existing(str(name_or_path)), label=label, positive=positive)


def expand(names_suites_or_files: Iterable[str]) -> list[str]:
    """Each set once, in the order given: suites opened, names spelt properly, files checked."""
    found = []
    for item in names_suites_or_files:
        if is_named(item):
            found.append(proper_name(item))
        else:
            found.extend(suites().get(item.lower()) or [_existing(item, or_suite=True)])
    return list(dict.fromkeys(found))


def fetch(names: Iterable[str]) -> None:
    """Download all that these sets and suites need, so that a run cannot stall halfway."""
    for name in expand(names):
        for file in recipes()[name].files if name in recipes() else ():
            downloads()[file].fetch()


def _existing(path: str, *, or_suite: bool = False) -> str:
    if os.path.exists(os.path.expanduser(path)):
        return path
    if "." in path or os.sep in path:
        raise UserError(f"There is no file {quote(path)}. Check the path.")
    raise unknown_set(path, or_suite=or_suite)
