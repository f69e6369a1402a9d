"""Opening and reading a results file."""

import json
import os
import sqlite3
import stat
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from os import PathLike
from pathlib import Path, PurePath
from typing import TYPE_CHECKING
from urllib.parse import quote

import numpy as np

from explorer.benchmark import schema
from explorer.benchmark.cache import cache_folder
from explorer.benchmark.results import Cell, Dataset, Key, Results
from explorer.data import Roles
from explorer.settings import RunSettings, UserError, View, named

if TYPE_CHECKING:
    import pandas as pd

LOCK_WAIT_SECONDS = 60

# An edited plug-in keeps its old cells in the file, but only those of its latest code count.
_CURRENT = "t JOIN strategies s ON t.strategy = s.name AND t.fingerprint = s.fingerprint"


def read_results(path: str | PathLike[str]) -> Results:
    """Everything in a results file at one moment. It may be read-only, or still being written."""
    path = Path(os.path.expanduser(path))
    if not path.exists() and (cache_folder() / path).is_file():  # as an export's command names it
        path = cache_folder() / path
    if not path.exists():
        raise UserError(f"There is no results file {path}. 'prefmap bench --out FILE' makes one.")
    # "rw" lets SQLite undo a commit that was killed midway. It opens a protected file read-only.
    with explained(path, "read"), closing(connect(path, "rw")) as database:
        database.execute("BEGIN")
        check_format(database, path)
        if schema.format_of(database) == schema.FORMAT_VERSION:
            return read(database, path)
        with closing(connect(None)) as copy:  # an older file stays as it is
            database.backup(copy)
            schema.migrate(copy)
            return read(copy, path)


def load_results(path: str | PathLike[str]) -> "pd.DataFrame":
    """A results file as a DataFrame, with one row for each finished cell."""
    return read_results(path).frame()


def connect(path: Path | None, mode: str = "rwc") -> sqlite3.Connection:
    """To a file, or without one to a database in memory."""
    with suppress(FileNotFoundError, NotADirectoryError):  # `exists` would hide other causes too
        if path and not stat.S_ISREG(path.stat().st_mode):
            raise _not_ours(path)
    return sqlite3.connect(
        f"{sqlite_uri(path.resolve())}?mode={mode}" if path else ":memory:",
        uri=True,
        timeout=LOCK_WAIT_SECONDS,
        isolation_level=None,
        check_same_thread=False,
    )


def sqlite_uri(path: PurePath) -> str:
    """SQLite refuses a host, so a Windows share's server goes in the path: file:////server/…"""
    text = path.as_posix()
    return f"file://{'/' * (not text.startswith('/'))}{quote(os.fsencode(text), safe='/:')}"


def check_format(database: sqlite3.Connection, path: Path) -> None:
    if database.execute("PRAGMA application_id").fetchone()[0] != schema.APPLICATION_ID:
        raise _not_ours(path)
    if (version := schema.format_of(database)) > schema.FORMAT_VERSION:
        raise UserError(
            f"{path} is in results format {version}, and this prefmap knows formats up to "
            f"{schema.FORMAT_VERSION}. Upgrade prefmap."
        )


def stored_settings(database: sqlite3.Connection, path: Path) -> RunSettings:
    try:
        return View().with_(**dict(database.execute("SELECT name, value FROM settings"))).run
    except UserError:
        raise UserError(f"{path} holds settings that this prefmap lacks. Upgrade it.") from None


def stored_datasets(database: sqlite3.Connection) -> dict[str, Dataset]:
    datasets, rows = {}, database.execute("SELECT * FROM datasets ORDER BY rowid")
    for name, kind, digest, size, width, classes, roles in rows:
        roles = roles and Roles.from_json(json.loads(roles))
        datasets[name] = Dataset(name, kind, digest, size, width, json.loads(classes), roles)
    return datasets


@contextmanager
def explained(path: Path, action: str) -> Iterator[None]:
    """Turn SQLite's errors into the cause and the cure."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        kind = getattr(error, "sqlite_errorname", "").removeprefix("SQLITE_").split("_")[0]
        if kind == "NOTADB":
            raise _not_ours(path) from None
        no_room = "Free some space and run the same command: the stored cells are safe."
        no_access = "Check that its folder exists and that you may write there."
        cure = {
            "FULL": no_room,
            "IOERR": no_room,
            "BUSY": "Close the program that holds it and try again.",
            "CANTOPEN": no_access,
            "READONLY": no_access,
        }.get(kind, f"The file is damaged: restore a copy, or use another {named('out')}.")
        raise UserError(f"Cannot {action} {path}: {error}. {cure}") from None


def _not_ours(path: Path) -> UserError:
    return UserError(f"{path} is not a prefmap results file, and is left as it is. Name another.")


def read(database: sqlite3.Connection, path: Path) -> Results:
    try:
        return _read(database, path)
    except UserError:
        raise
    except (TypeError, ValueError, KeyError) as error:
        raise sqlite3.DatabaseError(error) from None


def _read(database: sqlite3.Connection, path: Path) -> Results:
    runs = database.execute("SELECT id, versions FROM runs ORDER BY id")
    versions = {run: json.loads(text) for run, text in runs}
    cells, failures = {}, {}
    rows = database.execute(
        "SELECT dataset, strategy, trial, run, error, majority_rate, cpu_seconds, reference, "
        f"{', '.join(schema.ARRAY_TYPES)} FROM cells {_CURRENT} ORDER BY dataset, strategy, trial"
    )
    for dataset, strategy, trial, run, error, majority, seconds, reference, *blobs in rows:
        key = Key(dataset, strategy, trial)
        if error is not None:
            failures[key] = error
            continue
        arrays = {
            name: np.frombuffer(blob, dtype)
            for (name, dtype), blob in zip(schema.ARRAY_TYPES.items(), blobs, strict=True)
            if blob is not None
        }
        if "counts" not in arrays:  # format 1 knew no batches
            arrays["counts"] = np.arange(len(arrays["accuracy"]))
        cells[key] = Cell(
            **arrays,
            majority_rate=majority,
            cpu_seconds=seconds,
            reference=json.loads(reference) if reference else {},
            version=versions[run]["prefmap"],
        )
    planned = database.execute(f"SELECT dataset, strategy, trials FROM planned {_CURRENT}")
    return Results(
        settings=stored_settings(database, path),
        datasets=stored_datasets(database),
        strategies=dict(database.execute("SELECT * FROM strategies ORDER BY rowid")),
        planned={(dataset, strategy): trials for dataset, strategy, trials in planned},
        cells=cells,
        failures=failures,
        versions=versions[max(versions)],
    )
