"""What a benchmark has stored, as plain values."""

import hashlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from explorer.data import Roles, Table
from explorer.settings import Reading, RunSettings, UserError, named, unknown_name

if TYPE_CHECKING:
    import pandas as pd

# For each measure, the name of its curve in a cell and in a results file.
CURVES = {"accuracy": "accuracy", "balanced": "balanced_accuracy", "f1": "f1", "auc": "auc"}


class Key(NamedTuple):
    """The name of a cell."""

    dataset: str
    strategy: str
    trial: int


@dataclass(frozen=True, eq=False)
class Cell:
    """One run. `start` and `queried` are row numbers in the data set.

    Each curve has a value for each of `counts`, the queries made by then. `reference` has each
    measure with all the pool's labels, in the cells of a baseline. A cell from version 0.1.0 lacks
    that, `f1` and `auc`.
    """

    start: NDArray[np.int64]
    queried: NDArray[np.int64]
    counts: NDArray[np.int64]
    accuracy: NDArray[np.float64]
    balanced_accuracy: NDArray[np.float64]
    majority_rate: float
    cpu_seconds: float
    f1: NDArray[np.float64] | None = None
    auc: NDArray[np.float64] | None = None
    reference: dict[str, float] = field(default_factory=dict)
    version: str = ""

    def curve(self, measure: str) -> Any:
        """None if the cell lacks this measure."""
        return getattr(self, CURVES[measure])

    def within(self, budget: int) -> "Cell":
        """The whole rounds among the first so many queries."""
        counts = self.counts[self.counts <= budget]
        if len(counts) == len(self.counts):
            return self
        if len(counts) < 2:
            raise UserError(
                f"{named('budget', budget)} is less than one round of {self.counts[1]} queries."
            )
        curves: dict[str, Any] = {
            CURVES[m]: c[: len(counts)] for m in CURVES if (c := self.curve(m)) is not None
        }
        seconds = self.cpu_seconds * int(counts[-1]) / len(self.queried)
        queried = self.queried[: counts[-1]]
        return replace(self, queried=queried, counts=counts, cpu_seconds=seconds, **curves)


@dataclass(frozen=True)
class Dataset:
    """A set as the file knows it. `kind` is synthetic, catalogue or own.

    `classes` has the rows of each class. `roles` says how a user's table was read.
    """

    name: str
    kind: str
    digest: str
    rows: int
    features: int
    classes: dict[str, int]
    roles: Roles | None = None

    @property
    def label(self) -> str:
        """The label column, if that is known."""
        return self.roles.label if self.roles else ""

    @property
    def reading(self) -> Reading:
        """What reads the table in the same way again."""
        return self.roles.reading if self.roles else Reading()

    def matches(self, table: Table) -> bool:
        return self.digest == table_digest(table)


def table_digest(table: Table) -> str:
    """Cells name the rows that they queried, so a user's file in another order is other data."""
    if not table.own or table.rows is None:
        return table.digest
    return hashlib.sha256(table.digest.encode() + table.rows.astype("<i8").tobytes()).hexdigest()


@dataclass(frozen=True, eq=False)
class Results:
    """The cells of a results file.

    `strategies` maps each name to the hash of its plug-in, or to "". `planned` holds the trials
    asked for each set and strategy, and `failures` the error of each cell that failed.
    """

    settings: RunSettings
    datasets: dict[str, Dataset]
    strategies: dict[str, str]
    planned: dict[tuple[str, str], int]
    cells: dict[Key, Cell]
    failures: dict[Key, str]
    versions: dict[str, str]

    def narrow(
        self,
        datasets: Sequence[str] | None = None,
        strategies: Sequence[str] | None = None,
        trials: int | None = None,
        budget: int | None = None,
    ) -> "Results":
        """Only these sets and strategies, in this order, and the first trials and queries."""
        if budget is not None and budget > self.settings.budget:
            raise UserError(
                f"These runs end after {self.settings.budget:,} queries, "
                f"so {named('budget', budget)} cannot be judged."
            )
        budget = budget or self.settings.budget
        sets = {name: self.datasets[name] for name in _held("data set", datasets, self.datasets)}
        kept = {
            name: self.strategies[name] for name in _held("strategy", strategies, self.strategies)
        }
        planned = {
            (dataset, strategy): min(count, trials or count)
            for (dataset, strategy), count in self.planned.items()
            if dataset in sets and strategy in kept
        }

        def is_wanted(key: Key) -> bool:
            return key.trial < planned.get((key.dataset, key.strategy), 0)

        return replace(
            self,
            settings=replace(self.settings, budget=budget),
            datasets=sets,
            strategies=kept,
            planned=planned,
            cells={key: cell.within(budget) for key, cell in self.cells.items() if is_wanted(key)},
            failures={key: error for key, error in self.failures.items() if is_wanted(key)},
        )

    def frame(self) -> "pd.DataFrame":
        """One row for each finished cell. Curves and queried rows are arrays."""
        import pandas as pd  # slow to import, and workers never need it

        stored = ["start", "queried", "accuracy", "balanced_accuracy", "majority_rate"]
        stored += ["cpu_seconds", "counts", "f1", "auc"]
        rows = [
            (*key, c.accuracy.mean(), c.balanced_accuracy.mean(), *map(vars(c).get, stored))
            for key, c in self.cells.items()
        ]
        return pd.DataFrame(rows, columns=[*Key._fields, "alc", "balanced_alc", *stored])


def _held(kind: str, wanted: Sequence[str] | None, held: Collection[str]) -> list[str]:
    return list(held) if wanted is None else [as_held(kind, name, held) for name in wanted]


def as_held(kind: str, name: str, held: Collection[str]) -> str:
    """A name as the results spell it."""
    spelling = {known.lower(): known for known in held} | {known: known for known in held}
    if name not in spelling and name.lower() not in spelling:
        raise unknown_name(kind, name, held, f"These results hold {', '.join(held)}.")
    return spelling.get(name) or spelling[name.lower()]
