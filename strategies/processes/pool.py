"""A pool of processes, of one thread each. docs/architecture.md says why it is our own."""

import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import cloudpickle
from joblib import cpu_count

from strategies.processes import memory

Result = TypeVar("Result")

IDLE_SECONDS = 60.0
# A call that nobody waits for gets as long to end as a new process would take to start.
GRACE_SECONDS = 2.0
RECOUNT_SECONDS = 0.5
_ONE_THREAD = {
    **{f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")},
    "VECLIB_MAXIMUM_THREADS": "1",
    "LOKY_MAX_CPU_COUNT": "1",  # so that a worker counts one core, and starts no workers itself
}


class WorkerDied(Exception):
    """The process that had a call is gone."""


class Workers:
    """Processes that start when needed, and stop when all have long been idle.

    Without a `count` there is one for each core, as far as they fit in memory. `backlog` more calls
    may wait in line, for a caller that is slow to send the next.
    """

    def __init__(self, count: int | None = None, backlog: int = 0) -> None:
        self._count, self._backlog, self._fixed = count or cpu_count(), backlog, bool(count)
        self._turns, self._lock = threading.Semaphore(self._count), threading.Lock()
        self._idle: list[_Process] = []
        self._busy: dict[Future[Any], _Process] = {}
        self._timer: threading.Timer | None = None
        self._closed = False
        self._room, self._largest, self._counted_at = 0, 0, -float("inf")

    def slots(self, need: int) -> int:
        """How many calls fit, if each takes `need` bytes or as much as any has taken so far."""
        if self._fixed:
            return self._count + self._backlog
        with self._lock:
            if time.monotonic() - self._counted_at > RECOUNT_SECONDS:
                used = [memory.bytes_used(p.pid) for p in (*self._idle, *self._busy.values())]
                self._room = memory.free_bytes() + sum(used)
                self._largest = max([self._largest, *used]) if used else 0
                self._counted_at = time.monotonic()
            fit = max(1, self._room // max(memory.BARE_WORKER_BYTES + need, self._largest))
            while self._idle and len(self._idle) + len(self._busy) > fit:
                self._idle.pop(0).stop()
        return fit if fit < self._count else self._count + self._backlog

    def submit(self, function: Callable[..., Result], *arguments: Any) -> Future[Result]:
        future: Future[Result] = Future()
        call = cloudpickle.dumps((function, arguments))
        threading.Thread(target=self._settle, args=(future, call), daemon=True).start()
        return future

    def result(self, future: Future[Result]) -> Result:
        return future.result()

    def abandon(self, future: Future[Any]) -> None:
        """Give up a call. If it has begun and does not end soon, its process is stopped."""

        def stop() -> None:
            with self._lock:
                if future in self._busy:
                    self._busy[future].kill()

        if not future.cancel():
            _after(GRACE_SECONDS, stop)

    def close(self) -> None:
        """Stop every process at once. The calls in flight fail."""
        with self._lock:
            self._closed = True
            for process in self._busy.values():
                process.kill()
        self._stop_idle()

    def _settle(self, future: Future[Any], call: bytes) -> None:
        with self._turns:
            if not future.set_running_or_notify_cancel():
                return
            try:
                result, error = pickle.loads(self._ask(future, call))
            except Exception as failure:
                result, error = None, failure
        if error is None:
            future.set_result(result)
        else:
            future.set_exception(error)

    def _ask(self, future: Future[Any], call: bytes) -> bytes:
        with self._lock:
            if self._closed:
                raise WorkerDied
            while self._idle and self._idle[-1].surroundings != _surroundings():
                self._idle.pop().stop()
            # The process that finished last is the likeliest to hold the call's data already.
            process = self._idle.pop() if self._idle else _Process()
            self._busy[future] = process
        answer = process.ask(call)
        with self._lock:
            del self._busy[future]
            if answer is None or self._closed:
                process.stop()
                raise WorkerDied
            self._idle.append(process)
            if not self._busy:
                self._restart_timer()
        return answer

    def _restart_timer(self) -> None:
        if self._timer is not None:
            self._timer.cancel()
        self._timer = _after(IDLE_SECONDS, self._stop_idle)

    def _stop_idle(self) -> None:
        with self._lock:
            if self._timer is not None:
                self._timer.cancel()
            while self._idle:
                self._idle.pop().stop()


def _surroundings() -> object:
    """What a new worker inherits, and a user's code may read. scikit-learn's import sets KMP_."""
    variables = frozenset(pair for pair in os.environ.items() if not pair[0].startswith("KMP_"))
    return os.getcwd(), tuple(sys.path), variables


def _after(seconds: float, action: Callable[[], None]) -> threading.Timer:
    timer = threading.Timer(seconds, action)
    timer.daemon = True
    timer.start()
    return timer


class _Process(subprocess.Popen[bytes]):
    """A new interpreter, as on macOS and Windows, that answers calls until its input closes."""

    def __init__(self) -> None:
        self.surroundings = _surroundings()
        super().__init__(
            # -P keeps a user's own random.py or numpy.py out of the way.
            [sys.executable, "-P", Path(__file__).with_name("main.py"), *sys.path],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | _ONE_THREAD,
            process_group=0,  # Ctrl-C is for the parent alone
        )

    def ask(self, call: bytes) -> bytes | None:
        """The answer, or None if the process died."""
        assert self.stdin
        assert self.stdout
        try:
            pickle.dump(call, self.stdin)
            self.stdin.flush()
            return bytes(pickle.load(self.stdout))
        except (OSError, EOFError, pickle.UnpicklingError):
            return None

    def stop(self) -> None:
        with suppress(OSError), self:
            self.kill()
