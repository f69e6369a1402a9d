"""From a file's cells to a Table that does not depend on how the file was saved or sorted."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from explorer.data.dataset import Table
from explorer.data.own.features import dense_features, sparse_features
from explorer.data.own.labels import find_label, read_labels
from explorer.data.own.sheet import Column, Sheet
from explorer.data.own.wording import counted
from explorer.settings import UserError


def assemble(name: str, sheet: Sheet, label: str | None, positive: str | None) -> Table:
    if not len(sheet.rows):
        raise UserError("It has a header but no rows of data.")
    columns = sheet.columns
    label_column = find_label(columns, label) if sheet.label is None else columns[sheet.label]
    labels = read_labels(label_column, positive)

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
    """Rows sorted by value, column after column. A change of unit leaves that order alone."""
    if not isinstance(X, np.ndarray):
        keys = [
            (X.indices[start:end].astype(">i4").tobytes(), X.data[start:end].tobytes(), label)
            for (start, end), label in zip(pairwise(X.indptr), y.tolist(), strict=True)
        ]
        order = np.array(sorted(range(len(y)), key=keys.__getitem__))
        return X[order], order

    # Sort on ever more columns, until only rows that are equal throughout tie.
    order, tied, width = np.arange(len(y)), np.arange(len(y)), 1
    while len(tied):
        rows = order[tied]
        keys_so_far = np.nan_to_num(X[rows, :width], nan=np.inf)
        resorted = np.lexsort((y[rows], *keys_so_far.T[::-1]))
        order[tied], keys_so_far = rows[resorted], keys_so_far[resorted]
        same = np.all(keys_so_far[1:] == keys_so_far[:-1], axis=1) & (width < X.shape[1])
        tied, width = tied[np.append(same, False) | np.append(False, same)], 4 * width
    X = np.ascontiguousarray(X)[order]
    X += 0.0  # one bit pattern for zero and one for NaN, since the digest is of the bits
    X[np.isnan(X)] = np.nan
    return X, order
