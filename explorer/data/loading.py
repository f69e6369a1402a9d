"""From what a user typed, be it a name, a suite or a file, to data."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from explorer.data.dataset import Source, Table
from explorer.data.definitions import definitions
from explorer.data.downloads import downloads
from explorer.data.named import is_named, load_named, proper_name, suites, unknown_set
from explorer.data.own import AUTOMATIC, read
from explorer.settings import Reading, UserError, named, quote

NO_OWN_FILE = (
    f"{named('label')}, {named('positive')} and the like apply to your own file. "
    "Name one, or drop them."
)


def load(
    data: Any, reading: Reading = AUTOMATIC, name: str | None = None, **settings: Any
) -> Source:
    """A named set, or a user's table: a path, a DataFrame or `(X, y)`, under `name` if given.

    A set's name wins over a file of that name: write `./wine`.
    """
    if is_named(data):
        return load_named(data)
    if isinstance(data, Source):
        return replace(data, name=name) if name and isinstance(data, Table) and data.own else data
    if isinstance(data, str | os.PathLike):
        data = _existing(os.fspath(data))
    return read(data, replace(reading, **settings), name)[0]


def load_all(data: Any, reading: Reading = AUTOMATIC) -> list[Source]:
    """What `load` takes, or a suite, or a list of those, or a dict of them by name."""
    given: list[tuple[Any, Any]] = [(None, data)]
    if isinstance(data, Mapping):
        if {"data", "target"} <= data.keys() or {"X", "y"} <= data.keys():  # as scikit-learn's are
            raise UserError("Give the features and the labels as one pair: (X, y).")
        given = list(data.items())
    elif isinstance(data, list | tuple) and not _is_X_and_y(data):
        given = [(None, item) for item in data]
    if not given:
        raise UserError("Name at least one data set.")
    items = []
    for number, (name, item) in enumerate(given, start=1):
        if name is None and given[1:] and not isinstance(item, str | os.PathLike | Source):
            name = f"table {number}"
        members = expand([item]) if isinstance(item, str) else [item]
        items += [(None if name is None else str(name), member) for member in members]
    catalogued = [item for _, item in items if is_named(item)]
    if reading != AUTOMATIC and len(catalogued) == len(items):
        raise UserError(NO_OWN_FILE)
    fetch(catalogued)
    return [load(item, reading, name) for name, item in items]


def _is_X_and_y(pair: list[Any] | tuple[Any, ...]) -> bool:
    """No data set is a flat row of values, so that tells `[X, y]` from two sets."""
    if len(pair) != 2 or isinstance(pair[1], str | os.PathLike | tuple | Source):
        return False
    columns = getattr(pair[1], "shape", ())[1:]
    return not isinstance(pair[0], str | os.PathLike | Source) and columns in ((), (1,))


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
        for file in definitions()[name].files if name in definitions() else ():
            downloads()[file].fetch()


def _existing(path: str, *, or_suite: bool = False) -> str:
    if os.path.exists(os.path.expanduser(path)):
        return path
    if "." in path or os.sep in path:
        raise UserError(f"There is no file {quote(path)}. Check the path.")
    raise unknown_set(path, or_suite=or_suite)
