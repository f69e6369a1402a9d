"""Numbers as people write them: 1.5, 1,5, 1 234,50 €, (12), 7%."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from explorer.data.own.sheet import BLANKS_AMONG_NUMBERS, Column
from explorer.settings import UserError
from explorer.settings.errors import quote

LARGEST = 1e100  # its square, summed over any table, is still finite
PROBE = 50

_CURRENCY = r"[A-Z]{0,2}[$€£¥₹]|USD|EUR|GBP|CHF"
_NUMERAL = re.compile(
    rf"(?P<before>[-+(]?) ?(?P<currency>{_CURRENCY})? ?(?P<sign>[-+(]?)"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,]|[ '’](?=[0-9]{3}))*)(?P<exponent>[eE][-+]?[0-9]+)?"
    rf" ?(?P<unit>{_CURRENCY}|%|°?[^\W\d_][^\W_]{{0,5}}(?:/\w+)?|°)?(?P<close>\)?)"
)
_WELL_FORMED = {
    mark: re.compile(
        rf"(\d*|[1-9]\d{{0,2}}(({group}\d\d)*({group}\d{{3}})+|([ '’]\d{{3}})+))([{mark}]\d*)?"
    )
    for mark, group in ((".", ","), (",", r"\."))
}
_MAY_BE_GROUPED = r"^[-+]?([1-9][0-9]{0,2}[.,][0-9]{3}|[0-9]+)$"
_OTHER = {".": ",", ",": "."}


@dataclass(frozen=True)
class Numeral:
    sign: str
    digits: str
    exponent: str
    unit: str

    @property
    def marks(self) -> str:
        """The decimal marks with which it is well formed."""
        return "".join(mark for mark, form in _WELL_FORMED.items() if form.fullmatch(self.digits))


def parse_numeral(text: str) -> Numeral | None:
    text = text.replace("−", "-").replace("–", "-").lstrip("'=").strip('"')
    found = _NUMERAL.fullmatch(text) if len(text) < 400 else None
    if found is None:
        return None
    signs = found["before"] + found["sign"] + found["close"]
    if signs not in ("", "+", "-", "()") or (found["currency"] and found["unit"]):
        return None
    unit = found["currency"] or found["unit"] or ""
    sign = "" if signs in ("", "+") else "-"
    return Numeral(sign, found["digits"], found["exponent"] or "", unit)


def is_numeral(text: str) -> bool:
    """Whether it is a number, at most with a currency or percent sign."""
    numeral = parse_numeral(text)
    return numeral is not None and not numeral.unit.isalpha()


class BadCell(UserError):
    """A cell that spoils a column of numbers."""

    def __init__(self, column: Column, index: int, rows: NDArray[np.int64], why: str) -> None:
        value = quote(str(column.cells[index].as_py()).strip())
        super().__init__(f"Column {quote(column.name)}, row {rows[index]}: {value} {why}")


@dataclass(frozen=True)
class Numbers:
    """A column's values, read with `mark` as the decimal mark ("" if it has none).

    `if_grouped` holds the other reading where the mark may as well separate thousands.
    """

    values: NDArray[np.float64]
    mark: str = ""
    if_grouped: NDArray[np.float64] | None = None


def _floats(cells: pa.Array) -> NDArray[np.float64] | None:
    try:
        cells[:PROBE].cast(pa.float64())  # a failure costs far more for each cell than a success
        return cells.cast(pa.float64()).to_numpy(zero_copy_only=False)
    except pa.ArrowInvalid:
        return None


def plain_numbers(cells: pa.Array) -> Numbers | None:
    """The fast way, for cells that are bare numbers or blanks, with at most one kind of mark."""
    if pa.types.is_floating(cells.type):
        return Numbers(cells.to_numpy(zero_copy_only=False))
    validity, offsets, buffer = cells.buffers()
    characters = buffer.to_pybytes() if buffer else b""
    mark = "," if b"," in characters else "." if b"." in characters else ""
    values = None
    if mark != ",":
        values = _floats(cells)
    elif b"." not in characters:
        pointed = [validity, offsets, pa.py_buffer(characters.replace(b",", b"."))]
        values = _floats(
            pa.Array.from_buffers(cells.type, len(cells), pointed, offset=cells.offset)
        )
    if values is None:
        trimmed = pc.utf8_trim_whitespace(cells)
        blank = pc.is_in(pc.ascii_lower(trimmed), pa.array(sorted(BLANKS_AMONG_NUMBERS)))
        if not blank.true_count and trimmed.equals(cells):
            return None
        # Through a filter, so that no character of a blank is left in the buffer.
        kept = pc.invert(blank)
        return plain_numbers(
            pc.replace_with_mask(pa.nulls(len(cells), pa.string()), kept, trimmed.filter(kept))
        )

    if mark and all(
        pc.all(pc.match_substring_regex(part, _MAY_BE_GROUPED), min_count=0).as_py()
        for part in (cells[:PROBE], cells)
    ):
        return Numbers(values, mark, _floats(pc.replace_substring(cells, mark, "")))
    return Numbers(values, mark)


def written_numbers(column: Column, rows: NDArray[np.int64]) -> Numbers:
    """A column of numbers with units or grouped digits. Any other cell in it is an error."""
    texts, indices = column.distinct
    counts = np.bincount(indices)
    given = {i: parse_numeral(text) for i, text in enumerate(texts) if not is_blank(text)}
    numerals = {i: numeral for i, numeral in given.items() if numeral is not None}

    units: Counter[str] = Counter()
    for i, numeral in numerals.items():
        units[numeral.unit] += counts[i]
    # A currency sign may be left out, unlike % or kg, without which the scale is in doubt.
    currencies = [unit for unit, _ in units.most_common() if re.fullmatch(_CURRENCY, unit)]
    allowed = {"", currencies[0]} if currencies else {units.most_common(1)[0][0]}

    fits = {i: numeral.marks for i, numeral in numerals.items()}
    votes = {mark: sum(counts[i] for i in fits if fits[i] == mark) for mark in ".,"}
    mark = max(votes, key=votes.__getitem__)
    if not votes[mark]:
        mark = max(".,", key=lambda m: sum(counts[i] for i in fits if m in numerals[i].digits))
    # Beside 1.5, a lone 1,234 is more likely a slip than a thousand. 1,234.5 would settle it.
    group = _OTHER[mark]
    grouping = any(fits[i] == mark and group in numerals[i].digits for i in fits)

    bare: list[str | None] = [None] * len(texts)
    faults = []
    for i, parsed in given.items():
        if (
            parsed is None
            or parsed.unit not in allowed
            or mark not in fits[i]
            or (group in parsed.digits and not grouping)
            or (parsed.exponent and parsed.unit == "%")
        ):
            faults.append(i)
            continue
        digits = re.sub(f"[ '’{group}]", "", parsed.digits)
        bare[i] = parsed.sign + digits + ("e-2" if parsed.unit == "%" else parsed.exponent)
    if faults:
        wrong = np.flatnonzero(np.isin(indices, faults))
        more = f" (one of {len(wrong):,} such cells)" if len(wrong) > 1 else ""
        cure = "Correct or empty it; if the column holds codes, remove it or spell them as words."
        raise BadCell(column, wrong[0], rows, f"is not a number like the rest{more}. {cure}")

    numbers = plain_numbers(pa.array(bare, pa.string()).take(indices))
    assert numbers is not None
    return Numbers(numbers.values, mark) if votes[mark] else numbers


def is_blank(text: str) -> bool:
    return text.lower() in BLANKS_AMONG_NUMBERS


def settle(
    column: Column, numbers: Numbers, marks: set[str], usual_mark: str, rows: NDArray[np.int64]
) -> tuple[NDArray[np.float64], bool]:
    """The column's values, and whether its mark was taken to separate thousands.

    `marks` are the decimal marks that the file's other columns leave no doubt about.
    """
    values, if_grouped = numbers.values, numbers.if_grouped
    if if_grouped is None:
        return values, False
    if len(marks) == 1:
        grouped = numbers.mark not in marks
    elif numbers.mark == usual_mark == ".":
        grouped = False
    elif not np.any((values == if_grouped) & (values != 0)):
        grouped = False  # every cell has the mark, so the readings differ only in their unit
    else:
        index = int(np.argmax(np.abs(if_grouped) > np.abs(values)))
        raise BadCell(
            column,
            index,
            rows,
            f"may be {values[index]:g} or {if_grouped[index]:g}, and no other cell tells which. "
            "Save the file without thousands separators, or with a fourth decimal.",
        )
    return (if_grouped if grouped else values), grouped
