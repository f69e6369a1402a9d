"""The program of a worker process: pickled calls come in, and pickled answers go out."""

import os
import pickle
import signal
import sys
import threading
import traceback
from contextlib import suppress
from queue import SimpleQueue
from typing import BinaryIO


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.path[:] = sys.argv[1:]
    # A plug-in that prints or reads must not touch the pipes.
    with open(os.dup(0), "rb") as incoming, open(os.dup(1), "wb") as outgoing:
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        calls: SimpleQueue[bytes] = SimpleQueue()
        threading.Thread(target=_listen, args=(incoming, calls), daemon=True).start()
        try:
            while True:
                pickle.dump(_answer(calls.get()), outgoing)
                outgoing.flush()
        finally:
            os._exit(1)


def _listen(incoming: BinaryIO, calls: "SimpleQueue[bytes]") -> None:
    """The pipe closes when the parent is done or dead, however it died."""
    with suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            calls.put(pickle.load(incoming))
    os._exit(0)


def _answer(call: bytes) -> bytes:
    try:
        function, arguments = pickle.loads(call)
        return pickle.dumps((function(*arguments), None))
    except Exception as error:
        error.add_note(f"In a worker:\n{traceback.format_exc()}")
        return pickle.dumps((None, error))
    finally:
        sys.stdout.flush()


if __name__ == "__main__":
    main()
