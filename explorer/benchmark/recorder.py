"""Writing to a results file. Every change is one transaction, so runs may share a file."""

import json
import platform
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import astuple
from importlib.metadata import version
from itertools import product
from pathlib import Path

from explorer.benchmark import results_file
from explorer.benchmark.plan import Plan
from explorer.benchmark.results import Cell, Dataset, Key
from explorer.settings import OPTIONS, UserError, spell
from explorer.wording import listed

_LIBRARIES = ("prefmap", "numpy", "scipy", "numba", "scikit-learn")
_FIELDS = ("error", "majority_rate", "cpu_seconds", *results_file.ARRAY_TYPES)
_KEY = "dataset = ? AND strategy = ? AND trial = ? AND fingerprint = ?"


class Recorder:
    """Creates or extends the file for a plan. A plan that does not fit leaves it untouched."""

    def __init__(self, path: Path, plan: Plan) -> None:
        self._path, self._plan = path, plan
        self.notes: list[str] = []
        with results_file.explained(path, "write"):
            self._database = results_file.connect(path, "rwc")
        try:
            with self._transaction() as database:
                if path.stat().st_size == 0:
                    self._create(database)
                results_file.check_format(database, path)
                self._refuse_other_settings(database)
                self._refuse_other_data(database)
                self._run = self._register(database)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._database.close()

    def finished(self) -> dict[Key, float]:
        """The CPU seconds of each of the plan's cells that is already stored."""
        plan = self._plan
        with results_file.explained(self._path, "read"):
            rows = self._database.execute(
                "SELECT dataset, strategy, trial, fingerprint, cpu_seconds FROM cells "
                "WHERE error IS NULL AND trial < ?",
                [plan.trials],
            ).fetchall()
        current = {(name, strategy.fingerprint) for name, strategy in plan.strategies.items()}
        return {
            Key(dataset, strategy, trial): seconds
            for dataset, strategy, trial, fingerprint, seconds in rows
            if dataset in plan.datasets and (strategy, fingerprint) in current
        }

    def holds(self, key: Key) -> bool:
        with results_file.explained(self._path, "read"):
            query = f"SELECT 1 FROM cells WHERE {_KEY} AND error IS NULL"
            return bool(self._database.execute(query, self._primary_key(key)).fetchall())

    def store(self, outcomes: Mapping[Key, Cell | str]) -> None:
        """Commit cells, or their errors. An error gives way to a later outcome; a cell does not."""
        with self._transaction() as database:
            for key, outcome in outcomes.items():
                primary_key = self._primary_key(key)
                row = (*primary_key, self._run, *map(_columns(outcome).get, _FIELDS))
                database.execute(f"DELETE FROM cells WHERE {_KEY} AND error NOT NULL", primary_key)
                database.execute(f"INSERT OR IGNORE INTO cells VALUES {_places(row)}", row)

    def _primary_key(self, key: Key) -> tuple[str, str, int, str]:
        return (*key, self._plan.strategies[key.strategy].fingerprint)

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        with results_file.explained(self._path, "write"), self._database as database:
            database.execute("BEGIN IMMEDIATE")
            yield database

    def _create(self, database: sqlite3.Connection) -> None:
        for statement in results_file.SCHEMA.split(";"):  # executescript would commit first
            database.execute(statement)
        settings = spell(self._plan.settings).items()
        database.executemany("INSERT INTO settings VALUES (?, ?)", settings)

    def _refuse_other_settings(self, database: sqlite3.Connection) -> None:
        old = spell(results_file.stored_settings(database, self._path))
        new = spell(self._plan.settings)
        differences = [
            f"{option.flag} {old.get(name, 'unset')} (now {new.get(name, 'unset')})"
            for name, option in OPTIONS.items()
            if old.get(name) != new.get(name)
        ]
        if differences:
            raise UserError(
                f"{self._path} was run with {', '.join(differences)}. "
                "Use the same settings, or another --out."
            )

    def _refuse_other_data(self, database: sqlite3.Connection) -> None:
        for name, old in results_file.stored_datasets(database).items():
            new = self._plan.datasets.get(name, old)
            if (new.kind, new.digest) != (old.kind, old.digest):
                before, now = _outline(old), _outline(new)
                change = "its values differ" if before == now else f"it had {before}; now {now}"
                raise UserError(
                    f"The data of {name} has changed since {self._path} was run: {change}. "
                    "Use the same data, --label and --positive, or another --out."
                )

    def _register(self, database: sqlite3.Connection) -> int | None:
        plan = self._plan
        for row in map(astuple, plan.datasets.values()):
            database.execute(f"INSERT OR IGNORE INTO datasets VALUES {_places(row)}", row)
        known = dict(database.execute("SELECT name, fingerprint FROM strategies"))
        for name, strategy in plan.strategies.items():
            if known.get(name, strategy.fingerprint) != strategy.fingerprint:
                self.notes.append(
                    f"The code of {name} has changed, so its earlier cells do not count."
                )
            database.execute(
                "INSERT INTO strategies VALUES (?, ?) "
                "ON CONFLICT (name) DO UPDATE SET fingerprint = excluded.fingerprint",
                (name, strategy.fingerprint),
            )
        database.executemany(
            "INSERT INTO planned VALUES (?, ?, ?, ?) ON CONFLICT (dataset, strategy, fingerprint) "
            "DO UPDATE SET trials = max(trials, excluded.trials)",
            (
                (dataset, name, strategy.fingerprint, plan.trials)
                for dataset, (name, strategy) in product(plan.datasets, plan.strategies.items())
            ),
        )
        versions = {name: version(name) for name in _LIBRARIES}
        earlier = "SELECT versions FROM runs WHERE id IN (SELECT run FROM cells)"
        used = {json.loads(text)["prefmap"] for (text,) in database.execute(earlier)}
        if others := sorted(used - {versions["prefmap"]}):
            self.notes.append(
                f"The cells that prefmap {listed(others)} computed are kept. "
                "To compute them again, give another --out."
            )
        versions["python"] = platform.python_version()
        query = "INSERT INTO runs (started, versions) VALUES (datetime('now'), ?)"
        return database.execute(query, [json.dumps(versions)]).lastrowid


def _columns(outcome: Cell | str) -> dict[str, object]:
    if isinstance(outcome, str):
        return {"error": outcome}
    arrays = results_file.ARRAY_TYPES.items()
    return vars(outcome) | {
        name: getattr(outcome, name).astype(dtype).tobytes() for name, dtype in arrays
    }


def _places(row: tuple[object, ...]) -> str:
    return f"({', '.join('?' * len(row))})"


def _outline(dataset: Dataset) -> str:
    return (
        f"{dataset.rows:,} rows × {dataset.features:,} features, "
        f"{dataset.positives:,} of class {dataset.positive_class!r}"
    )
