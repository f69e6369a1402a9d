"""From cells to the figures of a report. Tables, print and the app all draw from these."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from explorer.benchmark import statistics
from explorer.benchmark.coverage import comparable
from explorer.benchmark.results import Cell, Dataset, Key, Results
from explorer.benchmark.statistics import Difference, Floats, Ranking
from explorer.settings import RunSettings

BASELINE = "random"
# The 2016 paper's proposals, each with the method that it changes.
ORIGINALS = {"ueer": "eer", "umli": "mli"}


@dataclass(frozen=True, eq=False)
class Curve:
    """Mean accuracy after 0, 1, 2, … queries, with its 95% band (of no width for one trial)."""

    mean: Floats
    low: Floats
    high: Floats


class Record(NamedTuple):
    """Sets won, tied and lost by the paired t-test. A set with one trial counts in none."""

    wins: int
    ties: int
    losses: int

    def __str__(self) -> str:
        return "/".join(map(str, self))


@dataclass(frozen=True, eq=False)
class SetSummary:
    """One set, on the trials that every strategy has finished. Dicts are keyed by strategy."""

    dataset: Dataset
    trials: int
    majority_rate: float
    trial_alc: dict[str, Floats]
    curves: dict[str, Curve]
    seconds_per_query: dict[str, float]

    @property
    def name(self) -> str:
        return self.dataset.name

    @cached_property
    def alc(self) -> dict[str, float]:
        return {name: float(values.mean()) for name, values in self.trial_alc.items()}

    @cached_property
    def best(self) -> frozenset[str]:
        """The best strategy and those tied with it. Empty if there is nothing to test."""
        if self.trials < 2 or len(self.alc) < 2:
            return frozenset()
        top = max(self.alc, key=self.alc.__getitem__)
        return frozenset(name for name in self.alc if self.difference(name, top).outcome == "tie")

    @property
    def identical(self) -> bool:
        """Whether all strategies have the same ALC in every trial."""
        spread = np.ptp(list(self.trial_alc.values()), axis=0)
        return bool(spread.max() < statistics.ROUNDING)

    @cached_property
    def queries_needed(self) -> dict[str, int | None]:
        """Queries until the mean curve stays at random's final level; None is "not reached".

        Empty without random.
        """
        if BASELINE not in self.curves:
            return {}
        level = self.curves[BASELINE].mean[-1]
        return {name: statistics.first_lasting(c.mean, level) for name, c in self.curves.items()}

    def labels_saved(self, strategy: str) -> int | None:
        """How many fewer queries than random it needs; negative if more, None if not reached."""
        needed, baseline = self.queries_needed.get(strategy), self.queries_needed.get(BASELINE)
        return None if needed is None or baseline is None else baseline - needed

    def difference(self, strategy: str, against: str = BASELINE) -> Difference:
        return statistics.paired_difference(self.trial_alc[strategy], self.trial_alc[against])


@dataclass(frozen=True, eq=False)
class Summary:
    """Every set that can be compared, sorted by random's ALC. `sets` is empty if none can.

    `notes` are sentences on what is unfinished, failed or left out: show them with the figures.
    """

    settings: RunSettings
    measure: str
    strategies: tuple[str, ...]
    sets: tuple[SetSummary, ...]
    notes: tuple[str, ...]
    versions: dict[str, str]

    @cached_property
    def mean_alc(self) -> dict[str, float]:
        return self._mean([one.alc for one in self.sets])

    @cached_property
    def seconds_per_query(self) -> dict[str, float]:
        return self._mean([one.seconds_per_query for one in self.sets])

    @cached_property
    def ranking(self) -> Ranking:
        if not self.sets:
            return Ranking({}, untested="There are no results to rank yet.")
        scores = np.array([list(one.alc.values()) for one in self.sets])
        return statistics.rank(self.strategies, scores)

    def record(self, strategy: str, against: str = BASELINE) -> Record:
        outcomes = Counter(one.difference(strategy, against).outcome for one in self.sets)
        return Record(outcomes["win"], outcomes["tie"], outcomes["loss"])

    def _mean(self, rows: Sequence[dict[str, float]]) -> dict[str, float]:
        return {name: float(np.mean([row[name] for row in rows])) for name in self.strategies}


def summarise(results: Results, *, balanced: bool = False) -> Summary:
    """Compare the strategies by accuracy, or by balanced accuracy."""
    strategies, trials, notes = comparable(results)
    sets = [
        _summarise_set(
            results.datasets[name],
            {s: [results.cells[Key(name, s, trial)] for trial in numbers] for s in strategies},
            balanced,
        )
        for name, numbers in trials.items()
    ]
    sets.sort(key=lambda one: (one.alc.get(BASELINE, np.mean([*one.alc.values()])), one.name))
    measure = "balanced accuracy" if balanced else "accuracy"
    compared = strategies if sets else ()
    return Summary(results.settings, measure, compared, tuple(sets), notes, results.versions)


def _summarise_set(dataset: Dataset, cells: dict[str, list[Cell]], balanced: bool) -> SetSummary:
    trial_alc, curves, seconds = {}, {}, {}
    for name, runs in cells.items():
        scores = np.array([run.balanced_accuracy if balanced else run.accuracy for run in runs])
        mean, margin = scores.mean(axis=0), statistics.margin(scores)
        trial_alc[name] = scores.mean(axis=1)
        curves[name] = Curve(mean, np.maximum(mean - margin, 0), np.minimum(mean + margin, 1))
        queries = sum(len(run.queried) for run in runs)
        seconds[name] = sum(run.cpu_seconds for run in runs) / max(queries, 1)
    majority_rate = 0.5 if balanced else float(np.mean([run.majority_rate for run in runs]))
    return SetSummary(dataset, len(runs), majority_rate, trial_alc, curves, seconds)
