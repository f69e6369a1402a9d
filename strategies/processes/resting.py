"""Workers that outlast one job, so that the next need not wait for theirs to start."""

import os
import sys
from collections.abc import Hashable, Iterator
from contextlib import contextmanager

from strategies.processes.pool import Workers

_resting: dict[Hashable, Workers] = {}


def surroundings() -> Hashable:
    """What a new worker inherits, and a user's code may read. scikit-learn's import sets KMP_."""
    variables = frozenset(pair for pair in os.environ.items() if not pair[0].startswith("KMP_"))
    return os.getcwd(), tuple(sys.path), variables


@contextmanager
def rested_workers(count: int | None) -> Iterator[Workers]:
    """For the caller alone. They are stopped at once if it ends early."""
    key = count, surroundings()
    workers = _resting.pop(key, None) or Workers(count)
    try:
        yield workers
    except BaseException:
        workers.close()
        raise
    _resting[key] = workers


def start_ahead(count: int | None, *modules: str) -> None:
    """Have the workers import these modules while this process is busy with its own start."""
    with rested_workers(count) as workers:
        for _ in range(min(workers.slots(0), os.cpu_count() or 1)):
            workers.submit(exec, f"import {', '.join(modules)}")
