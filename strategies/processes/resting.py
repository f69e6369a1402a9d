"""Workers that outlast one job, so that the next need not wait for theirs to start."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from strategies.processes.pool import Workers

_resting: dict[int | None, Workers] = {}


@contextmanager
def rested_workers(count: int | None) -> Iterator[Workers]:
    """For the caller alone. They are stopped at once if it ends early."""
    workers = _resting.pop(count, None) or Workers(count)
    try:
        yield workers
    except BaseException:
        workers.close()
        raise
    _resting[count] = workers


def start_ahead(count: int | None, *modules: str) -> None:
    """Have the workers import these modules while this process is busy with its own start."""
    with rested_workers(count) as workers:
        for _ in range(min(workers.slots(0), os.cpu_count() or 1)):
            workers.submit(exec, f"import {', '.join(modules)}")
