"""From a file's cells to a Table that does not depend on how the file was saved or sorted."""

from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy import sparse

from explorer.data.dataset import Table
from explorer.data.own.features import dense_features, sparse_features
from explorer.data.own.labels import find_label, read_labels
from explorer.data.own.sheet import Column, Sheet
from explorer.settings import UserError
from explorer.wording import counted


def assemble(name: str, sheet: Sheet, label: str | None, positive: str | None) -> Table:
    if not len(sheet.rows):
        raise UserError("It has a header but no rows of data.")
    columns = sheet.columns
    label_column = find_label(columns, label) if sheet.label is None else columns[sheet.label]
    labels = read_labels(label_column, sheet.rows, positive)

    labelled = np.flatnonzero(labels.y)
    y, rows = labels.y[labelled], sheet.rows[labelled]
    columns = [column for column in columns if column is not label_column]
    unlabelled = _count_used(sheet.columns, np.flatnonzero(labels.y == 0))
    if len(labelled) < len(sheet.rows):
        columns = [column.take(labelled) for column in columns]
    if sheet.matrix is None:
        features = dense_features(columns, rows, sheet.usual_mark, unlabelled)
    else:
        features = sparse_features(sheet.matrix[labelled])
    if not features.names:
        raise UserError("; ".join(["It has no features beside the label", *features.remarks]) + ".")

    remarks = [labels.summary, *sheet.remarks, *features.remarks]
    if unlabelled:
        remarks.append(f"left out {counted(unlabelled, 'row')} without a label")
    size = f"{counted(len(y), 'row')}, {counted(len(features.names), 'feature')}"
    X, order = _in_canonical_order(features.X, y)
    return Table(
        name,
        X,
        y[order],
        own=True,
        columns=tuple(features.names),
        classes=labels.classes,
        rows=rows[order],
        note="; ".join([f"{name}: {size}", *remarks]) + ".",
    )


def _count_used(columns: list[Column], rows: NDArray[np.int64]) -> int:
    """How many of these rows are not wholly empty."""
    used = np.zeros(len(rows), dtype=bool)
    for column in columns:
        if used.all():
            break
        texts, indices = column.take(rows).distinct
        used |= np.array(list(map(bool, texts)))[indices]
    return int(used.sum())


def _in_canonical_order(
    X: NDArray[np.float64] | sparse.csr_array, y: NDArray[np.int64]
) -> tuple[NDArray[np.float64] | sparse.csr_array, NDArray[np.int64]]:
    """Rows sorted by value, in an order that the columns' own order and units leave alone.

    A dense X is overwritten, which saves a copy.
    """
    if not isinstance(X, np.ndarray):
        stored = [
            (X.indices[start:end].astype(">i4").tobytes(), X.data[start:end].tobytes(), label)
            for (start, end), label in zip(pairwise(X.indptr), y.tolist(), strict=True)
        ]
        order = np.array(sorted(range(len(y)), key=stored.__getitem__))
        return X[order], order

    columns = sorted(X.T, key=lambda column: _profile(column, y))
    keys = pa.table({str(position): key for position, key in enumerate([*columns, y])})
    order = pc.sort_indices(keys, [(name, "ascending") for name in keys.column_names]).to_numpy()
    for column in X.T:
        column[:] = column.take(order)
    return np.ascontiguousarray(X), order


def _profile(column: NDArray[np.float64], y: NDArray[np.int64]) -> list[int]:
    """Counts that tell one column from another, whatever its unit and the order of its rows."""
    low, high, positive = np.nanmin(column), np.nanmax(column), y > 0
    # Odd shares of the range, so that no round value lies on a threshold.
    above = [column > low + share * (high - low) for share in (0.2763932, 0.4472136, 0.7236068)]
    return [int(np.count_nonzero(rows)) for side in above for rows in (side, side & positive)]
