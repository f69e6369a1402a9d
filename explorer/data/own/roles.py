"""What a column is: numbers, categories, or something to leave out."""

import re
from collections import Counter
from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

from explorer.data.own.numerals import (
    Numbers,
    is_blank,
    parse_numeral,
    plain_numbers,
    written_numbers,
)
from explorer.data.own.sheet import Categories, Column
from explorer.data.own.wording import folded

FEW_CATEGORIES = 12
SHORTEST_COUNTER = 10
EARLIEST_DAY = 10_000  # 1927, as a spreadsheet counts days

_ALWAYS_ID = re.compile(r"id|uuid|rownames?")
_INDEX_NAME = re.compile(r"|unnamed: ?\d+(\.\d+)?|level_0")
_ID_NAME = re.compile(r".*[\W_]id|id[\W_].*|.*identifier")
# Letter case is gone by now, so "passengerid" has to be told from "acid" and "paid".
_MAYBE_ID_NAME = re.compile(
    r"(?!.*(ac|lip|pa|flu|liqu|sol|val|gr|hum|cov|b|[lnr]o)id$).*id"
    r"|index|idx|row|#|number|(.*[\W_])?(no|nr|key)\.?"
    r"|.*(row|serial|case|record|sample|code|account|customer|patient|order)[\W_]?(number|num|no)"
)
_DATE_NAME = re.compile(r"(.*[\W_])?(date|datum|timestamp)([\W_].*)?")
_MEASURE_NAME = re.compile(r"(.*[\W_])?(year|age)s?([\W_].*)?")
_MONTH = (
    "(jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec)"
    r"(r?uary|ch|il|e|y|ust|t?ember|ober)?\.?"
)
_DATE = re.compile(
    r"([a-z]{3,9},? )?(\d{4}([-/.])\d\d?\3\d\d?|\d\d?([-/.])\d\d?\4(\d\d){1,2}|(19|20)\d\d-[01]\d"
    rf"|\d\d?[a-z.]{{0,2}}[- ]{_MONTH}([-, ]+\d{{2,4}})?|{_MONTH}[- ]\d[\d, ]*|\d\d?:\d\d\S*)"
    r"(,?[ t].*)?",
    re.IGNORECASE,
)
_OPEN_ENDED = re.compile(r"\d+ ?\+|(\d+ ?)?(or )?more|[<>≤≥]=? ?\d+", re.IGNORECASE)


class LeftOut(StrEnum):
    IDENTIFIER = "identifier"
    FREE_TEXT = "free text"
    DATE = "date"
    CONSTANT = "constant"
    EMPTY = "empty"


def interpret(
    column: Column, rows: NDArray[np.int64], *, leading: bool, unlabelled: int
) -> Numbers | Categories | LeftOut:
    """`leading` says that no feature comes before it; `unlabelled` rows were taken out of it."""
    name = folded(column.name if column.header is None else column.header)
    if _ALWAYS_ID.fullmatch(name):
        return LeftOut.IDENTIFIER

    numbers = plain_numbers(column.cells)
    if numbers is None:
        texts, indices = column.distinct
        counts: Counter[str] = Counter()
        for text, count in zip(texts, np.bincount(indices).tolist(), strict=True):
            if not is_blank(text):
                counts[text] += count
        may_be_id = _ID_NAME.fullmatch(name) or _MAYBE_ID_NAME.fullmatch(name)
        if may_be_id and len(counts) == len(rows) and not _has_marks(counts):
            return LeftOut.IDENTIFIER
        if 2 * sum(n for text, n in counts.items() if _DATE.fullmatch(text)) > counts.total():
            return LeftOut.DATE
        if not _holds_numbers(counts):
            return _as_words(column)
        numbers = written_numbers(column, rows)

    given = numbers.values[~np.isnan(numbers.values)]
    if not len(given):
        return LeftOut.EMPTY
    if given.min() == given.max():
        return LeftOut.CONSTANT
    if _DATE_NAME.fullmatch(name) and given.min() > EARLIEST_DAY:
        return LeftOut.DATE
    if _is_identifier(name, given, leading, len(rows) + unlabelled):
        return LeftOut.IDENTIFIER
    return numbers


def _has_marks(counts: Counter[str]) -> bool:
    return any("." in text or "," in text for text in counts)


def _holds_numbers(counts: Counter[str]) -> bool:
    """Whether the column is meant as numbers. If so, its other cells are typos."""
    numerals = {text: numeral for text in counts if (numeral := parse_numeral(text))}
    units: Counter[str] = Counter()
    for text, numeral in numerals.items():
        units[numeral.unit] += counts[text]
    many_values = len(numerals) >= max(5, len(counts) / 5)
    if not numerals or (2 * units.total() < counts.total() and not many_values):
        return False
    if len(counts) > FEW_CATEGORIES or _has_marks(counts):
        return True

    # Three kinds of category look like numbers: "1st, 2nd", "1, 2, 3+" and "0, a, b".
    if "" not in units:
        return max(units.values()) > 0.8 * counts.total()
    words = [text for text in counts if text not in numerals or numerals[text].unit]
    recur = bool(words) and all(counts[word] >= 3 for word in words)
    lone_number = len(counts) - len(words) == 1
    return not (recur and (lone_number or all(map(_OPEN_ENDED.fullmatch, words))))


def _as_words(column: Column) -> Categories | LeftOut:
    categories = Categories.of(column)
    distinct, given = len(categories.keys), np.sum(categories.codes >= 0)
    if distinct < 2:
        return LeftOut.CONSTANT
    if distinct == given or distinct > max(given / 2, FEW_CATEGORIES):
        spaced = any(" " in key for key in categories.keys)
        return LeftOut.FREE_TEXT if spaced or distinct < given else LeftOut.IDENTIFIER
    return categories


def _is_identifier(name: str, values: NDArray[np.float64], leading: bool, all_rows: int) -> bool:
    """Distinct whole numbers are not enough: incomes are distinct too."""
    if not all(np.array_equal(part, np.round(part)) for part in (values[:50], values)):
        return False
    if _INDEX_NAME.fullmatch(name) and leading:
        return True
    if _ID_NAME.fullmatch(name):
        return len(np.unique(values)) > min(FEW_CATEGORIES, len(values) - 1)
    if _MAYBE_ID_NAME.fullmatch(name):
        return len(np.unique(values)) > 0.9 * len(values)
    low, high = values.min(), values.max()
    return bool(
        SHORTEST_COUNTER <= len(values) <= high - low + 1 <= all_rows
        and (leading or low in (0, 1))
        and not _MEASURE_NAME.fullmatch(name)
        and len(np.unique(values)) == len(values)
    )
