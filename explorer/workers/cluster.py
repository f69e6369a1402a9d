"""Workers behind a dask scheduler."""

import logging
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager
from typing import Any

from explorer.settings import UserError, named
from explorer.settings.errors import quote
from strategies.processes import WorkerDied

CONNECT_SECONDS = 10
RECOUNT_SECONDS = 1


class Cluster:
    def __init__(self, address: str) -> None:
        try:
            import dask
            import distributed
        except ImportError:
            raise UserError(
                f'{named("scheduler")} needs dask: pip install "dask[distributed]".'
            ) from None
        # Sets travel inside jobs on purpose: scattered data is lost with the worker that holds it.
        dask.config.set({"distributed.admin.large-graph-warning-threshold": "1TB"})
        # We explain a lost scheduler in one line, and dask would add pages of tracebacks.
        for logger in ("distributed", "distributed.client"):
            logging.getLogger(logger).setLevel(logging.CRITICAL)
        try:
            self._client = distributed.Client(
                address, timeout=CONNECT_SECONDS, set_as_default=False
            )
        except (OSError, ValueError):
            raise UserError(
                f"No dask scheduler answers at {quote(address)}. Start one with 'dask scheduler' "
                "and give the address that it prints, such as tcp://127.0.0.1:8786."
            ) from None
        self._killed = distributed.KilledWorker
        self._executor = self._client.get_executor(pure=False)
        self._threads, self._counted_at = 0, -float("inf")

    def slots(self, need: int) -> int:
        """The workers' threads. Workers may come and go during a run, and mind their own memory."""
        if time.monotonic() - self._counted_at > RECOUNT_SECONDS:
            with self._explained():
                self._threads = sum(self._client.nthreads().values())
            self._counted_at = time.monotonic()
        return self._threads

    def submit(self, function: Callable[..., Any], *arguments: Any) -> Future[Any]:
        with self._explained():
            return self._executor.submit(function, *arguments)

    def result(self, future: Future[Any]) -> Any:
        with self._explained():
            return future.result()

    def abandon(self, future: Future[Any]) -> None:
        """Closing the client cancels all its calls."""

    def close(self) -> None:
        self._client.close()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        """A cell's own errors come back as text, so any exception is the cluster's."""
        try:
            yield
        except self._killed:
            raise WorkerDied from None
        except UserError:
            raise
        except Exception as error:
            if self._client.status != "running" or isinstance(error, OSError | CancelledError):
                raise UserError(
                    "Lost the scheduler. The finished cells are stored: the same command resumes."
                ) from None
            raise UserError(
                f"The cluster cannot run a cell: {quote(error)}. "
                "Install the same prefmap and Python for the scheduler and every worker."
            ) from None
