"""The dispatcher that the benchmark and preference maps share, and a cluster's workers."""

from explorer.workers.dispatch import JOBS, Call, Dispatcher, Parcel, Pool

__all__ = ["JOBS", "Call", "Dispatcher", "Parcel", "Pool"]
