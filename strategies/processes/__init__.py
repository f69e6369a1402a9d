"""Worker processes on this machine."""

from strategies.processes.memory import need_for
from strategies.processes.pool import WorkerDied, Workers

__all__ = ["WorkerDied", "Workers", "need_for"]
