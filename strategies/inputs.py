"""Taking data as scikit-learn's users pass it. The caller's own arrays are never written to."""

from collections.abc import Iterable
from numbers import Integral, Real
from typing import Any

import numpy as np
from scipy import sparse

from strategies.arrays import Floats, Indices, Matrix
from strategies.errors import InputError

LARGEST_VALUE = 1e50
MOST_CLASSES = 500
# Sparse rows this narrow are faster, and no larger, as dense ones.
NARROWEST_SPARSE = 32


def as_matrix(X: Any, name: str, width: int | None = None) -> Matrix:
    try:
        given: Matrix = sparse.csr_array(X) if sparse.issparse(X) else np.asarray(X)
        if given.dtype.kind in "cmM":
            raise TypeError(f"it holds {given.dtype} values")
        order = {"order": "C"} if isinstance(given, np.ndarray) else {}
        matrix = given.astype(np.float64, **order)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"{name} must be a table of real numbers: {error}.") from None
    if sparse.issparse(matrix):
        matrix.sum_duplicates()
        if matrix.shape[-1] < NARROWEST_SPARSE:
            matrix = matrix.toarray()
    if matrix.shape == (0,) and width is not None:
        matrix = matrix.reshape(0, width)
    if matrix.ndim != 2 or not matrix.shape[1]:
        raise InputError(
            f"{name} must have a row for each point and a column for each feature, "
            f"but its shape is {matrix.shape}."
        )
    if width is not None and matrix.shape[1] != width:
        raise InputError(
            f"The shapes do not match: {name} has {matrix.shape[1]} features, not {width}."
        )
    values = matrix if isinstance(matrix, np.ndarray) else matrix.data
    if values.size and not max(values.max(), -values.min()) <= LARGEST_VALUE:
        raise InputError(_first_bad_value(matrix, name))
    return matrix


def _first_bad_value(matrix: Matrix, name: str) -> str:
    cells = sparse.coo_array(matrix)
    first = np.argmin(np.abs(cells.data) <= LARGEST_VALUE)
    value = cells.data[first]
    what = "NaN" if np.isnan(value) else "infinity" if np.isinf(value) else f"{value:g}"
    return (
        f"{name} holds {what} at row {cells.row[first]}, column {cells.col[first]}. "
        f"Features must be finite, and within ±{LARGEST_VALUE:g}."
    )


def columns_of(X: Any) -> list[Any] | None:
    return list(X.columns) if hasattr(X, "columns") else None


def check_columns(name: str, columns: Any, other_name: str, others: Any) -> None:
    """DataFrames are read by position, so differently ordered columns would pass unnoticed."""
    if None not in (columns, others) and columns != others:
        raise InputError(f"{name} and {other_name} must have the same columns, in one order.")


def as_labels(y: Any, name: str, rows: int) -> list[Any]:
    labels = np.asarray(y, dtype=None if hasattr(y, "dtype") else object)
    if labels.shape not in ((rows,), (rows, 1)):
        raise InputError(
            f"The shapes do not match: {name} has shape {labels.shape}, but there are {rows} rows."
        )
    return labels.ravel().tolist()


def as_classes(labels: Any, name: str) -> list[Any]:
    """The distinct labels, in sort order."""
    if isinstance(labels, str) or not isinstance(labels, Iterable):
        raise InputError(f"{name} must be a list of labels, not {labels!r}.")
    try:
        classes = sorted({c.item() if isinstance(c, np.generic) else c for c in set(labels)})
        complete = all(c is not None and c == c and c not in (np.inf, -np.inf) for c in classes)
    except TypeError:
        complete = False
    if not complete:
        raise InputError(f"{name} has a missing label (NaN or None), infinity, or mixed types.")
    if len(classes) > MOST_CLASSES:
        raise InputError(
            f"{name} has {len(classes):,} classes, and the limit is {MOST_CLASSES}. "
            "If it is a measurement, group its values into classes."
        )
    return classes


def coded(labels: list[Any], classes: list[Any], name: str) -> Floats:
    """Labels as the core has them. Of two classes the later is +1; more count from 0."""
    codes: Any = range(len(classes))
    if len(classes) == 1:
        codes = [-1 if isinstance(classes[0], Real) and classes[0] <= 0 else 1]
    elif len(classes) == 2:
        codes = -1, 1
    code_of = dict(zip(classes, codes, strict=True))
    try:
        return np.array([code_of[label] for label in labels], float)
    except (KeyError, TypeError) as wrong:
        known = ", ".join(map(repr, classes[:12])) + (", …" if len(classes) > 12 else "")
        raise InputError(f"{name} has {wrong}, which is none of the classes: {known}.") from None


def as_positions(positions: Any, name: str, rows: int) -> Indices:
    given = np.asarray(positions)
    if given.ndim != 1 or (given.size and given.dtype.kind not in "iu"):
        mask = " For a mask, give np.flatnonzero(mask)." * (given.dtype == bool)
        raise InputError(f"{name} must be a list of row positions, which are whole numbers.{mask}")
    outside = given[(given < 0) | (given >= rows)]
    if outside.size:
        raise InputError(f"{name} names row {outside[0]}, but the rows are 0 to {rows - 1}.")
    if len(set(given.tolist())) < len(given):
        rows_given, counts = np.unique(given, return_counts=True)
        raise InputError(f"{name} names row {rows_given[counts.argmax()]} twice.")
    return given.astype(np.intp)


def as_count(value: Any, name: str, least: int = 0) -> int:
    if not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} must be a whole number of at least {least}, not {value!r}.")
    return int(value)


def as_strengths(C: Any, alpha: Any) -> tuple[float, float]:
    if not (isinstance(C, Real) and 1 / LARGEST_VALUE <= float(C) <= LARGEST_VALUE):
        raise InputError(f"C must be positive and finite (1e-50 to 1e50), not {C!r}.")
    if not (isinstance(alpha, Real) and 0 <= float(alpha) <= LARGEST_VALUE):
        raise InputError(f"alpha must be a finite number of at least 0, not {alpha!r}.")
    return float(C), float(alpha)
