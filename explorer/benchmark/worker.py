"""Running one cell, in a local or a dask worker."""

import pickle
import sys
import threading
import time
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from importlib.metadata import version

import cloudpickle
from threadpoolctl import threadpool_limits

import strategies
from explorer.benchmark.results import Cell
from explorer.data import Source
from explorer.settings import RunSettings, UserError
from explorer.trial import make_trial, run_strategy

MOST_HELD_BYTES = 250_000_000
LONGEST_ERROR = 500

Outcome = Cell | str | None


@dataclass(frozen=True)
class Job:
    """A cell to run. A worker keeps the sets it is sent, so most jobs carry only `source_key`.

    The strategy and the source travel pickled, so that a scheduler passes them on unopened.
    """

    version: str
    settings: RunSettings
    trial: int
    strategy: bytes
    source_key: str
    source: bytes | None = None


def pack(strategy: strategies.Strategy) -> bytes:
    """The strategy for a job. One that cannot travel fails in its own cells, and stops no other."""
    try:
        return cloudpickle.dumps(strategy)
    except Exception as error:
        message = (
            f"Strategy {strategy.name!r} cannot be sent to a worker: {error}. "
            "Create such objects inside its function."
        )

    def refuse(*_: object) -> None:
        raise strategies.PluginError(message)

    return cloudpickle.dumps(replace(strategy, function=refuse, find_best=None, parts=None))


_held: dict[str, tuple[Source, int]] = {}
_lock = threading.Lock()
_latest_trial = lru_cache(maxsize=1)(make_trial)


def run_job(job: Job) -> Outcome:
    """The cell, or its error, or None if the job must be sent again with its source."""
    with _lock:
        _prepare(job.version)
        source = _source(job)
    if source is None:
        return None
    try:
        trial = _latest_trial(source, job.settings, job.trial)
        strategy = pickle.loads(job.strategy)
        with strategies.threads(1):
            began = time.thread_time()
            trace = run_strategy(trial, strategy)
            seconds = time.thread_time() - began
    except (Exception, SystemExit) as error:
        explained = isinstance(error, strategies.StrategyError | UserError)
        message = str(error) if explained else f"{type(error).__name__}: {error}"
        return " ".join(message.split())[:LONGEST_ERROR].encode(errors="replace").decode()
    finally:
        sys.stdout.flush()
    return Cell(
        start=trial.rows[list(trial.start)],
        queried=trial.rows[trace.queried],
        accuracy=trace.accuracy,
        balanced_accuracy=trace.balanced_accuracy,
        majority_rate=trial.majority_rate,
        cpu_seconds=seconds,
    )


@cache
def _prepare(wanted_version: str) -> None:
    if (installed := version("prefmap")) != wanted_version:
        raise UserError(
            f"A worker has prefmap {installed}, and this is {wanted_version}. Install the same."
        )
    strategies.warm_up()
    threadpool_limits(1)


def _source(job: Job) -> Source | None:
    if job.source is not None and job.source_key not in _held:
        if sum(size for _, size in _held.values()) + len(job.source) > MOST_HELD_BYTES:
            _held.clear()
        _held[job.source_key] = pickle.loads(job.source), len(job.source)
    return _held[job.source_key][0] if job.source_key in _held else None
