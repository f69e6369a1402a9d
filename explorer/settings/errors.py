"""The error that stands for a user's mistake."""

from collections.abc import Collection, Iterable
from difflib import get_close_matches
from reprlib import Repr

from strategies.errors import PrefmapError

_quoting = Repr()
_quoting.maxstring = _quoting.maxother = 80


class UserError(PrefmapError):
    """A mistake that the user can mend. The message names the cause and the cure."""


def quote(value: object) -> str:
    """A user's value for a message: on one line, and cut short if it is huge."""
    return _quoting.repr(value)


def printable(text: str) -> str:
    """Text on one line, without the control characters that a file's name may hold."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def unknown_name(kind: str, name: str, known: Iterable[str], cure: str = "") -> UserError:
    """The error for a misspelt name. Without a `cure`, it lists the known names."""
    by_lower_case = {option.lower(): option for option in known}
    close = get_close_matches(name.lower()[:100], by_lower_case, n=1)
    guess = f" Did you mean {by_lower_case[close[0]]!r}?" if close else ""
    cure = cure or f"Choose from {', '.join(by_lower_case.values())}."
    return UserError(f"Unknown {kind} {quote(name)}.{guess} {cure}")


def check_keywords(given: Iterable[str], known: Collection[str]) -> None:
    for name in given:
        if name not in known:
            raise unknown_name("setting", name, known)
