"""Many runs of each strategy on the same trials, spread over every core."""

import time
from collections import deque
from collections.abc import Generator, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from functools import cache
from statistics import fmean

import numpy as np
from joblib import cpu_count
from numpy.typing import NDArray

import strategies
from explorer.data import Generated, Source, Table
from explorer.maps.grid import Floats
from explorer.settings import RunSettings, UserError
from explorer.trial import make_trial, project, run_strategy
from explorer.workers import WorkerDied, Workers

# A batch is short, so that results arrive steadily and a cancelled job frees its cores soon.
BATCH_SECONDS = 0.25
# Work that takes less than this is not worth starting processes for.
WORKER_START_SECONDS = 2.0
GRID_SAMPLE, OUTLINE_SAMPLE = 4000, 40_000


@dataclass(frozen=True, eq=False)
class Repetitions:
    """The runs finished so far: `done` of `wanted`, the same trials for every strategy.

    `queries[name]` has shape (done, rounds, 2) and holds the places asked; `accuracy[name]` has
    shape (done, rounds + 1). A strategy that failed is in `failures`, with its message, instead.
    `points` are a fixed sample of the data, for the grid and the bandwidth, and `classes` a larger
    one by label, for the outline.
    """

    done: int
    wanted: int
    queries: dict[str, Floats]
    accuracy: dict[str, Floats]
    failures: dict[str, str]
    points: Floats
    classes: dict[int, Floats]
    axis_names: tuple[str, str]
    majority_rate: float


@dataclass
class _Batch:
    queries: dict[str, list[Floats]] = field(default_factory=dict)
    accuracy: dict[str, list[Floats]] = field(default_factory=dict)
    failures: dict[str, str] = field(default_factory=dict)
    majority_rates: list[float] = field(default_factory=list)
    count: int = 0
    seconds: float = 0.0

    def extend(self, other: "_Batch") -> None:
        for name in other.queries:
            self.queries.setdefault(name, []).extend(other.queries[name])
            self.accuracy.setdefault(name, []).extend(other.accuracy[name])
        self.failures = other.failures | self.failures
        self.majority_rates += other.majority_rates
        self.count += other.count


def default_repetitions(source: Source) -> int:
    return 1000 if isinstance(source, Generated) else 100


def repeat(
    source: Source,
    settings: RunSettings,
    names: Sequence[str],
    count: int | None = None,
    *,
    jobs: int | None = None,
) -> Generator[Repetitions, None, None]:
    """Yield ever more complete results; the last is whole. Closing the generator stops the work.

    Repetition r is trial r, whatever the number of jobs.
    """
    settings = settings.unedited()
    count = count or default_repetitions(source)
    chosen = [strategies.get(name) for name in names]
    first = make_trial(source, settings)
    points, _ = _sample(source, settings, GRID_SAMPLE)
    many, labels = _sample(source, settings, OUTLINE_SAMPLE)
    classes = {label: many[labels == label] for label in (1, -1)}

    total = _Batch()
    for batch in _batches(source, settings, chosen, count, jobs or cpu_count()):
        total.extend(batch)
        alive = [name for name in total.queries if name not in total.failures]
        yield Repetitions(
            done=total.count if alive else count,
            wanted=count,
            queries={name: np.array(total.queries[name]) for name in alive},
            accuracy={name: np.array(total.accuracy[name]) for name in alive},
            failures=total.failures,
            points=points,
            classes=classes,
            axis_names=first.axis_names,
            majority_rate=fmean(total.majority_rates),
        )
        if not alive:
            return


def _sample(source: Source, settings: RunSettings, size: int) -> tuple[Floats, NDArray[np.int64]]:
    if isinstance(source, Table):
        return project(source).points, source.y
    trial = make_trial(source, replace(settings, size=size, features="linear"))
    return trial.points, trial.y


def _batches(
    source: Source, settings: RunSettings, chosen: list[strategies.Strategy], count: int, jobs: int
) -> Generator[_Batch, None, None]:
    """Batches in order. The first are made here, which gives a picture at once and the pace."""
    pending: deque[Future[_Batch]] = deque()
    started, size, seconds_each = 0, 1, 0.0
    try:
        while started < count or pending:
            worthwhile = started > 1 and (count - started) * seconds_each > WORKER_START_SECONDS
            shared = jobs > 1 and (worthwhile or bool(pending))
            while shared and started < count and len(pending) <= jobs:
                numbers = range(started, min(started + size, count))
                pending.append(_workers(jobs).submit(_run, source, settings, chosen, numbers))
                started = numbers.stop
            if pending:
                batch = pending.popleft().result()
            else:
                batch = _run(source, settings, chosen, range(started, min(started + size, count)))
                started += batch.count
            seconds_each = batch.seconds / batch.count
            size = max(1, min(4 * size, int(BATCH_SECONDS / seconds_each)))
            yield batch
    except WorkerDied:
        raise UserError("A worker process died, perhaps for lack of memory. Try again.") from None
    finally:
        for future in pending:
            future.cancel()


@cache
def _workers(jobs: int) -> Workers:
    # Processes, because a step on a small pool is too short for threads to share the interpreter.
    return Workers(jobs)


def _run(
    source: Source, settings: RunSettings, chosen: list[strategies.Strategy], numbers: range
) -> _Batch:
    batch, began = _Batch(count=len(numbers)), time.perf_counter()
    for number in numbers:
        trial = make_trial(source, settings, number)
        points = trial.points
        batch.majority_rates.append(trial.majority_rate)
        for strategy in chosen:
            try:
                with strategies.threads(1):
                    trace = run_strategy(trial, strategy)
            except strategies.StrategyError as error:
                batch.failures.setdefault(strategy.name, str(error))
            else:
                batch.queries.setdefault(strategy.name, []).append(points[trace.queried])
                batch.accuracy.setdefault(strategy.name, []).append(trace.accuracy)
    batch.seconds = time.perf_counter() - began
    return batch
