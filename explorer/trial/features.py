"""From raw columns to final features. Every statistic comes from the pool half alone."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse

from explorer.settings import UserError

Matrix = Any  # a dense array or a CSR array
Transform = Callable[[Matrix], Matrix]

FOURIER_FEATURES = 100
MOST_QUADRATIC_CELLS = 200_000_000
MOST_QUADRATIC_COLUMNS = 200


def _variances(X: Matrix) -> Matrix:
    if not sparse.issparse(X):
        return X.var(axis=0)
    return np.maximum(X.power(2).mean(axis=0) - X.mean(axis=0) ** 2, 0)


def _deviations(X: Matrix) -> Matrix:
    """Standard deviations, with 1 for a constant column, whose own is rounding error."""
    ranges = X.max(axis=0) - X.min(axis=0)
    varies = (ranges.toarray().ravel() if sparse.issparse(ranges) else ranges) > 0
    deviations = np.sqrt(_variances(X))
    return np.where(varies & (deviations > 0), deviations, 1.0)


def fit_cleaning(pool: Matrix, *, standardise: bool) -> Transform:
    """Fill empty cells with the pool's mean, then standardise. Sparse data is not centred."""
    if sparse.issparse(pool):
        if not standardise:
            return lambda X: X
        shrink = sparse.diags_array(1 / _deviations(pool))
        return lambda X: sparse.csr_array(X @ shrink)

    counts = np.count_nonzero(~np.isnan(pool), axis=0)
    mean = np.nansum(pool, axis=0) / np.maximum(counts, 1)

    def fill(X: Matrix) -> Matrix:
        return np.where(np.isnan(X), mean, X)

    if not standardise:
        return fill
    deviation = _deviations(fill(pool))
    return lambda X: (fill(X) - mean) / deviation


def fit_feature_map(name: str, pool: Matrix, seed: int) -> Transform:
    if name == "quadratic":
        return _quadratic(pool)
    if name == "fourier":
        return _fourier(pool, seed)
    return lambda X: X


def _quadratic(pool: Matrix) -> Transform:
    """The columns, and the product of every pair of them."""
    rows, width = pool.shape
    expanded = width * (width + 3) // 2
    if width > MOST_QUADRATIC_COLUMNS or rows * expanded > MOST_QUADRATIC_CELLS:
        raise UserError(
            f"Quadratic features of {width:,} columns would make {rows:,} × {expanded:,} values. "
            f"The limit is {MOST_QUADRATIC_COLUMNS} columns and {MOST_QUADRATIC_CELLS:,} values; "
            "use linear or fourier features."
        )
    left, right = np.triu_indices(width)

    def expand(X: Matrix) -> Matrix:
        X = X.toarray() if sparse.issparse(X) else X
        return np.hstack([X, X[:, left] * X[:, right]])

    return expand


def _fourier(pool: Matrix, seed: int) -> Transform:
    """Random features for the kernel exp(−2‖a − b‖² / s), s being the pool's total variance."""
    total_variance = _variances(pool).sum() or 1.0
    shape = (pool.shape[1], FOURIER_FEATURES // 2)
    frequencies = np.random.default_rng(seed).normal(0, 2 / np.sqrt(total_variance), shape)

    def expand(X: Matrix) -> Matrix:
        angles = X @ frequencies
        return np.hstack([np.cos(angles), np.sin(angles)]) / np.sqrt(shape[1])

    return expand
