"""What a trial is drawn from: a fixed table, or a generator."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from explorer.data.roles import Roles
from explorer.settings import Reading


class EncodedColumn(NamedTuple):
    """The columns of a sparse matrix that came from one column of a user's table."""

    role: str
    start: int
    stop: int


@dataclass(frozen=True, eq=False)
class Table:
    """A fixed labelled data set.

    `X` is float64, dense or CSR, and `y` is ±1, or 0…K−1 for more classes. A user's own table
    (`own`) may have NaN in `X`; it is split by class, imputed and scaled. `rows` gives each row's
    number in its source. Rows that share a number in `groups` are copies, and stay in one half.
    """

    name: str
    X: NDArray[np.float64] | sparse.csr_array
    y: NDArray[np.int64]
    own: bool = False
    columns: tuple[str, ...] = ()
    classes: tuple[str, ...] = ("negative", "positive")
    rows: NDArray[np.int64] | None = None
    note: str = ""
    roles: Roles | None = None
    spans: tuple[EncodedColumn, ...] = ()
    groups: NDArray[np.int64] | None = None

    @property
    def label(self) -> str:
        return self.roles.label if self.roles else ""

    @property
    def reading(self) -> Reading:
        return self.roles.reading if self.roles else Reading()

    @cached_property
    def digest(self) -> str:
        """A hash of the numbers, whatever file they came from, and of how they are to be used."""
        X = self.X
        parts = [X] if isinstance(X, np.ndarray) else [X.indptr, X.indices, X.data]
        digest = hashlib.sha256()
        for part in (X.shape, self.y, *parts):
            digest.update(np.ascontiguousarray(part, dtype="<f8").data)
        if self.spans or self.groups is not None:
            digest.update(ascii(([*map(tuple, self.spans)], self.groups is None)).encode())
        return digest.hexdigest()


@dataclass(frozen=True)
class Generated:
    """A synthetic set, drawn afresh for each trial."""

    name: str


Source = Table | Generated


def labels_of(class_of: NDArray[np.int64], classes: int) -> NDArray[np.int64]:
    """The labels that stand for class numbers from 0."""
    return 2 * class_of - 1 if classes == 2 else class_of
