"""Following a results file while it grows."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from explorer.benchmark import Results, Summary, read_results, summarise

LOOK_SECONDS = 0.25
# A large file is read less often, between these pauses in seconds.
PATIENCE = 9
SHORTEST_PAUSE, LONGEST_PAUSE = 2.0, 10.0


@dataclass(frozen=True, eq=False)
class Reading:
    stamp: tuple[object, ...]
    results: Results
    summary: Summary


def readings(
    path: Path, last: Reading | None, narrow: Callable[[Results], Results]
) -> Iterator[Reading | None]:
    """The file as it is now, and again whenever it has changed. It never ends by itself."""
    shown, due = None, 0.0
    while True:
        began = time.monotonic()
        if began >= due and (stamp := _stamp(path)) != shown:
            if last is None or last.stamp != stamp:
                results = narrow(read_results(path))
                last = Reading(stamp, results, summarise(results))
            shown, now = stamp, time.monotonic()
            due = now + min(max(PATIENCE * (now - began), SHORTEST_PAUSE), LONGEST_PAUSE)
            yield last
        yield None
        time.sleep(LOOK_SECONDS)


def _stamp(path: Path) -> tuple[object, ...]:
    """Changes whenever SQLite writes."""
    if not path.exists():
        return (path,)
    return path, path.stat().st_mtime_ns, path.stat().st_size
