"""Taking data as scikit-learn's users pass it. The caller's own arrays are never written to."""

from numbers import Integral, Real
from typing import Any

import numpy as np
from scipy import sparse

from strategies.arrays import Floats, Indices, Matrix
from strategies.errors import InputError

LARGEST_VALUE = 1e50
# Sparse rows this narrow are faster, and no larger, as dense ones.
NARROWEST_SPARSE = 32


def as_matrix(X: Any, name: str, width: int | None = None) -> Matrix:
    try:
        given: Matrix = sparse.csr_array(X) if sparse.issparse(X) else np.asarray(X)
        if given.dtype.kind in "cmM":
            raise TypeError(f"it holds {given.dtype} values")
        order = {"order": "C"} if isinstance(given, np.ndarray) else {}
        matrix = given.astype(np.float64, **order)
    except (TypeError, ValueError) as error:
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


def check_same_columns(**tables: Any) -> None:
    """DataFrames are read by position, so differently ordered columns would pass unnoticed."""
    named = [(name, list(X.columns)) for name, X in tables.items() if hasattr(X, "columns")]
    for name, columns in named[1:]:
        if columns != named[0][1]:
            raise InputError(f"{name} and {named[0][0]} must have the same columns, in one order.")


def as_signs(y: Any, name: str, rows: int) -> Floats:
    """Labels as ±1. Of two classes the later in sort order is +1; no score depends on which."""
    labels = np.asarray(y, dtype=None if hasattr(y, "dtype") else object)
    if labels.shape not in ((rows,), (rows, 1)):
        raise InputError(
            f"The shapes do not match: {name} has shape {labels.shape}, but there are {rows} rows."
        )
    labels = labels.ravel()
    try:
        classes = sorted(set(labels.tolist()))
        complete = all(c is not None and c == c and c not in (np.inf, -np.inf) for c in classes)
    except TypeError:
        complete = False
    if not complete:
        raise InputError(f"{name} has a missing label (NaN or None), infinity, or mixed types.")
    if len(classes) > 2:
        shown = ", ".join(map(repr, classes[:5])) + (", …" if len(classes) > 5 else "")
        raise InputError(
            f"{name} has {len(classes)} classes ({shown}), but the model takes two. "
            "Set one class against the rest."
        )
    if not classes or (isinstance(classes[0], Real) and len(classes) == 1 and classes[0] <= 0):
        return np.full(rows, -1.0)
    return np.where(labels == classes[-1], 1.0, -1.0)


def as_positions(positions: Any, name: str, rows: int) -> Indices:
    given = np.asarray(positions)
    if given.ndim != 1 or (given.size and given.dtype.kind not in "iu"):
        raise InputError(f"{name} must be a list of row positions, which are whole numbers.")
    outside = given[(given < 0) | (given >= rows)]
    if outside.size:
        raise InputError(f"{name} names row {outside[0]}, but the rows are 0 to {rows - 1}.")
    if len(set(given.tolist())) < len(given):
        raise InputError(f"{name} names a row twice.")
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
