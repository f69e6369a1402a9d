"""Users' words, as we compare them and as we repeat them."""

import re
import unicodedata
from collections.abc import Sequence

from explorer.settings.errors import quote

is_plain_number = re.compile(r"[-+]?[0-9]+([.,][0-9]*)?(e[-+]?[0-9]{1,2})?").fullmatch


def on_one_line(text: str) -> str:
    """The text without control characters, invisible marks or runs of spaces."""
    text = " ".join(text.split())
    return text if text.isprintable() else "".join(filter(str.isprintable, text))


def folded(text: str) -> str:
    """What is left of a name or a category when spacing and letter case are ignored."""
    return unicodedata.normalize("NFKC", on_one_line(text)).casefold()


def category_key(text: str) -> str:
    """Spacing, letter case and a full stop after a word do not make another category."""
    return re.sub(r"(?<=[^\W\d]{2})\.$", "", folded(text))


def class_key(text: str) -> str:
    """As `category_key`, with one spelling for 1, +1, 1.0 and 1,0."""
    key = category_key(text).replace("−", "-")
    return repr(float(key.replace(",", ".")) + 0.0) if is_plain_number(key) else key


def quoted(names: Sequence[str], most: int = 6) -> str:
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(map(quote, names[:most])) + rest
