"""What is left of a user's words when we compare them."""

import re
import unicodedata

from explorer.wording import on_one_line

is_plain_number = re.compile(r"[-+]?[0-9]+([.,][0-9]*)?(e[-+]?[0-9]{1,2})?").fullmatch


def folded(text: str) -> str:
    """Spacing and letter case do not make another name."""
    return unicodedata.normalize("NFKC", on_one_line(text)).casefold()


def category_key(text: str) -> str:
    """As `folded`, without a full stop after a word."""
    key = folded(text)
    return re.sub(r"(?<=[^\W\d]{2})\.$", "", key) if key.endswith(".") else key


def class_key(text: str) -> str:
    """As `category_key`, with one spelling for 1, +1, 1.0 and 1,0."""
    key = category_key(text).replace("−", "-")
    return repr(float(key.replace(",", ".")) + 0.0) if is_plain_number(key) else key
