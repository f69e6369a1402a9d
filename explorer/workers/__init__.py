"""Worker processes on this machine, for the benchmark and for preference maps."""

from explorer.workers.pool import WorkerDied, Workers

__all__ = ["WorkerDied", "Workers"]
