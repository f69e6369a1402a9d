"""Small phrases that messages, reports and captions share."""

from collections.abc import Iterable


def listed(items: Iterable[object], most: int | None = None) -> str:
    """As in a sentence: a, b and c. Those beyond `most` are only counted."""
    *others, last = map(str, items)
    if most and len(others) > most:
        others, last = others[:most], f"{len(others) + 1 - most:,} more"
    return f"{', '.join(others)} and {last}" if others else last


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
