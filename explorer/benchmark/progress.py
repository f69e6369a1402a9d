"""How far a run has come, and how long the rest will take."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product
from statistics import fmean
from time import monotonic

from explorer.benchmark.plan import Plan
from explorer.benchmark.results import Key


@dataclass(frozen=True)
class Progress:
    """`done` counts the stored cells, `resumed` of which were there at the start.

    `seconds_left` is None until it can be estimated. `notes` are about the cells already stored.
    """

    done: int
    failed: int
    total: int
    resumed: int
    workers: int
    seconds: float
    seconds_left: float | None
    notes: tuple[str, ...]


class Tally:
    """Cells differ in cost a thousandfold, so the estimate weighs each by those like it."""

    def __init__(self, plan: Plan, stored: Mapping[Key, float], notes: list[str]) -> None:
        self._left = Counter(dict.fromkeys(product(plan.datasets, plan.strategies), plan.trials))
        self._total = self._left.total()
        self._costs: dict[tuple[str, str], list[float]] = defaultdict(list)
        self._failed, self._resumed, self._notes = 0, len(stored), tuple(notes)
        self._began = monotonic()
        self._first_result: float | None = None
        self._cpu_since_first = 0.0
        for key, seconds in stored.items():
            self.skip(key)
            self._costs[key.dataset, key.strategy].append(seconds)

    def skip(self, key: Key) -> None:
        self._left[key.dataset, key.strategy] -= 1

    def add(self, key: Key, cpu_seconds: float | None) -> None:
        """Count a cell that was run; one without a time has failed."""
        self.skip(key)
        self._failed += cpu_seconds is None
        self._costs[key.dataset, key.strategy].append(cpu_seconds or 0.0)
        # The clock starts at the first result, so that the workers' start does not set the pace.
        if self._first_result is None:
            self._first_result = monotonic()
        else:
            self._cpu_since_first += cpu_seconds or 0.0

    def progress(self, workers: int) -> Progress:
        return Progress(
            done=self._total - self._left.total() - self._failed,
            failed=self._failed,
            total=self._total,
            resumed=self._resumed,
            workers=workers,
            seconds=monotonic() - self._began,
            seconds_left=self._seconds_left(),
            notes=self._notes,
        )

    def _seconds_left(self) -> float | None:
        if not self._left.total():
            return 0.0
        if self._first_result is None or not self._cpu_since_first:
            return None
        known = {pair: fmean(costs) for pair, costs in self._costs.items()}
        by_strategy = defaultdict(list)
        for (_, strategy), cost in known.items():
            by_strategy[strategy].append(cost)
        typical = {strategy: fmean(costs) for strategy, costs in by_strategy.items()}
        overall = fmean(typical.values())
        cpu_left = sum(
            count * known.get(pair, typical.get(pair[1], overall))
            for pair, count in self._left.items()
        )
        return cpu_left * (monotonic() - self._first_result) / self._cpu_since_first
