"""Sharing blocks of work among threads. The kernels release the interpreter's lock."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_cap: ContextVar[int | None] = ContextVar("threads", default=None)


@contextmanager
def threads(count: int) -> Iterator[None]:
    """Use at most `count` threads within this block. The default is one for each core."""
    token = _cap.set(max(count, 1))
    try:
        yield
    finally:
        _cap.reset(token)


def thread_count() -> int:
    return _cap.get() or _cores()


def map_in_threads(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """The calling thread takes items too, so it never waits behind another caller's long job."""
    waiting = deque(enumerate(items))
    extra = min(len(waiting), thread_count()) - 1
    if extra < 1:
        return [work(item) for _, item in waiting]
    results: dict[int, Result] = {}

    def drain() -> None:
        try:
            while (entry := _next_of(waiting)) is not None:
                results[entry[0]] = work(entry[1])
        finally:
            waiting.clear()  # after a failure the others need not go on

    assistants = [_pool(thread_count() - 1, os.getpid()).submit(drain) for _ in range(extra)]
    with threads(1):
        drain()
    for assistant in assistants:
        if not assistant.cancel():
            assistant.result()
    return [results[number] for number in range(len(results))]


def _next_of(waiting: deque[Item]) -> Item | None:
    try:
        return waiting.popleft()
    except IndexError:
        return None


@cache
def _cores() -> int:
    from joblib import cpu_count  # knows about containers' limits

    return int(cpu_count())


@cache
def _pool(count: int, process: int) -> ThreadPoolExecutor:
    # One for each process, since threads do not survive a fork. Its own threads start no others.
    return ThreadPoolExecutor(count, "strategies", initializer=_cap.set, initargs=(1,))
