"""One history of the user's own actions in a tab, for Undo and Redo."""

from collections import deque

from explorer.app.state.actions import LOOKING, MAKES_AXES
from explorer.app.state.link import Link

MOST_ACTIONS = 500


class History:
    """Stepping, zooming and other ways of looking are no actions, and Undo leaves them be."""

    def __init__(self) -> None:
        self._done: deque[tuple[Link, Link]] = deque(maxlen=MOST_ACTIONS)
        self._undone: list[tuple[Link, Link]] = []
        self._gesture: object = None

    @property
    def can_undo(self) -> bool:
        return bool(self._done)

    @property
    def can_redo(self) -> bool:
        return bool(self._undone)

    def record(self, before: Link, after: Link, gesture: object = None) -> bool:
        """Say whether the change continues the last action, as a dragged slider's does."""
        if before.differences(after) <= LOOKING:
            return False
        continues = gesture is not None and gesture == self._gesture and self.can_undo
        if continues:
            before, _ = self._done.pop()
        is_change = bool(before.differences(after) - LOOKING)
        self._gesture = gesture if is_change else None
        self._undone.clear()
        if is_change:
            self._done.append((before, after))
        return continues

    def undo(self, now: Link) -> Link:
        if not self._done:
            return now
        before, after = self._done.pop()
        self._undone.append((before, after))
        return _restored(before, after, now)

    def redo(self, now: Link) -> Link:
        if not self._undone:
            return now
        before, after = self._undone.pop()
        self._done.append((before, after))
        return _restored(after, before, now)


def _restored(wanted: Link, left: Link, now: Link) -> Link:
    """`wanted`, looked at as `now` is, except in what the action itself changed."""
    changed = wanted.differences(left)
    if changed & MAKES_AXES:
        changed.add("window")
    return wanted.with_(**{name: now[name] for name in LOOKING - changed} | {"probe": None})
