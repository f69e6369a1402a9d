"""Workers on this machine."""

import os
import signal
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from multiprocessing import Pipe
from multiprocessing.connection import Connection

from joblib.externals.loky import BrokenProcessPool, ProcessPoolExecutor

from explorer.benchmark.worker import Job, Outcome, WorkerDied, run_job
from explorer.trial.workers import WORKER_ENVIRONMENT


class LocalWorkers:
    """One single-process pool for each job: a pool breaks as a whole when any worker dies."""

    def __init__(self, jobs: int) -> None:
        self._jobs = jobs
        self._latest: dict[ProcessPoolExecutor, Future[Outcome]] = {}
        self._lifeline, self._our_end = Pipe(duplex=False)

    def slots(self) -> int:
        return self._jobs

    def submit(self, job: Job) -> Future[Outcome]:
        # The pool that finished last goes first: it is the one that asked for a job's source.
        for pool in [pool for pool, future in reversed(self._latest.items()) if future.done()]:
            del self._latest[pool]
            with suppress(BrokenProcessPool):
                return self._submit_to(pool, job)
        fresh = ProcessPoolExecutor(
            1, initializer=_start_worker, initargs=(self._lifeline,), env=WORKER_ENVIRONMENT
        )
        return self._submit_to(fresh, job)

    def outcome(self, future: Future[Outcome]) -> Outcome:
        try:
            return future.result()
        except BrokenProcessPool:
            raise WorkerDied from None

    def close(self) -> None:
        self._our_end.close()
        for pool in self._latest:
            pool.shutdown()
        self._lifeline.close()

    def _submit_to(self, pool: ProcessPoolExecutor, job: Job) -> Future[Outcome]:
        with _interrupts_held():
            self._latest[pool] = pool.submit(run_job, job)
        return self._latest[pool]


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """A process started in here is deaf to Ctrl-C from its first moment, imports included."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start_worker(lifeline: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.dup2(2, 1)  # what a plug-in prints must not mix with the results
    threading.Thread(target=_exit_when_cut, args=(lifeline,), daemon=True).start()


def _exit_when_cut(lifeline: Connection) -> None:
    """The pipe closes when the parent is done or dead, however it died."""
    with suppress(EOFError, OSError):
        lifeline.recv_bytes()
    os._exit(0)
