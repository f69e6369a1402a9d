"""Sharing a loop that holds the interpreter's lock, such as scikit-learn's fits, among cores."""

import time
from collections.abc import Callable, Sequence
from functools import cache
from typing import TypeVar

from strategies.arrays import blocks
from strategies.errors import StrategyError
from strategies.parallel import thread_count
from strategies.processes.pool import WorkerDied, Workers

Item = TypeVar("Item")
Result = TypeVar("Result")

# Workers are started once this much has been spent, or is about to be, on loops they could share.
START_SECONDS = 2.0
LEAST_SECONDS = 0.02
_spent = 0.0


def map_in_processes(work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    global _spent
    began, count = time.perf_counter(), thread_count()
    results, rest = _each(work, items[:1]), items[1:]
    seconds = (time.perf_counter() - began) * len(rest)
    _spent += seconds
    if count == 1 or seconds < LEAST_SECONDS or _spent < START_SECONDS:
        return results + _each(work, rest)
    workers, size = _workers(count), -(-len(rest) // count)
    futures = [workers.submit(_each, work, rest[part]) for part in blocks(len(rest), size)]
    try:
        return results + [result for future in futures for result in future.result()]
    except WorkerDied:
        raise StrategyError("A worker process died, perhaps for lack of memory.") from None
    finally:
        for future in futures:
            if not future.done():
                workers.abandon(future)


def _each(work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    return [work(item) for item in items]


@cache
def _workers(count: int) -> Workers:
    return Workers(count)
