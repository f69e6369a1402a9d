"""Keeping workers busy, be they local or a cluster's, and sending again what comes back undone."""

import pickle
import threading
import time
from collections import Counter, deque
from collections.abc import Callable, Generator, Hashable, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, field
from typing import Any, Generic, Protocol, TypeVar
from uuid import uuid4

from explorer.settings.kinds import Integer
from strategies.processes import WorkerDied

Name = TypeVar("Name", bound=Hashable)

JOBS = Integer(1, 512)
PATIENCE_SECONDS = 0.25
# A first death may be someone else's doing. A second is put down to the call.
MOST_DEATHS = 2
MOST_HELD_BYTES = 250_000_000


@dataclass(frozen=True, eq=False)
class Parcel:
    """A large value that many calls share. A worker is sent it once, and keeps it."""

    value: Any
    key: str = field(default_factory=lambda: uuid4().hex)


@dataclass(frozen=True)
class Call:
    """`function(parcel.value, *arguments)`."""

    function: Callable[..., Any]
    parcel: Parcel
    arguments: tuple[Any, ...]


class Pool(Protocol):
    def slots(self, need: int) -> int:
        """How many calls it takes at once just now, if each needs so many bytes."""

    def submit(self, function: Callable[..., Any], *arguments: Any) -> Future[Any]: ...

    def result(self, future: Future[Any]) -> Any: ...

    def abandon(self, future: Future[Any]) -> None: ...

    def close(self) -> None: ...


class Dispatcher(Generic[Name]):
    """Runs named calls on a pool. `need` is the bytes that one of them is thought to take."""

    def __init__(self, pool: Pool, need: int) -> None:
        self._pool, self._need = pool, need
        self._running: dict[Future[Any], tuple[Name, Call]] = {}

    def slots(self) -> int:
        return self._pool.slots(self._need)

    def run(self, calls: Iterable[tuple[Name, Call]]) -> Generator[dict[Name, Any], None, None]:
        """Yield the results that have arrived, if any, at least every quarter second.

        A call is taken only once a worker is free for it. One whose worker dies twice has a
        `WorkerDied` for its result.
        """
        waiting, again = iter(calls), deque[tuple[Name, Call]]()
        deaths: Counter[Name] = Counter()

        def fill() -> bool:
            """Whether there may be more to do."""
            while len(self._running) < self.slots():
                if again:
                    self._submit(*again.popleft(), with_parcel=True)
                elif entry := next(waiting, None):
                    self._submit(*entry, with_parcel=False)
                else:
                    return bool(self._running)
            return True

        try:
            while fill():
                if not self._running:  # a cluster without workers, so far
                    time.sleep(PATIENCE_SECONDS)
                results = {}
                for future in wait(self._running, PATIENCE_SECONDS, FIRST_COMPLETED).done:
                    name, call = self._running.pop(future)
                    try:
                        answer = self._pool.result(future)
                    except WorkerDied as death:
                        deaths[name] += 1
                        answer = (death,) if deaths[name] >= MOST_DEATHS else ()
                    if answer:
                        (results[name],) = answer
                    else:
                        again.append((name, call))
                fill()  # now, so that the workers do not wait for what our caller does
                yield results
        finally:
            while self._running:
                self._pool.abandon(self._running.popitem()[0])

    def _submit(self, name: Name, call: Call, *, with_parcel: bool) -> None:
        # Pickled here, so that a scheduler passes it on unopened.
        packed = pickle.dumps(call.parcel.value) if with_parcel else None
        future = self._pool.submit(_perform, call.function, call.parcel.key, packed, call.arguments)
        self._running[future] = name, call


_held: dict[str, tuple[Any, int]] = {}
_lock = threading.Lock()


def _perform(
    function: Callable[..., Any], key: str, packed: bytes | None, arguments: tuple[Any, ...]
) -> tuple[Any, ...]:
    """In a worker: the call's result alone in a tuple, which is empty if it lacks the parcel."""
    with _lock:
        if packed is not None and key not in _held:
            if sum(size for _, size in _held.values()) + len(packed) > MOST_HELD_BYTES:
                _held.clear()
            _held[key] = pickle.loads(packed), len(packed)
        held = _held.get(key)
    return (function(held[0], *arguments),) if held else ()
