"""What a benchmark has stored, as plain values."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from explorer.settings import RunSettings, unknown_name

if TYPE_CHECKING:
    import pandas as pd


class Key(NamedTuple):
    """The name of a cell."""

    dataset: str
    strategy: str
    trial: int


@dataclass(frozen=True, eq=False)
class Cell:
    """One run. `start` and `queried` are row numbers in the data set."""

    start: NDArray[np.int64]
    queried: NDArray[np.int64]
    accuracy: NDArray[np.float64]
    balanced_accuracy: NDArray[np.float64]
    majority_rate: float
    cpu_seconds: float


@dataclass(frozen=True)
class Dataset:
    """A set as the file knows it. `kind` is synthetic, catalogue or own."""

    name: str
    kind: str
    digest: str
    rows: int
    features: int
    positives: int
    negative_class: str
    positive_class: str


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
    ) -> "Results":
        """Only these sets, these strategies in this order, and the first so many trials."""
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
            datasets=sets,
            strategies=kept,
            planned=planned,
            cells={key: cell for key, cell in self.cells.items() if is_wanted(key)},
            failures={key: error for key, error in self.failures.items() if is_wanted(key)},
        )

    def frame(self) -> "pd.DataFrame":
        """One row for each finished cell. Curves and queried rows are arrays."""
        import pandas as pd  # slow to import, and workers never need it

        stored = list(Cell.__annotations__)
        return pd.DataFrame(
            [
                (*key, cell.accuracy.mean(), cell.balanced_accuracy.mean(), *vars(cell).values())
                for key, cell in self.cells.items()
            ],
            columns=[*Key._fields, "alc", "balanced_alc", *stored],
        )


def _held(kind: str, wanted: Sequence[str] | None, held: Collection[str]) -> list[str]:
    """The wanted names as the file spells them."""
    if wanted is None:
        return list(held)
    spelling = {name.lower(): name for name in held} | {name: name for name in held}
    for name in wanted:
        if name not in spelling and name.lower() not in spelling:
            raise unknown_name(kind, name, held, f"These results hold {', '.join(held)}.")
    return [spelling.get(name) or spelling[name.lower()] for name in wanted]
