"""Following a results file while it grows, vanishes or is made again."""

import time
from collections.abc import Callable
from pathlib import Path

from explorer.benchmark import Results, read_results
from explorer.settings import UserError

# A large file is read less often, between these pauses in seconds.
PATIENCE = 9
SHORTEST_PAUSE, LONGEST_PAUSE = 2.0, 10.0


class FollowedFile:
    def __init__(
        self, path: Path, narrow: Callable[[Results], Results | None] = lambda r: r
    ) -> None:
        self.path, self._narrow = path, narrow
        self._stamp: object = "unread"
        self._found: Results | str = ""
        self._due = 0.0

    def look(self) -> Results | str:
        """The results, as the same object until the file changes. Or why there are none."""
        began = time.monotonic()
        if began >= self._due and (stamp := self._current_stamp()) != self._stamp:
            try:
                self._found = self._narrow(read_results(self.path)) or ""
            except UserError as problem:
                self._found = str(problem)
            self._stamp, now = stamp, time.monotonic()
            self._due = now + min(max(PATIENCE * (now - began), SHORTEST_PAUSE), LONGEST_PAUSE)
        return self._found

    def _current_stamp(self) -> object:
        """Changes whenever SQLite writes."""
        try:
            status = self.path.stat()
        except OSError:
            return None
        return status.st_ino, status.st_mtime_ns, status.st_size
