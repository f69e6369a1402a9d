"""Small phrases that messages, reports and captions share."""

from collections.abc import Iterable, Sequence

from explorer.settings import quote


def listed(items: Iterable[object], most: int | None = None) -> str:
    """As in a sentence: a, b and c. Those beyond `most` are only counted."""
    *others, last = map(str, items)
    if most and len(others) > most:
        others, last = others[:most], f"{len(others) + 1 - most:,} more"
    return f"{', '.join(others)} and {last}" if others else last


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def quoted(names: Sequence[str], most: int = 6) -> str:
    """A user's names, each in quotes. Those beyond `most` are only counted."""
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(map(quote, names[:most])) + rest


def on_one_line(text: str) -> str:
    """The text without control characters, invisible marks or runs of spaces."""
    text = " ".join(text.split())
    return text if text.isprintable() else "".join(filter(str.isprintable, text))
