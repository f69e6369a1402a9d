"""From raw columns to final features. Every statistic comes from the pool half alone."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from scipy import sparse

from explorer.data.dataset import EncodedColumn
from explorer.data.roles import NUMBER, TEXT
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


def fit_cleaning(
    pool: Matrix, *, standardise: bool, spans: Sequence[EncodedColumn] = ()
) -> Transform:
    """Fill empty cells with the pool's mean, then standardise.

    Sparse data is not centred. With `spans`, each of its parts is treated as its role asks.
    """
    # Slow to import, and synthetic sets never need them.
    from sklearn.impute import SimpleImputer
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    if not sparse.issparse(pool):
        scaler = StandardScaler(copy=False) if standardise else None
        return make_pipeline(SimpleImputer(keep_empty_features=True), scaler).fit(pool).transform
    if spans:
        return _fit_by_role(pool, standardise, spans)
    if not standardise:
        return lambda X: X
    scale = StandardScaler(with_mean=False).fit(pool).transform
    return lambda X: sparse.csr_array(scale(X))


def _fit_by_role(pool: Matrix, standardise: bool, spans: Sequence[EncodedColumn]) -> Transform:
    """Indicators stay 0 and 1: scaled, a rare one would outweigh all else in its rows."""
    from sklearn.compose import ColumnTransformer
    from sklearn.feature_extraction.text import TfidfTransformer
    from sklearn.preprocessing import FunctionTransformer

    parts, in_pool = [], np.bincount(pool.indices, minlength=pool.shape[1]) > 0
    if numbers := [span.start for span in spans if span.role == NUMBER]:
        clean = fit_cleaning(pool[:, numbers].toarray(), standardise=standardise)
        parts.append(("numbers", FunctionTransformer(lambda X: clean(X.toarray())), numbers))
    for role, start, stop in spans:
        if role != NUMBER:
            # The pool half sets the words and the categories.
            known = start + np.flatnonzero(in_pool[start:stop])
            step = TfidfTransformer() if role == TEXT else "passthrough"
            parts.append((str(start), step, known.tolist() or [start]))
    transform = ColumnTransformer(parts, sparse_threshold=1.0).fit(pool).transform
    return lambda X: sparse.csr_array(transform(X))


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
