"""A pool of processes, of one thread each. docs/architecture.md says why it is our own."""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import cloudpickle

Result = TypeVar("Result")

IDLE_SECONDS = 60.0
_ONE_THREAD = {
    **{f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")},
    "VECLIB_MAXIMUM_THREADS": "1",
}


class WorkerDied(Exception):
    """The process that had a call is gone."""


class Workers:
    """Up to `count` processes, started when needed and stopped when all have long been idle."""

    def __init__(self, count: int) -> None:
        self._slots, self._lock = threading.Semaphore(count), threading.Lock()
        self._idle: list[_Process] = []
        self._busy: set[_Process] = set()
        self._timer: threading.Timer | None = None
        self._closed = False

    def submit(self, function: Callable[..., Result], *arguments: Any) -> Future[Result]:
        future: Future[Result] = Future()
        call = cloudpickle.dumps((function, arguments))
        threading.Thread(target=self._settle, args=(future, call), daemon=True).start()
        return future

    def close(self) -> None:
        """Stop every process at once. The calls in flight fail."""
        with self._lock:
            self._closed = True
            for process in self._busy:
                process.kill()
        self._stop_idle()

    def _settle(self, future: Future[Any], call: bytes) -> None:
        with self._slots:
            if not future.set_running_or_notify_cancel():
                return
            try:
                result, error = pickle.loads(self._ask(call))
            except Exception as failure:
                result, error = None, failure
        if error is None:
            future.set_result(result)
        else:
            future.set_exception(error)

    def _ask(self, call: bytes) -> bytes:
        with self._lock:
            if self._closed:
                raise WorkerDied
            # The process that finished last is the likeliest to hold the call's data already.
            process = self._idle.pop() if self._idle else _Process()
            self._busy.add(process)
        answer = process.ask(call)
        with self._lock:
            self._busy.remove(process)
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
        self._timer = threading.Timer(IDLE_SECONDS, self._stop_idle)
        self._timer.daemon = True
        self._timer.start()

    def _stop_idle(self) -> None:
        with self._lock:
            if self._timer is not None:
                self._timer.cancel()
            while self._idle:
                self._idle.pop().stop()


class _Process(subprocess.Popen[bytes]):
    """A new interpreter, as on macOS and Windows, that answers calls until its input closes."""

    def __init__(self) -> None:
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
