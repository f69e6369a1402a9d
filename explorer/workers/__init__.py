"""Worker processes, and the dispatcher that the benchmark and preference maps share."""

from explorer.workers.dispatch import Call, Dispatcher, Parcel, Pool
from explorer.workers.pool import WorkerDied, Workers

__all__ = ["Call", "Dispatcher", "Parcel", "Pool", "WorkerDied", "Workers"]
