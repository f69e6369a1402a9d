"""How much memory there is for workers."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

# The interpreter, the libraries and the compiled kernels.
BARE_WORKER_BYTES = 250_000_000
# The table, its pickle, the trial's two halves, and what the core makes of the pool.
COPIES = 6
CONTAINER = Path("/sys/fs/cgroup")


def free_bytes() -> int:
    """What the machine has free, or what a container's limit leaves if that is less."""
    free = psutil.virtual_memory().available
    with suppress(OSError, ValueError, KeyError):  # no container, or one without a limit
        limit = int((CONTAINER / "memory.max").read_text())
        used = dict(map(str.split, (CONTAINER / "memory.stat").read_text().splitlines()))
        free = min(free, limit - int(used["anon"]))
    return free


def need_for(*matrices: Any) -> int:
    """A first guess at the bytes that running on these dense or sparse matrices takes."""
    return COPIES * sum(8 * matrix.size for matrix in matrices)


def bytes_used(process_id: int) -> int:
    try:
        return psutil.Process(process_id).memory_info().rss
    except psutil.Error:
        return 0
