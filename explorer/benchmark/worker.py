"""What a local or a dask worker does with one cell."""

import pickle
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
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


@dataclass(frozen=True)
class Job:
    """The strategy travels pickled, so that a scheduler passes it on unopened."""

    version: str
    settings: RunSettings
    trial: int
    strategy: bytes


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


_latest_trial = lru_cache(maxsize=1)(make_trial)


@cache
def _prepare(wanted_version: str) -> None:
    if (installed := version("prefmap")) != wanted_version:
        raise UserError(
            f"A worker has prefmap {installed}, and this is {wanted_version}. Install the same."
        )
    strategies.warm_up()
    threadpool_limits(1)
