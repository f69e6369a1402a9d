"""Users' words, as we compare them and as we repeat them."""

import unicodedata
from collections.abc import Sequence

from explorer.settings.errors import quote


def on_one_line(text: str) -> str:
    """The text without control characters, invisible marks or runs of spaces."""
    text = " ".join(text.split())
    return text if text.isprintable() else "".join(filter(str.isprintable, text))


def folded(text: str) -> str:
    """What is left of a name or a category when spacing and letter case are ignored."""
    return unicodedata.normalize("NFKC", on_one_line(text)).casefold()


def quoted(names: Sequence[str], most: int = 6) -> str:
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(map(quote, names[:most])) + rest
