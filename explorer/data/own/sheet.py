"""A file's cells, before any meaning is given to them."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from scipy import sparse

from explorer.data.own.wording import folded, on_one_line

BLANKS = frozenset({"", "na", "n/a", "n.a.", "#n/a", "#na", "<na>", "nan", "null", "?", "\\n"})
# Among words these may be categories, as in "none, mild, severe" or "+, -".
BLANKS_AMONG_NUMBERS = BLANKS | {"none", "nil", "missing", "-", "--", "–", "—", "."}


@dataclass(frozen=True, eq=False)
class Column:
    """`cells` are text or float64. `header` is None in a file that has no header row."""

    header: str | None
    position: int
    cells: pa.Array

    @property
    def name(self) -> str:
        return on_one_line(self.header or "") or f"column {self.position + 1}"

    @cached_property
    def distinct(self) -> tuple[list[str], NDArray[np.int32]]:
        """The distinct cells as trimmed text, and each row's index into them."""
        coded = self.cells.cast(pa.string()).fill_null("").dictionary_encode()
        texts = [on_one_line(text).strip('"').strip() for text in coded.dictionary.to_pylist()]
        return texts, coded.indices.to_numpy()

    def take(self, rows: NDArray[np.int64] | slice) -> "Column":
        cells = self.cells[rows] if isinstance(rows, slice) else self.cells.take(rows)
        return replace(self, cells=cells)


def category_key(text: str) -> str:
    """Spacing, letter case and a full stop after a word do not make another category."""
    return re.sub(r"(?<=[^\W\d]{2})\.$", "", folded(text))


@dataclass(frozen=True)
class Categories:
    """A column's values in canonical order. `codes` index `keys` and `names`; -1 is a blank."""

    keys: list[str]
    names: list[str]
    codes: NDArray[np.int64]

    @classmethod
    def of(cls, column: Column, key: Callable[[str], str] = category_key) -> "Categories":
        texts, indices = column.distinct
        text_keys = [key(text) for text in texts]
        keys = sorted(set(text_keys) - BLANKS)
        # Each is shown in its commonest spelling.
        spellings = sorted(zip(np.bincount(indices).tolist(), texts, text_keys, strict=True))
        name_of = {text_key: text for _, text, text_key in spellings}
        code_of = {text_key: code for code, text_key in enumerate(keys)}
        codes = np.array([code_of.get(text_key, -1) for text_key in text_keys], dtype=np.int64)
        return cls(keys, [name_of[text_key] for text_key in keys], codes[indices])


@dataclass(frozen=True)
class Sheet:
    """Columns of equal length, and each row's number in the file.

    `label` is the class column's position where the format fixes it. `matrix` holds the features
    if they are sparse. `usual_mark` is the decimal mark that files of this kind have.
    """

    columns: list[Column]
    rows: NDArray[np.int64]
    remarks: list[str] = field(default_factory=list)
    label: int | None = None
    matrix: sparse.csr_array | None = None
    usual_mark: str = "."
