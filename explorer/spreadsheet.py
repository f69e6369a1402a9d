"""CSV in which users' text stays text."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from explorer.settings.errors import printable

# Where a spreadsheet would see a formula begin. In some languages it splits cells at semicolons.
_FORMULA_START = re.compile(r'(^|;)(?=[\s"]*[-=+@])')
_NUMBER = re.compile(r" *[-+]?(\d[\d.,]*|[.,]\d+)([eE][-+]?\d+)?%? *", re.ASCII)


def csv_text(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """None is an empty cell, and a number keeps all its digits."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(_inert, header))
    writer.writerows([_inert(c) if isinstance(c, str) else c for c in row] for row in rows)
    return text.getvalue()


@lru_cache(1000)
def _inert(cell: str) -> str:
    if _NUMBER.fullmatch(cell):
        return cell
    return _FORMULA_START.sub(r"\1'", printable(cell))
