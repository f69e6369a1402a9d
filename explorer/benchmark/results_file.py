"""The format of a results file, and reading one. docs/benchmark.md describes the tables."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from explorer.benchmark.cache import cache_folder
from explorer.benchmark.results import Cell, Dataset, Key, Results
from explorer.settings import RunSettings, UserError, View

if TYPE_CHECKING:
    import pandas as pd

APPLICATION_ID = int.from_bytes(b"PMAP")
FORMAT_VERSION = 1
LOCK_WAIT_SECONDS = 60
ARRAY_TYPES = {"start": "<i8", "queried": "<i8", "accuracy": "<f8", "balanced_accuracy": "<f8"}

# The default rollback journal, not WAL: the results are then one file, which can be copied after
# a kill, kept on a network drive and read from a read-only folder.
SCHEMA = f"""
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE runs (id INTEGER PRIMARY KEY, started TEXT NOT NULL, versions TEXT NOT NULL);
CREATE TABLE datasets (
    name TEXT PRIMARY KEY, kind TEXT NOT NULL, digest TEXT NOT NULL,
    rows INTEGER NOT NULL, features INTEGER NOT NULL, positives INTEGER NOT NULL,
    negative_class TEXT NOT NULL, positive_class TEXT NOT NULL
);
CREATE TABLE strategies (name TEXT PRIMARY KEY, fingerprint TEXT NOT NULL);
CREATE TABLE planned (
    dataset TEXT NOT NULL, strategy TEXT NOT NULL, fingerprint TEXT NOT NULL,
    trials INTEGER NOT NULL,
    PRIMARY KEY (dataset, strategy, fingerprint)
);
CREATE TABLE cells (
    dataset TEXT NOT NULL, strategy TEXT NOT NULL, trial INTEGER NOT NULL,
    fingerprint TEXT NOT NULL, run INTEGER NOT NULL, error TEXT,
    majority_rate REAL, cpu_seconds REAL,
    start BLOB, queried BLOB, accuracy BLOB, balanced_accuracy BLOB,
    PRIMARY KEY (dataset, strategy, trial, fingerprint)
)
"""

# An edited plug-in keeps its old cells in the file, but only those of its latest code count.
_CURRENT = "t JOIN strategies s ON t.strategy = s.name AND t.fingerprint = s.fingerprint"


def read_results(path: str | PathLike[str]) -> Results:
    """Everything in a results file at one moment. It may be read-only, or still being written."""
    path = Path(path)
    if not path.exists() and (cache_folder() / path).is_file():  # as an export's command names it
        path = cache_folder() / path
    if not path.exists():
        raise UserError(f"There is no results file {path}. 'prefmap bench --out FILE' makes one.")
    # "rw" lets SQLite undo a commit that was killed midway. It opens a protected file read-only.
    with explained(path, "read"), closing(connect(path, "rw")) as database:
        database.execute("BEGIN")
        check_format(database, path)
        try:
            return _read(database, path)
        except UserError:
            raise
        except (TypeError, ValueError) as error:
            raise sqlite3.DatabaseError(error) from None


def load_results(path: str | PathLike[str]) -> "pd.DataFrame":
    """A results file as a DataFrame, with one row for each finished cell."""
    return read_results(path).frame()


def connect(path: Path, mode: str) -> sqlite3.Connection:
    if path.exists() and not path.is_file():
        raise _not_ours(path)
    return sqlite3.connect(
        f"{path.resolve().as_uri()}?mode={mode}",
        uri=True,
        timeout=LOCK_WAIT_SECONDS,
        isolation_level=None,
        check_same_thread=False,
    )


def check_format(database: sqlite3.Connection, path: Path) -> None:
    if database.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        raise _not_ours(path)
    if (version := database.execute("PRAGMA user_version").fetchone()[0]) != FORMAT_VERSION:
        raise UserError(
            f"{path} is in results format {version}, and this prefmap knows format "
            f"{FORMAT_VERSION}. Upgrade prefmap."
        )


def stored_settings(database: sqlite3.Connection, path: Path) -> RunSettings:
    try:
        return View().with_(**dict(database.execute("SELECT name, value FROM settings"))).run
    except UserError:
        raise UserError(f"{path} holds settings that this prefmap lacks. Upgrade it.") from None


def stored_datasets(database: sqlite3.Connection) -> dict[str, Dataset]:
    rows = database.execute("SELECT * FROM datasets ORDER BY rowid")
    return {row[0]: Dataset(*row) for row in rows}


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
        }.get(kind, "The file is damaged: restore a copy, or run again with another --out.")
        raise UserError(f"Cannot {action} {path}: {error}. {cure}") from None


def _not_ours(path: Path) -> UserError:
    return UserError(f"{path} is not a prefmap results file, and is left as it is. Name another.")


def _read(database: sqlite3.Connection, path: Path) -> Results:
    cells, failures = {}, {}
    rows = database.execute(
        f"SELECT dataset, strategy, trial, error, majority_rate, cpu_seconds, "
        f"{', '.join(ARRAY_TYPES)} FROM cells {_CURRENT} ORDER BY dataset, strategy, trial"
    )
    for dataset, strategy, trial, error, majority_rate, cpu_seconds, *blobs in rows:
        key = Key(dataset, strategy, trial)
        if error is not None:
            failures[key] = error
            continue
        arrays = {
            name: np.frombuffer(blob, dtype)
            for (name, dtype), blob in zip(ARRAY_TYPES.items(), blobs, strict=True)
        }
        cells[key] = Cell(**arrays, majority_rate=majority_rate, cpu_seconds=cpu_seconds)
    planned = database.execute(f"SELECT dataset, strategy, trials FROM planned {_CURRENT}")
    (versions,) = database.execute("SELECT versions FROM runs ORDER BY id DESC").fetchone()
    return Results(
        settings=stored_settings(database, path),
        datasets=stored_datasets(database),
        strategies=dict(database.execute("SELECT * FROM strategies ORDER BY rowid")),
        planned={(dataset, strategy): trials for dataset, strategy, trials in planned},
        cells=cells,
        failures=failures,
        versions=json.loads(versions),
    )
