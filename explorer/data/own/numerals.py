"""Numbers as people write them: 1.5, 1,5, 1 234,50 €, (12), 7%."""

import re
from collections import Counter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from explorer.data.own.sheet import BLANKS_AMONG_NUMBERS, Column, Sheet
from explorer.settings import UserError, named
from explorer.settings.errors import quote

LARGEST = 1e100  # its square, summed over any table, is still finite

_CURRENCY = r"[A-Z]{0,2}[$€£¥₹]|USD|EUR|GBP|CHF"
_NUMERAL = re.compile(
    rf"(?P<before>[-+(]?) ?(?P<currency>{_CURRENCY})? ?(?P<sign>[-+(]?)"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,]|[ '’](?=[0-9]{3}))*)(?P<exponent>[eE][-+]?[0-9]+)?"
    rf" ?(?P<unit>{_CURRENCY}|%|°?[^\W\d_][^\W_]{{0,5}}(?:/\w+)?|°)?(?P<close>\)?)"
)
_FORM = r"(\d*|[1-9]\d{0,2}((G\d\d)*(G\d{3})+|([ '’]\d{3})+))(M\d*)?"
_OTHER = {".": ",", ",": "."}
_FORMS = {m: re.compile(_FORM.replace("M", f"[{m}]").replace("G", f"[{_OTHER[m]}]")) for m in ".,"}


class Numeral(NamedTuple):
    sign: str
    digits: str
    exponent: str
    unit: str
    marks: str  # the decimal marks with which it is well formed


def parse_numeral(text: str) -> Numeral | None:
    text = text.replace("−", "-").replace("–", "-").lstrip("'=").strip('"')
    if not (found := len(text) < 400 and _NUMERAL.fullmatch(text)):
        return None
    signs, digits = found["before"] + found["sign"] + found["close"], found["digits"]
    if signs not in ("", "+", "-", "()") or (found["currency"] and found["unit"]):
        return None
    unit, sign = found["currency"] or found["unit"] or "", "-" * (signs in ("-", "()"))
    marks = "".join(mark for mark, form in _FORMS.items() if form.fullmatch(digits))
    return Numeral(sign, digits, found["exponent"] or "e-2" * (unit == "%"), unit, marks)


def is_numeral(text: str) -> bool:
    """Whether it is a number, at most with a currency or percent sign."""
    return (numeral := parse_numeral(text)) is not None and not numeral.unit.isalpha()


def read_numbers(column: Column, sheet: Sheet) -> NDArray[np.float64]:
    """The column's values. A cell that is not a number like the rest is an error."""
    values = column.cells if column.cells.dtype == float else _written(column, sheet)
    if (huge := np.abs(values) > LARGEST).any():
        raise _bad_cell(column, sheet, huge, "is too large to use. Correct or empty it.")
    return values


def _written(column: Column, sheet: Sheet) -> NDArray[np.float64]:
    texts, indices = column.distinct
    given = [i for i, text in enumerate(texts) if text.lower() not in BLANKS_AMONG_NUMBERS]
    numerals = {i: numeral for i in given if (numeral := parse_numeral(texts[i]))}
    counts, units, votes = np.bincount(indices), Counter({"": 0}), Counter({".": 0, ",": 0})
    for i, numeral in numerals.items():
        units[numeral.unit] += counts[i]
        votes[numeral.marks] += counts[i]
    # A currency sign may be left out, unlike % or kg, without which the scale is in doubt.
    currencies = [unit for unit, _ in units.most_common() if re.fullmatch(_CURRENCY, unit)]
    allowed = {"", currencies[0]} if currencies else {units.most_common(1)[0][0]}

    mark = max(".,", key=votes.__getitem__)
    if in_doubt := not votes[mark]:
        used = "," if any("," in one.digits for one in numerals.values()) else "."
        mark = sheet.mark or used
        # If every cell has the mark, the two readings differ only in their unit.
        marked = np.isin(indices, [i for i, one in numerals.items() if used in one.digits])
        plain = any(used not in one.digits and one.digits != "0" for one in numerals.values())
        if not sheet.mark and plain and marked.any():
            cure = "Save the file without thousands separators, or with a fourth decimal."
            text = texts[indices[marked][0]]
            why = f"may be {text.replace(used, '.')} or {text.replace(used, '')}. {cure}"
            raise _bad_cell(column, sheet, marked, why)
    # Beside 1.5, a lone 1,234 is more likely a slip than a thousand. 1,234.5 would settle it.
    group = _OTHER[mark]
    grouped = in_doubt or any(n.marks == mark and group in n.digits for n in numerals.values())

    values, bare = np.full(len(texts), np.nan), str.maketrans(mark, ".", f" '’{group}")
    for i, (sign, digits, exponent, unit, marks) in numerals.items():
        if unit in allowed and mark in marks and (grouped or group not in digits):
            values[i] = float(sign + digits.translate(bare) + exponent)
    if odd := [i for i in given if np.isnan(values[i])]:
        words = named("missing", ",".join(texts[i][:40] for i in odd[:4]))
        roles = f"{named('categorical', column.name)} or {named('drop', column.name)}"
        why = f"is not a number like the rest. Correct it, or use {words}, {roles}."
        raise _bad_cell(column, sheet, np.isin(indices, odd), why)
    return values[indices]


def _bad_cell(column: Column, sheet: Sheet, bad: NDArray[np.bool_], why: str) -> UserError:
    value, row = column.take(bad).distinct[0][0], sheet.rows[bad][0]
    more = f" (one of {bad.sum():,} such cells)" * int(bad.sum() > 1)
    return UserError(f"Column {quote(column.name)}, row {row}: {quote(value)}{more} {why}")
