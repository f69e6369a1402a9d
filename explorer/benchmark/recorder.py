"""Writing to a results file. Every change is one transaction, so runs may share a file."""

import json
import platform
import sqlite3
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path

from explorer.benchmark import results_file, schema
from explorer.benchmark.plan import BASELINE, Plan
from explorer.benchmark.results import Cell, Dataset, Key, Results
from explorer.settings import UserError, named, spell
from explorer.trial import entry
from explorer.wording import listed

_LIBRARIES = ("prefmap", "numpy", "scipy", "numba", "scikit-learn")
_KEY = "dataset = ? AND strategy = ? AND trial = ? AND fingerprint = ?"


class Recorder:
    """Creates or extends the file for a plan. A plan that does not fit leaves it untouched.

    Without a path, the results are kept in memory.
    """

    def __init__(self, path: Path | None, plan: Plan) -> None:
        self._path, self._plan = path or Path("the results"), plan
        self.notes: list[str] = []
        with results_file.explained(self._path, "write"):
            self._database = results_file.connect(path)
        try:
            with self._transaction() as database:
                if path is None or path.stat().st_size == 0:
                    self._create(database)
                results_file.check_format(database, self._path)
                schema.migrate(database)
                self._refuse_other_settings(database)
                self._refuse_other_data(database)
                model = entry(BASELINE, plan.settings).fingerprint
                self._register_datasets(database)
                self._register_strategies(database, model)
                self._run = self._register_run(database, model)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._database.close()

    def results(self) -> Results:
        with self._transaction("DEFERRED", "read") as database:
            return results_file.read(database, self._path)

    def finished(self) -> dict[Key, Cell]:
        """The plan's cells that are already stored."""
        plan, results = self._plan, self.results()
        current = [n for n, s in plan.strategies.items() if results.strategies[n] == s.fingerprint]
        return results.narrow(list(plan.datasets), current, plan.trials).cells

    def holds(self, key: Key) -> bool:
        with results_file.explained(self._path, "read"):
            query = f"SELECT 1 FROM cells WHERE {_KEY} AND error IS NULL"
            return bool(self._database.execute(query, self._primary_key(key)).fetchall())

    def store(self, outcomes: Mapping[Key, Cell | str]) -> None:
        """Commit cells, or their errors. An error gives way to a later outcome; a cell does not."""
        with self._transaction() as database:
            for key, outcome in outcomes.items():
                primary_key = self._primary_key(key)
                names = ("dataset", "strategy", "trial", "fingerprint", "run")
                row = dict(zip(names, (*primary_key, self._run), strict=True)) | _columns(outcome)
                database.execute(f"DELETE FROM cells WHERE {_KEY} AND error NOT NULL", primary_key)
                database.execute(
                    f"INSERT OR IGNORE INTO cells ({', '.join(row)}) VALUES (:{', :'.join(row)})",
                    row,
                )

    def set_aside(self, datasets: Collection[str], strategies: Collection[str]) -> None:
        """Move all cells of these sets and strategies to where they no longer count."""
        with self._transaction() as database:
            for name in datasets:
                _set_aside(database, "dataset = ?", [name])
            for name in strategies:
                code = self._plan.strategies[name].fingerprint
                _set_aside(database, "strategy = ? AND fingerprint = ?", [name, code])

    def _primary_key(self, key: Key) -> tuple[str, str, int, str]:
        return (*key, self._plan.strategies[key.strategy].fingerprint)

    @contextmanager
    def _transaction(
        self, lock: str = "IMMEDIATE", action: str = "write"
    ) -> Iterator[sqlite3.Connection]:
        with results_file.explained(self._path, action), self._database as database:
            database.execute(f"BEGIN {lock}")
            yield database

    def _create(self, database: sqlite3.Connection) -> None:
        schema.migrate(database)
        settings = spell(self._plan.settings).items()
        database.executemany("INSERT INTO settings VALUES (?, ?)", settings)

    def _refuse_other_settings(self, database: sqlite3.Connection) -> None:
        old = spell(results_file.stored_settings(database, self._path))
        new = spell(self._plan.settings)
        differences = [
            f"{named(name, old.get(name, 'unset'))} (now {new.get(name, 'unset')})"
            for name in old | new
            if old.get(name) != new.get(name)
        ]
        if differences:
            raise UserError(
                f"{self._path} was run with {', '.join(differences)}. "
                f"Use the same settings, or another {named('out')}."
            )

    def _refuse_other_data(self, database: sqlite3.Connection) -> None:
        for name, old in results_file.stored_datasets(database).items():
            new = self._plan.datasets.get(name, old)
            if (new.kind, new.digest) != (old.kind, old.digest):
                before, now = _outline(old), _outline(new)
                change = "its values differ" if before == now else f"it had {before}; now {now}"
                raise UserError(
                    f"The data of {name} has changed since {self._path} was run: {change}. "
                    f"Use the same data, read in the same way, or another {named('out')}."
                )

    def _register_datasets(self, database: sqlite3.Connection) -> None:
        for one in self._plan.datasets.values():
            classes, roles = json.dumps(one.classes), one.roles and json.dumps(one.roles.to_json())
            database.execute(
                "INSERT INTO datasets VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (name) "
                "DO UPDATE SET classes = excluded.classes, roles = excluded.roles",
                (one.name, one.kind, one.digest, one.rows, one.features, classes, roles),
            )

    def _register_strategies(self, database: sqlite3.Connection, model: str) -> None:
        plan = self._plan
        # Strategies outside this plan would otherwise stay in the report with another model.
        latest = database.execute("SELECT model FROM runs ORDER BY id DESC").fetchone()
        if latest and latest[0] != model:
            self.notes.append(f"The model {plan.settings.model} has changed, so all runs afresh.")
            _set_aside(database, "TRUE", [])
            database.execute("DELETE FROM strategies")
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
            ((*pair, plan.strategies[pair[1]].fingerprint, plan.trials) for pair in plan.pairs()),
        )

    def _register_run(self, database: sqlite3.Connection, model: str) -> int | None:
        versions = {name: version(name) for name in _LIBRARIES}
        earlier = "SELECT versions FROM runs WHERE id IN (SELECT run FROM cells)"
        used = {json.loads(text)["prefmap"] for (text,) in database.execute(earlier)}
        if others := sorted(used - {versions["prefmap"]}):
            self.notes.append(
                f"The cells that prefmap {listed(others)} computed are kept. "
                f"To compute them again, give another {named('out')}."
            )
        versions["python"] = platform.python_version()
        query = "INSERT INTO runs (started, versions, model) VALUES (datetime('now'), ?, ?)"
        return database.execute(query, [json.dumps(versions), model]).lastrowid


def _set_aside(database: sqlite3.Connection, place: str, values: list[str]) -> None:
    database.execute(f"INSERT INTO outdated SELECT * FROM cells WHERE {place}", values)
    database.execute(f"DELETE FROM cells WHERE {place}", values)


def _columns(outcome: Cell | str) -> dict[str, object]:
    if isinstance(outcome, str):
        return {"error": outcome}
    arrays = {
        name: array.astype(dtype).tobytes()
        for name, dtype in schema.ARRAY_TYPES.items()
        if (array := getattr(outcome, name)) is not None
    }
    return arrays | {
        "majority_rate": outcome.majority_rate,
        "cpu_seconds": outcome.cpu_seconds,
        "reference": json.dumps(outcome.reference) if outcome.reference else None,
    }


def _outline(dataset: Dataset) -> str:
    sizes = listed((f"{rows:,} of class {name!r}" for name, rows in dataset.classes.items()), 4)
    return f"{dataset.rows:,} rows × {dataset.features:,} features, {sizes}"
