"""The rows of a run, the points that are scored against them, and the labels given so far."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from types import FunctionType
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from strategies.arrays import (
    Floats,
    Indices,
    Matrix,
    lazy,
    products,
    read_only,
    squared_norms,
    table_blocks,
    take,
    with_constant,
)

# The inner products of this many rows take 200 MB.
MOST_GRAM_ROWS = 5000
# With more features than this, looking a product up is quicker than computing it.
WIDE = 64
# The order of the two rows in every two-class table of P(y|x) or V(x, y).
SIGNS = read_only(np.array([1.0, -1.0]))

Value = TypeVar("Value")


class Problem:
    """What stays the same through a run: its rows, and whatever is worth computing just once."""

    def __init__(self, X: Matrix, seed: int = 0) -> None:
        self.X, self.seed = X, seed
        self.count, self.features = X.shape
        # A column that no row uses gets no weight, so sparse rows are narrowed to the others.
        self.used = None if isinstance(X, np.ndarray) else np.unique(X.indices)
        self.rows, _ = self.narrowed(X)
        self.squared_norms = squared_norms(self.rows)
        self.longest = float(np.sqrt(self.squared_norms.max(initial=1.0)))
        self._by_name: dict[Any, Any] = {}
        self._by_identity: WeakKeyDictionary[Any, Any] = WeakKeyDictionary()
        self._lock = threading.RLock()

    def __reduce__(self) -> tuple[Any, ...]:
        return Problem, (self.X, self.seed)

    def narrowed(self, X: Matrix) -> tuple[Matrix, Floats | float]:
        """Rows in the used columns and the constant, and the squared norm of what is left out."""
        if self.used is None:
            return with_constant(X), 0.0
        left_out = X.copy()
        left_out.data[np.isin(X.indices, self.used)] = 0
        return with_constant(X[:, self.used]), squared_norms(left_out)

    def widened(self, weights: Floats) -> Floats:
        if self.used is None:
            return weights
        full = np.zeros(self.features + 1)
        full[self.used], full[-1] = weights[:-1], weights[-1]
        return full

    def once(self, compute: Callable[[Matrix], Value]) -> Value:
        """`compute(X)`, kept for the rest of the run."""
        name = _lasting_name(compute)
        known: Any = self._by_name if name else self._by_identity
        with self._lock:
            if (key := name or compute) not in known:
                known[key] = compute(self.X)
            return known[key]

    @property
    def gram(self) -> Floats | None:
        """The inner products of all rows, if there are few enough to keep."""
        return self.once(_gram) if self.count <= MOST_GRAM_ROWS else None

    @lazy
    def rounded_gram(self) -> np.ndarray:
        """The same in single precision, for sums that wait on memory."""
        return np.asarray(self.gram, np.float32)


def _lasting_name(compute: Any) -> Any:
    """What a user's code shares with the copy of it that each round gets, if that settles it."""
    if isinstance(compute, FunctionType):
        bound = compute.__closure__ or compute.__defaults__ or compute.__kwdefaults__
        return None if bound else (compute.__module__, compute.__code__)
    if isinstance(compute, type) and "<locals>" not in compute.__qualname__:
        return compute.__module__, compute.__qualname__
    return compute if isinstance(compute, np.ufunc) else None


def _gram(X: Matrix) -> Floats:
    gram = np.empty((X.shape[0],) * 2)
    for part in table_blocks(*gram.shape):
        gram[part] = products(X[part], X) + 1
    return gram


class Points:
    """Some `rows` of a problem, or else other points with the features `X`."""

    def __init__(self, problem: Problem, rows: Indices | None, X: Matrix = None) -> None:
        self.problem, self.rows, self._X = problem, rows, X
        self.placed: Any = None  # where the model has put them, kept for it

    def __len__(self) -> int:
        return int(self._X.shape[0] if self.rows is None else len(self.rows))

    def __getitem__(self, which: Any) -> "Points":
        if self.rows is None:
            some = Points(self.problem, None, take(self._X, which))
        else:
            some = Points(self.problem, self.rows[which])
        some.placed = self.placed and self.placed[which]
        return some

    @lazy
    def X(self) -> Matrix:
        return self._X if self.rows is None else self.problem.X[self.rows]

    @property
    def squared_norms(self) -> Floats:
        if self.rows is None:
            return squared_norms(self._X) + 1
        return self.problem.squared_norms[self.rows]

    def products(self, others: "Points") -> Floats:
        """Each point's inner product with each of the others, the constant feature included."""
        if self.rows is not None and others.rows is not None and self.problem.features > WIDE:
            gram = self.problem.gram
            if gram is not None:
                few, many = sorted([self.rows, others.rows], key=len)
                table = np.asarray(gram.take(few, axis=0).take(many, axis=1))
                return table if few is self.rows else np.ascontiguousarray(table.T)
        return products(self.X, others.X) + 1


@dataclass(eq=False, slots=True)
class Labelling:
    """Which rows have which label. `labels` are all that there can be: +1 and −1, or 0, 1, 2, …"""

    problem: Problem
    labels: Floats
    labeled_rows: Indices
    y: Floats
    pool_rows: Indices

    @classmethod
    def of(cls, problem: Problem, classes: int, rows: Indices, y: Floats) -> "Labelling":
        labels = SIGNS if classes == 2 else read_only(np.arange(float(classes)))
        pool = np.delete(np.arange(problem.count), rows)
        return cls(problem, labels, read_only(rows), read_only(y), read_only(pool))

    def plus(self, positions: Indices, y: Floats) -> "Labelling":
        """With labels for these positions of the pool."""
        pool = self.pool_rows
        if len(positions) == 1:  # the usual case, in which `delete` would be most of the cost
            rest = np.concatenate([pool[: positions[0]], pool[positions[0] + 1 :]])
        else:
            rest = np.delete(pool, positions)
        rows, y = np.concatenate([self.labeled_rows, pool[positions]]), np.concatenate([self.y, y])
        return Labelling(self.problem, self.labels, read_only(rows), read_only(y), read_only(rest))

    def table_rows(self, y: Floats) -> Indices:
        """The row of each label in a table of P or V."""
        return (y < 0 if len(self.labels) == 2 else y).astype(np.intp)
