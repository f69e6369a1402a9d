"""What a local or a dask worker does with one cell: run it, replay part of it, or time it."""

import pickle
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from importlib.metadata import version
from itertools import islice
from typing import Any

import cloudpickle
from threadpoolctl import threadpool_limits

import strategies
from explorer.benchmark.plan import BASELINE
from explorer.benchmark.results import CURVES, Cell
from explorer.data import Source
from explorer.settings import RunSettings, UserError
from explorer.trial import Trial, make_trial, reference_levels, steps, trace_of

LONGEST_ERROR = 500
# A round that takes longer than this is not timed again, nor with more candidates.
SLOW_ROUND_SECONDS = 0.25


@dataclass(frozen=True)
class Job:
    """The strategy travels pickled, so that a scheduler passes it on unopened."""

    version: str
    settings: RunSettings
    trial: int
    strategy: bytes


@dataclass(frozen=True)
class Timing:
    """The seconds that a round in the middle of a run takes, by the number of its candidates."""

    pool: int
    rounds: int
    round_seconds: dict[int, float]

    def cell_seconds(self, candidates: int | None) -> float:
        """On the line through the two nearest timings."""
        wanted = min(candidates or self.pool, self.pool)
        timed = list(self.round_seconds.items())
        reach = max(2, 1 + sum(count < wanted for count, _ in timed))
        nearest = timed[:reach][-2:]
        (few, quick), (many, slow) = nearest[0] if len(nearest) > 1 else (0, 0.0), nearest[-1]
        slope = max(slow - quick, 0) / (many - few)
        return self.rounds * max(slow + slope * (wanted - many), quick)


def pack(strategy: strategies.Strategy) -> bytes:
    """The strategy for a job. One that cannot travel fails in its own cells, and stops no other."""
    try:
        return cloudpickle.dumps(strategy)
    except Exception as error:
        return pickle.dumps(
            f"Strategy {strategy.name!r} cannot be sent to a worker: {error}. "
            "Create such objects inside its function."
        )


def perform(source: Source, job: Job, work: Callable[..., Any], *arguments: Any) -> Any:
    """What `work(trial, strategy, *arguments)` gives on one thread, or its error as text."""
    _prepare(job.version)
    try:
        if isinstance(strategy := pickle.loads(job.strategy), str):
            raise strategies.PluginError(strategy)
        with strategies.threads(1):
            return work(_latest_trial(source, job.settings, job.trial), strategy, *arguments)
    except (Exception, SystemExit) as error:
        explained = isinstance(error, strategies.StrategyError | UserError)
        message = str(error) if explained else f"{type(error).__name__}: {error}"
        return " ".join(message.split())[:LONGEST_ERROR].encode(errors="replace").decode()
    finally:
        sys.stdout.flush()


def run_cell(trial: Trial, strategy: strategies.Strategy, rounds: int | None = None) -> Cell:
    """The whole run, or only its first rounds."""
    began = time.thread_time()
    trace = trace_of(trial, islice(steps(trial, strategy), rounds and rounds + 1), list(CURVES))
    seconds = time.thread_time() - began
    with_reference = strategy.name == BASELINE and rounds is None
    curves: dict[str, Any] = {name: trace.curves[measure] for measure, name in CURVES.items()}
    return Cell(
        start=trial.rows[list(trial.start)],
        queried=trial.rows[trace.queried],
        counts=trace.counts,
        majority_rate=trial.majority_rate,
        cpu_seconds=seconds,
        reference=reference_levels(trial, list(CURVES), strategy) if with_reference else {},
        **curves,
    )


def time_cell(trial: Trial, strategy: strategies.Strategy, rounds: int) -> Timing:
    """Time ever more candidates, up to the whole pool or a slow round."""
    pool = len(trial.y) - len(trial.start)
    most = min(trial.settings.candidates or pool, pool)
    timed: dict[int, float] = {}
    count = max(2 if strategy.is_slow else 32, strategy.batch)
    # One timing cannot tell the cost of the fit from that of the candidates, so it may take longer.
    while most not in timed and sum(timed.values()) < SLOW_ROUND_SECONDS * (
        4 if len(timed) < 2 else 1
    ):
        count = min(4 * count if timed else count, most)
        capped = replace(trial, settings=replace(trial.settings, candidates=count))
        timed[count] = _round_seconds(capped, strategy)
    return Timing(pool, rounds, timed)


def _round_seconds(trial: Trial, strategy: strategies.Strategy) -> float:
    """The second round, where there is time for it: the first also prepares the pool."""
    marks: list[float] = []

    def states() -> Iterator[strategies.State]:
        for state in islice(steps(trial, strategy), 3):
            yield state
            marks.append(time.perf_counter())
            if marks[-1] - marks[0] > 4 * SLOW_ROUND_SECONDS:
                return

    trace_of(trial, states(), list(CURVES))
    return marks[-1] - marks[-2]


_latest_trial = lru_cache(maxsize=1)(make_trial)


@cache
def _prepare(wanted_version: str) -> None:
    if (installed := version("prefmap")) != wanted_version:
        raise UserError(
            f"A worker has prefmap {installed}, and this is {wanted_version}. Install the same."
        )
    strategies.warm_up()
    threadpool_limits(1)
