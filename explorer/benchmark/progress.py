"""How far a run has come, and how long the rest will take."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from statistics import fmean
from time import monotonic

from explorer.benchmark.plan import Plan
from explorer.benchmark.results import Cell, Key
from explorer.progress import duration, with_time_left
from explorer.settings import named
from explorer.trial.forecast import LONG_SECONDS, Forecast

FEW_TRIALS = 5


@dataclass(frozen=True)
class Progress:
    """`done` counts the stored cells, `resumed` of which were there at the start.

    `seconds_left` is None until it can be estimated. `notes` are all that the run has had to say so
    far: new ones are added at the end.
    """

    done: int
    failed: int
    total: int
    resumed: int
    workers: int
    seconds: float
    seconds_left: float | None
    notes: tuple[str, ...]

    def __str__(self) -> str:
        line = f"{self.done:,} of {self.total:,} cells done"
        if self.failed:
            line += f", {self.failed:,} failed"
        if not self.workers:
            return f"{line}, waiting for a worker to join the scheduler"
        return with_time_left(f"{line} in {duration(self.seconds)}", self.seconds_left)


class Tally:
    """Cells differ in cost a thousandfold, so the estimate weighs each by those like it."""

    def __init__(self, plan: Plan) -> None:
        self.notes: list[str] = []
        self.forecast = Forecast({})
        self.plan, self._began = plan, monotonic()
        self._left = Counter(dict.fromkeys(plan.pairs(), plan.trials))
        self._total, self._failed, self._resumed = self._left.total(), 0, 0
        self._earlier: dict[tuple[str, str], float] = {}
        self._measured: dict[tuple[str, str], list[float]] = defaultdict(list)
        self._running: dict[Key, float] = {}
        self._first_result = float("inf")
        self._warned = False

    def resume(self, stored: Mapping[Key, Cell]) -> None:
        self._resumed = len(stored)
        self._earlier = {key[:2]: cell.cpu_seconds for key, cell in stored.items()}
        for key in stored:
            self.skip(key)
        if stored:
            self.notes.append(f"{len(stored):,} of {self._total:,} cells are already there.")

    def skip(self, key: Key) -> None:
        self._left[key[:2]] -= 1

    def begin(self, key: Key) -> None:
        self._running[key] = monotonic()

    def end(self, key: Key, outcome: Cell | str) -> None:
        self.skip(key)
        now, began = monotonic(), self._running.pop(key)
        self._first_result = min(self._first_result, now)
        self._failed += isinstance(outcome, str)
        if began >= self._first_result:
            self._measured[key[:2]].append(now - began)
        else:  # it may have waited for its worker to start
            self._measured[key[:2]].append(0.0 if isinstance(outcome, str) else outcome.cpu_seconds)

    def progress(self, workers: int) -> Progress:
        left = self._seconds_left(max(workers, 1))
        if left and left > LONG_SECONDS and not self._warned:
            self._warned = True
            self.notes.append(self._notice(left))
        return Progress(
            done=self._total - self._left.total() - self._failed,
            failed=self._failed,
            total=self._total,
            resumed=self._resumed,
            workers=workers,
            seconds=monotonic() - self._began,
            seconds_left=left,
            notes=tuple(self.notes),
        )

    def _seconds_left(self, workers: int) -> float | None:
        if not self._left.total():
            return 0.0
        if not (self._measured or self._running) or not (costs := self._costs()):
            return None
        spent = [min(monotonic() - began, costs[key[:2]]) for key, began in self._running.items()]
        work = sum(count * costs[pair] for pair, count in self._left.items()) - sum(spent)
        return work / min(workers, self._left.total())

    def _costs(self) -> dict[tuple[str, str], float]:
        """Each pair's seconds for a cell, by the best evidence that there is."""
        timed = self.forecast.run_seconds(self.plan.settings.candidates)
        known = timed | self._earlier | {pair: fmean(s) for pair, s in self._measured.items()}
        if not known:
            return {}
        by_strategy = defaultdict(list)
        for pair in known.keys() - timed.keys():
            by_strategy[pair[1]].append(known[pair])
        typical = {strategy: fmean(costs) for strategy, costs in by_strategy.items()}
        overall = fmean(typical.values() or [0])
        return {pair: known.get(pair, typical.get(pair[1], overall)) for pair in self._left}

    def _notice(self, seconds: float) -> str:
        costs, fewer = self._costs(), min(FEW_TRIALS, self.plan.trials // 2)
        beyond = self.plan.trials - fewer
        work = sum(costs[pair] * count for pair, count in self._left.items())
        kept = sum(costs[pair] * max(count - beyond, 0) for pair, count in self._left.items())
        cure = named("trials", fewer) if fewer > 1 else ""
        return self.forecast.notice(seconds, self.plan.settings.candidates, cure, kept / work)
