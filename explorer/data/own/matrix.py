"""From features to a matrix that does not depend on how the file was saved or sorted."""

from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from explorer.data.dataset import EncodedColumn
from explorer.data.own.limits import MOST_CELLS
from explorer.data.own.sheet import Feature
from explorer.data.roles import TEXT

MOST_DENSE_LEVELS = 60

Indices = NDArray[np.int64]


def encode(
    features: list[Feature], matrix: Any
) -> tuple[Any, tuple[str, ...], tuple[EncodedColumn, ...]]:
    """The matrix, its columns' names, and if it is sparse the span that each feature takes."""
    if matrix is not None:
        varies = np.flatnonzero((matrix.max(axis=0) - matrix.min(axis=0)).toarray())
        (X := matrix[:, varies]).eliminate_zeros()
        return X, tuple(f"column {index + 1}" for index in varies), ()
    if not features:
        return None, (), ()
    blocks, names = [], []
    levels = [len(feature.levels) for feature in features]
    is_sparse = (
        any(feature.role == TEXT for feature in features)
        or max(levels) > MOST_DENSE_LEVELS
        or sum(levels) * len(features[0].values) > MOST_CELLS / 2
    )
    for feature in features:
        block, parts = _words(feature) if feature.role == TEXT else _block(feature, is_sparse)
        blocks.append(block)
        names += [feature.column.name + part for part in parts]
    if not is_sparse:
        return np.vstack(blocks).T, tuple(names), ()
    ends = pairwise(np.cumsum([0, *(block.shape[1] for block in blocks)]).tolist())
    spans = tuple(EncodedColumn(one.role, *ends) for one, ends in zip(features, ends, strict=True))
    return sparse.hstack(blocks, format="csr", dtype=np.float64), tuple(names), spans


def _block(feature: Feature, is_sparse: bool) -> tuple[Any, list[str]]:
    """A column of numbers, or one for each level. A dense block has them as rows."""
    # One bit pattern for zero and one for NaN, since the digest is of the bits.
    values, empty = feature.values + 0.0, np.isnan(feature.values)
    values[empty] = np.nan
    count, parts = len(feature.levels), [f" = {level}" for level in feature.levels] or [""]
    if not count:
        return sparse.csr_array(values[:, None]) if is_sparse else values, parts
    if not is_sparse:
        return np.where(empty, np.nan, values == np.arange(count)[:, None]), parts
    rows = np.flatnonzero(values >= 0)
    ones = np.ones(len(rows)), (rows, values[rows].astype(int))
    return sparse.csr_array(ones, shape=(len(values), count)), parts


def _words(feature: Feature) -> tuple[Any, list[str]]:
    """Counts of words. They are weighted later, by the pool half alone."""
    from sklearn.feature_extraction.text import CountVectorizer

    texts, indices = feature.column.distinct
    counter = CountVectorizer()
    counts = sparse.csr_array(counter.fit_transform(texts))[indices]
    return counts, [f": {word}" for word in counter.get_feature_names_out()]


def canonical_order(X: Any, y: Indices) -> tuple[Indices, Indices]:
    """Rows sorted by value, in an order that the columns' own order and units leave alone.

    With it comes a number for each sorted row, which rows of equal features share.
    """
    if isinstance(X, np.ndarray):
        keys = sorted(X.T, key=lambda column: _profile(column, y))
    else:
        X.sort_indices()
        spans = [slice(*ends) for ends in pairwise(X.indptr)]
        stored = [(X.indices[s].astype(">i4").tobytes(), X.data[s].tobytes()) for s in spans]
        rank = {row: float(index) for index, row in enumerate(sorted(set(stored)))}
        keys = [np.array([rank[row] for row in stored])]

    order, tied = np.arange(len(y)), np.arange(len(y))
    starts, groups = np.zeros(len(y), dtype=bool), np.zeros(len(y), dtype=np.int64)
    for key in keys:  # each sorts only the rows that those before it left tied
        by_key = np.argsort(key[order[tied]])  # two quick sorts take less than one stable sort
        by_group = np.argsort(groups[tied][by_key] * len(y) + np.arange(len(tied)))
        order[tied] = rows = order[tied][by_key[by_group]]
        starts[tied[1:]] |= np.diff(key[rows].view(np.int64)) != 0
        groups = np.cumsum(starts)
        if not len(tied := np.flatnonzero(np.bincount(groups)[groups] > 1)):
            break
    order[tied] = order[tied][np.lexsort((order[tied], y[order[tied]], groups[tied]))]
    return order, groups


def _profile(column: NDArray[np.float64], y: Indices) -> list[int]:
    """Counts that tell one column from another, whatever its unit and the order of its rows."""
    low, high, positive = np.nanmin(column), np.nanmax(column), y > 0
    # Odd shares of the range, so that no round value lies on a threshold.
    above = [column > low + share * (high - low) for share in (0.2763932, 0.4472136, 0.7236068)]
    return [int(np.count_nonzero(rows)) for side in above for rows in (side, side & positive)]
