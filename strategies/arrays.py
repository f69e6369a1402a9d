"""Small things that work alike on dense and sparse rows."""

from collections.abc import Callable, Iterator
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Matrix = Any  # a C-ordered float64 array, or a CSR array

# The most numbers in any temporary table of candidates against rows.
TABLE_SIZE = 2_000_000

Value = TypeVar("Value")


class lazy(Generic[Value]):
    """`functools.cached_property` without Python 3.11's lock, which all instances share."""

    def __init__(self, compute: Callable[[Any], Value]) -> None:
        self.compute = compute
        self.__doc__ = compute.__doc__

    def __get__(self, instance: Any, owner: type) -> Value:
        if instance is None:
            return self  # type: ignore[return-value]
        value = instance.__dict__[self.compute.__name__] = self.compute(instance)
        return value


def blocks(count: int, size: int) -> Iterator[slice]:
    size = max(size, 1)
    return (slice(start, start + size) for start in range(0, count, size))


def table_blocks(count: int, width: int) -> Iterator[slice]:
    """Slices of `count` rows, few enough at a time that rows × `width` stays small."""
    return blocks(count, TABLE_SIZE // max(width, 1))


def dense(X: Matrix) -> Floats:
    return X if isinstance(X, np.ndarray) else X.toarray()


def take(X: Matrix, which: Indices | slice) -> Matrix:
    """`take` is several times faster than indexing, and releases the interpreter's lock."""
    plain = isinstance(X, np.ndarray) and isinstance(which, np.ndarray)
    return X.take(which, axis=0) if plain else X[which]


def with_constant(X: Matrix) -> Matrix:
    """A copy with the last feature of 1 that carries the intercept."""
    if not isinstance(X, np.ndarray):
        return sparse.hstack([X, sparse.csr_array(np.ones((X.shape[0], 1)))], format="csr")
    extended = np.ones((len(X), X.shape[1] + 1))
    extended[:, :-1] = X
    return extended


def stacked(top: Matrix, bottom: Matrix) -> Matrix:
    if isinstance(top, np.ndarray) and isinstance(bottom, np.ndarray):
        return np.vstack([top, bottom])
    return sparse.vstack([sparse.csr_array(top), sparse.csr_array(bottom)], format="csr")


def squared_norms(X: Matrix) -> Floats:
    return np.einsum("ij,ij->i", X, X) if isinstance(X, np.ndarray) else X.power(2).sum(axis=1)


def products(A: Matrix, B: Matrix) -> Floats:
    """The inner product of every row of A with every row of B."""
    if isinstance(A, np.ndarray) or isinstance(B, np.ndarray):
        return np.ascontiguousarray(A @ B.T)
    from sklearn.utils.extmath import safe_sparse_dot

    # Several times quicker than a sparse result, which the constant feature would fill.
    return safe_sparse_dot(A, B.T, dense_output=True)


def read_only(X: Matrix) -> Matrix:
    for part in (X,) if isinstance(X, np.ndarray) else (X.data, X.indices, X.indptr):
        part.setflags(write=False)
    return X
