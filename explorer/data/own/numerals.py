"""Numbers as people write them: 1.5, 1,5, 1 234,50 €, (12), 7%."""

import re
from collections import Counter
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from explorer.data.own.sheet import BLANKS_AMONG_NUMBERS, Column, Sheet
from explorer.settings import UserError, named, quote

LARGEST = 1e100  # its square, summed over any table, is still finite

_CURRENCY = r"[A-Z]{0,2}[$€£¥₹]|USD|EUR|GBP|CHF"
_NUMERAL = re.compile(
    rf"""['=]*"*(?P<before>[-+(]?) ?(?P<currency>{_CURRENCY})? ?(?P<sign>[-+(]?)"""
    r"(?P<number>(?P<digits>[.,]?[0-9](?:[0-9.,]|[ '’](?=[0-9]{3}))*)(?:[eE][-+]?[0-9]+(?! ?%))?)"
    rf' ?(?P<unit>{_CURRENCY}|%|°?[^\W\d_][^\W_]{{0,5}}(?:/\w+)?|°)?(?P<close>\)?)"*'
)
_FORM = r"(\d*|[1-9]\d{0,2}((G\d\d)*(G\d{3})+|([ '’]\d{3})+))(M\d*)?"
_OTHER = {".": ",", ",": "."}
_FORMS = {m: re.compile(_FORM.replace("M", f"[{m}]").replace("G", f"[{_OTHER[m]}]")) for m in ".,"}
_NONZERO_AS_ONE = str.maketrans("23456789", "1" * 8)


class Numeral(NamedTuple):
    sign: str
    digits: str
    span: slice  # of the digits and any exponent
    unit: str
    marks: str  # the decimal marks with which it is well formed


def parse_numeral(text: str) -> Numeral | None:
    text = text.replace("−", "-").replace("–", "-")
    if not (found := len(text) < 400 and _NUMERAL.fullmatch(text)):
        return None
    signs, digits = found["before"] + found["sign"] + found["close"], found["digits"]
    if signs not in ("", "+", "-", "()") or (found["currency"] and found["unit"]):
        return None
    marks = "".join(mark for mark, form in _FORMS.items() if form.fullmatch(digits))
    unit, sign = found["currency"] or found["unit"] or "", "-" * (signs in ("-", "()"))
    return Numeral(sign, digits, slice(*found.span("number")), unit, marks)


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
    """Cells of one shape, such as $1,204 and $7,901, are judged together. That is far quicker."""
    texts, text_of_row = column.distinct
    shaped = "\n".join(texts).translate(_NONZERO_AS_ONE)
    if re.search(r"[^\W\d_eE]1", shaped):  # a digit may be part of a unit, as in m2 and m3
        shaped = "\n".join(texts)
    shape_of_text, shapes = pd.factorize(np.array(shaped.split("\n"), dtype=object))
    shape_of_row = shape_of_text[text_of_row]
    numerals = {i: numeral for i, shape in enumerate(shapes) if (numeral := parse_numeral(shape))}
    mark, regular = _convention(column, sheet, numerals, shape_of_row)

    blank = [i for i, shape in enumerate(shapes) if shape.lower() in BLANKS_AMONG_NUMBERS]
    if (odd := ~np.isin(shape_of_row, [*regular, *blank])).any():
        words = named("missing", ",".join(text[:40] for text in column.take(odd).distinct[0][:4]))
        roles = f"{named('categorical', column.name)} or {named('drop', column.name)}"
        why = f"is not a number like the rest. Correct it, or use {words}, {roles}."
        raise _bad_cell(column, sheet, odd, why)
    plain = "\n".join(
        f"{one.sign}{text[one.span]}{'e-2' * (one.unit == '%')}" if one else "nan"
        for text, one in zip(texts, map(regular.get, shape_of_text.tolist()), strict=True)
    ).translate(str.maketrans(f"{mark}−–", ".--", f" '’{_OTHER[mark]}"))
    return np.array([*map(float, plain.split())])[text_of_row]


def _convention(
    column: Column, sheet: Sheet, numerals: dict[int, Numeral], shape_of_row: NDArray[np.intp]
) -> tuple[str, dict[int, Numeral]]:
    """The decimal mark that most cells have, and the shapes with that mark and the usual unit."""
    counts, units, votes = np.bincount(shape_of_row), Counter({"": 0}), Counter({".": 0, ",": 0})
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
        marked = np.isin(shape_of_row, [i for i, one in numerals.items() if used in one.digits])
        plain = any(used not in one.digits and one.digits != "0" for one in numerals.values())
        if not sheet.mark and plain and marked.any():
            cure = "Save the file without thousands separators, or with a fourth decimal."
            text = column.take(marked).distinct[0][0]
            why = f"may be {text.replace(used, '.')} or {text.replace(used, '')}. {cure}"
            raise _bad_cell(column, sheet, marked, why)
    # Beside 1.5, a lone 1,234 is more likely a slip than a thousand. 1,234.5 would settle it.
    group = _OTHER[mark]
    grouped = in_doubt or any(n.marks == mark and group in n.digits for n in numerals.values())
    regular = {
        i: one
        for i, one in numerals.items()
        if one.unit in allowed and mark in one.marks and (grouped or group not in one.digits)
    }
    return mark, regular


def _bad_cell(column: Column, sheet: Sheet, bad: NDArray[np.bool_], why: str) -> UserError:
    value, row = column.take(bad).distinct[0][0], sheet.rows[bad][0]
    more = f" (one of {bad.sum():,} such cells)" * int(bad.sum() > 1)
    return UserError(f"Column {quote(column.name)}, row {row}: {quote(value)}{more} {why}")
