"""A table's cells, before any meaning is given to them."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Sequence, Set
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from explorer.data.own.keys import class_key, folded, is_plain_number
from explorer.data.roles import LABEL, LEFT_OUT, TableError
from explorer.settings import named, quote, unknown_name
from explorer.wording import on_one_line, quoted

BLANKS = frozenset({"", "na", "n/a", "n.a.", "#n/a", "#na", "<na>", "nan", "null", "?", "\\n"})
# Among words these may be categories, as in "none, mild, severe" or "+, -".
BLANKS_AMONG_NUMBERS = BLANKS | {"none", "nil", "missing", "-", "--", "–", "—", "."}
_ERROR_MARK = re.compile(r"#{3,}|#[A-ZÉ/0¡¿]+[!?]|#N/?[VD]|Err:\d{3}")  # as spreadsheets write


class Categories(NamedTuple):
    """A column's values in canonical order. `codes` index the other three; -1 is a blank."""

    keys: list[str]
    names: list[str]
    codes: NDArray[np.int64]
    counts: NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class Column:
    """`cells` are float64, or objects that stand for their text. Without a header row, `header`
    is None. A `nominal` one is declared to hold categories, and one with a `fault` is unusable.
    """

    header: str | None
    position: int
    cells: NDArray[Any]
    nominal: bool = False
    fault: str = ""

    @property
    def name(self) -> str:
        return on_one_line(self.header or "") or f"column {self.position + 1}"

    @cached_property
    def distinct(self) -> tuple[list[str], NDArray[np.intp]]:
        """The distinct cells as trimmed text, and each row's index into them."""
        indices, values = pd.factorize(self.cells)
        texts = [*map(_text, values.tolist()), *[""] * (-1 in indices)]
        return texts, indices % len(texts)

    def categories(self, key: Callable[[str], str], blanks: Set[str] = BLANKS) -> Categories:
        texts, indices = self.distinct
        text_keys = [*map(key, texts)]
        code_of = {one: code for code, one in enumerate(sorted(set(text_keys) - blanks))}
        # Each is shown in its commonest spelling.
        spellings = sorted(zip(np.bincount(indices).tolist(), texts, text_keys, strict=True))
        name_of = {text_key: text for _, text, text_key in spellings}
        codes = np.array([code_of.get(text_key, -1) for text_key in text_keys])[indices]
        counts = np.bincount(codes + 1, minlength=len(code_of) + 1)[1:]
        return Categories([*code_of], [name_of[one] for one in code_of], codes, counts)

    def take(self, rows: NDArray[Any] | slice) -> "Column":
        return replace(self, cells=self.cells[rows])

    def without(self, missing: Collection[str]) -> "Column":
        """With these values as empty cells."""
        keys = set(map(class_key, missing))
        if self.cells.dtype == float:
            gone = np.isin(self.cells, [float(key) for key in keys if is_plain_number(key)])
        else:
            gone = np.array([class_key(text) in keys for text in self.distinct[0]])
            gone = gone[self.distinct[1]]
        return replace(self, cells=np.where(gone, np.nan, self.cells))


def _text(cell: object) -> str:
    text = str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)
    text = on_one_line(text).strip('"').strip()
    return "" if _ERROR_MARK.fullmatch(text) else text


@dataclass(frozen=True, eq=False)
class Feature:
    """A column in its role. `values` are numbers, or index the `levels` that get an indicator."""

    column: Column
    role: str
    reason: str
    values: NDArray[np.float64] = field(default_factory=lambda: np.empty(0))
    levels: Sequence[str] = ()
    fault: str = ""

    @property
    def is_used(self) -> bool:
        return self.role not in (LABEL, LEFT_OUT)


@dataclass
class Sheet:
    """Columns of equal length, each row's number in its source, and a row's cells as `written`.

    `label` is the class column's position where the format fixes it. `matrix` holds the features
    if they are sparse. `mark` is the file's decimal mark, unless that is in doubt.
    """

    columns: list[Column]
    rows: NDArray[np.int64]
    written: Callable[[int], Sequence[Any]]
    remarks: list[str] = field(default_factory=list)
    label: int | None = None
    matrix: sparse.csr_array | None = None
    mark: str = "."
    sheets: tuple[str, ...] = ()  # all those of its workbook
    length: int = 0  # before any rows were taken out

    def __post_init__(self) -> None:
        self.length = self.length or len(self.rows)
        uses = Counter(folded(column.name) for column in self.columns)
        for c in (column for column in self.columns if uses[folded(column.name)] > 1):
            self.columns[c.position] = replace(c, header=f"{c.name} (column {c.position + 1})")

    def take(self, rows: NDArray[np.bool_]) -> "Sheet":
        columns = [column.take(rows) for column in self.columns]
        matrix = None if self.matrix is None else self.matrix[rows]
        return replace(self, columns=columns, rows=self.rows[rows], matrix=matrix)

    def position(self, name: str, setting: str) -> int:
        """That of the column which a setting names, or gives the number of."""
        names = [column.name for column in self.columns]
        for known in [*map(folded, names)], [str(i + 1) for i in range(len(names))]:
            if folded(name) in known:
                return known.index(folded(name))
        cure = f"Give {named(setting)} a number from 1, or one of {quoted(names, 30)}."
        raise unknown_name("column", name, names, cure)


def choose_sheet(asked: str | None, names: list[str], tables: list[str]) -> str:
    """The sheet of a workbook, or the file of an archive, that holds the table."""
    found = tables if asked is None else [name for name in names if folded(name) == folded(asked)]
    if len(found) != 1:
        why = "It has several tables" if asked is None else f"It has no sheet {quote(asked)}"
        message = f"{why}. Choose with {named('sheet')}: {quoted(found or names, 30)}."
        raise TableError(message, sheets=found or names)
    return found[0]


def cells_of(series: pd.Series) -> NDArray[Any]:
    if series.dtype.kind in "iuf":
        return series.to_numpy(np.float64, na_value=np.nan)
    return np.asarray(series, dtype=object)
