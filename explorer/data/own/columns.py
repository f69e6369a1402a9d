"""What a column is: numbers, categories, text, or something to leave out."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from explorer.data.own.keys import category_key, folded
from explorer.data.own.labels import positive_of_two
from explorer.data.own.numerals import parse_numeral, read_numbers
from explorer.data.own.sheet import BLANKS, BLANKS_AMONG_NUMBERS, Column, Feature, Sheet
from explorer.data.roles import CATEGORY, LABEL, LEFT_OUT, NUMBER, TEXT
from explorer.settings import UserError, named, quote

FEW_CATEGORIES = 12
RARE = 10  # a category with fewer rows
SHORTEST_COUNTER = 10
EARLIEST_DAY = 10_000  # 1927, as a spreadsheet counts days
TELLING_ROWS = 2000

_ALWAYS_ID = re.compile(r"id|uuid|rownames?")
_INDEX_NAME = re.compile(r"|unnamed: ?\d+(\.\d+)?|level_0")
_ID_NAME = re.compile(r".*[\W_]id|id[\W_].*|.*identifier")
# Letter case is gone by now, so "passengerid" has to be told from "acid" and "paid".
_MAYBE_ID_NAME = re.compile(
    r"(?!.*(ac|lip|pa|flu|liqu|sol|val|gr|hum|cov|b|[lnr]o)id$).*id"
    r"|index|idx|row|#|number|subject|participant|(.*[\W_])?(no|nr|key)\.?"
    r"|.*(row|serial|case|record|sample|code|account|customer|patient|order)[\W_]?(number|num|no)"
)
_DATE_NAME = re.compile(r"(.*[\W_])?(date|datum|timestamp)([\W_].*)?")
_MEASURE_NAME = re.compile(
    r"(.*[\W_])?(year|age|income|salary|price|cost|amount|population|weight|size|dose|score)s?([\W_].*)?"
)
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
_CODE = re.compile(r"[A-Za-z][^\d]{0,15}\d[\w/. -]*")
_SHORT_CODE = re.compile(r"(?!(YES|NO|TRUE|FALSE|MALE)$)[A-Z]{2,5}|")
_OPEN_ENDED = re.compile(r"\d+ ?\+|(\d+ ?)?(or )?more|[<>≤≥]=? ?\d+", re.IGNORECASE)
_TICK = re.compile(r"[x✓✔☑✅✗×*1y]|yes|true|ja|oui")


def read_features(sheet: Sheet, asked: dict[int, str]) -> list[Feature]:
    """Each column in the role `asked` for its position, or else in the one that it looks like."""
    features, leading = [], True
    for column in sheet.columns:
        role = asked.get(column.position)
        try:
            feature = _interpret(column, role, sheet, leading)
        except UserError as fault:  # kept for later: the column may yet prove to be the label
            feature = Feature(column, NUMBER, "unreadable", fault=str(fault))
        features.append(replace(feature, reason="asked") if feature.role == role else feature)
        leading &= feature.role == LEFT_OUT
    return features


def as_text(column: Column) -> Feature:
    if not any(re.search(r"\w\w", text) for text in column.distinct[0]):
        return Feature(column, LEFT_OUT, "having no words")
    return Feature(column, TEXT, "no other feature", column.distinct[1].astype(float))


def _interpret(column: Column, asked: str | None, sheet: Sheet, leading: bool) -> Feature:
    """`leading` says that no feature comes before it."""
    name = folded(column.name if column.header is None else column.header)
    if asked in (LABEL, LEFT_OUT) or (not asked and _ALWAYS_ID.fullmatch(name)):
        return Feature(column, LEFT_OUT, "identifier")
    if column.fault:
        cure = f"{named('drop', column.name)} leaves it out."
        raise UserError(f"Column {quote(column.name)} {column.fault} {cure}")
    if asked == TEXT:
        return as_text(column)
    if asked == CATEGORY or (column.nominal and not asked):
        return _as_categories(column, asked=bool(asked))
    if column.cells.dtype != float and not asked:
        texts, indices = column.take(
            slice(None, None, len(sheet.rows) // TELLING_ROWS + 1)
        ).distinct
        counts = Counter(texts[i] for i in indices if texts[i].lower() not in BLANKS_AMONG_NUMBERS)
        if 2 * sum(n for text, n in counts.items() if _DATE.fullmatch(text)) > counts.total():
            return Feature(column, LEFT_OUT, "date")
        if not _holds_numbers(counts):
            return _as_categories(column)

    values = read_numbers(column, sheet)
    given = values[~np.isnan(values)]
    if not len(given) or given.min() == given.max():
        return _as_categories(replace(column, cells=values))
    if not asked and _DATE_NAME.fullmatch(name) and given.min() > EARLIEST_DAY:
        return Feature(column, LEFT_OUT, "date")
    if not asked and _is_identifier(name, given, leading, column.header is None, sheet.length):
        return Feature(column, LEFT_OUT, "identifier")
    return Feature(column, NUMBER, "numbers", values)


def _holds_numbers(counts: Counter[str]) -> bool:
    """Whether the column is meant as numbers. If so, its other cells are typos."""
    numerals = {text: numeral for text in counts if (numeral := parse_numeral(text))}
    units = Counter(one.unit for text, one in numerals.items() for _ in range(counts[text]))
    words = [text for text in counts if text not in numerals or numerals[text].unit]
    many_values = len(numerals) >= max(5, len(counts) / 5)
    if not numerals or (2 * units.total() < counts.total() and not many_values):
        return False
    if sum(bool(_CODE.fullmatch(word)) for word in words) >= max(3, len(counts) / 10):
        return False  # such as 663159 beside MX-998230
    if len(counts) > FEW_CATEGORIES or any("." in text or "," in text for text in counts):
        return True
    # Three kinds of category look like numbers: "1st, 2nd", "1, 2, 3+" and "0, a, b".
    if "" not in units:
        return max(units.values()) > 0.8 * counts.total()
    recur = bool(words) and all(counts[word] >= 3 for word in words)
    return not (recur and (len(counts) == len(words) + 1 or all(map(_OPEN_ENDED.fullmatch, words))))


def _as_categories(column: Column, *, asked: bool = False) -> Feature:
    # Beside EMEA and APAC, NA is a region.
    texts = column.distinct[0]
    among_codes = len(texts) > 2 and all(map(_SHORT_CODE.fullmatch, texts))
    keys, names, codes, counts = column.categories(
        category_key, BLANKS - {"na" * among_codes} | {""}
    )
    distinct, given, rare = len(keys), counts.sum(), counts < RARE
    if distinct == 1 and given < 0.9 * len(codes) and (asked or _TICK.fullmatch(keys[0])):
        return Feature(column, CATEGORY, "ticks", codes.astype(float), names)
    if distinct < 2:
        return Feature(column, LEFT_OUT, "constant" if distinct else "empty")
    if not asked and given < min(2 * distinct, len(codes) / 100):
        return Feature(column, LEFT_OUT, "almost empty")
    crowded = rare.sum() > FEW_CATEGORIES
    if not asked and (distinct == given or (crowded and 2 * counts[rare].sum() > given)):
        coded = 2 * sum(bool(re.fullmatch(r"(\S+ )?\S*\d\S*", key)) for key in keys) > distinct
        if not coded and not all(key.isascii() and " " not in key for key in keys):
            return Feature(column, LEFT_OUT, "free text")
        many = "codes" if coded else "mostly rare values"
        return Feature(column, LEFT_OUT, "identifier" if distinct == given else many)

    level_of, reason = np.arange(distinct), "few values"
    if crowded and not rare.all():
        level_of, reason = np.where(rare, np.sum(~rare), np.cumsum(~rare) - 1), "rare values pooled"
        names = [*np.array(names, dtype=object)[~rare], "a rare value"]
    elif distinct == 2:  # a second indicator would only repeat the first
        yes = positive_of_two(keys)
        level_of, names = np.where(level_of == yes, 0, -1), [names[yes]]
    return Feature(column, CATEGORY, reason, np.append(level_of, np.nan)[codes], names)


def _is_identifier(
    name: str, values: NDArray[np.float64], leading: bool, nameless: bool, rows: int
) -> bool:
    """Distinct whole numbers are not enough: incomes are distinct too."""
    if not all(np.array_equal(part, np.round(part)) for part in (values[:50], values)):
        return False
    if _INDEX_NAME.fullmatch(name) and leading:
        return True
    if _ID_NAME.fullmatch(name):
        return len(np.unique(values)) > min(FEW_CATEGORIES, len(values) - 1)
    low, span = values.min(), np.ptp(values) + 1
    if _MAYBE_ID_NAME.fullmatch(name) or (nameless and leading and low > 10_000):
        return len(np.unique(values)) > 0.9 * len(values)
    if not SHORTEST_COUNTER <= len(values) <= span or _MEASURE_NAME.fullmatch(name):
        return False
    steps = np.diff(np.sort(values))
    counts_rows = span <= rows and (leading or low in (0, 1))
    return bool(steps.min() and (counts_rows or not np.ptp(steps) or np.all(np.diff(values) > 0)))
