"""How well a model does on the test rows."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Counts = NDArray[np.int64]


def confusion(truth: Counts, said: Counts, classes: int) -> Counts:
    """A row for each true class, and a column for each class predicted."""
    return np.bincount(truth * classes + said, minlength=classes**2).reshape(classes, classes)


def _accuracy(right: Counts, true: Counts, said: Counts) -> Floats:
    return right.sum(axis=1) / true.sum(axis=1)


def _balanced(right: Counts, true: Counts, said: Counts) -> Floats:
    return (right / true.clip(min=1)).sum(axis=1) / np.count_nonzero(true, axis=1)


def _macro_f1(right: Counts, true: Counts, said: Counts) -> Floats:
    either = true + said
    return (2 * right / either.clip(min=1)).sum(axis=1) / np.count_nonzero(either, axis=1)


_OF_COUNTS: dict[str, Callable[[Counts, Counts, Counts], Floats]] = {
    "accuracy": _accuracy,
    "balanced": _balanced,
    "f1": _macro_f1,
}


def of_confusions(measure: str, tables: Counts) -> Floats:
    """The measure of each table in a stack."""
    right = tables.diagonal(axis1=1, axis2=2)
    return _OF_COUNTS[measure](right, tables.sum(axis=2), tables.sum(axis=1))


def auc(truth: Counts, support: Floats) -> float:
    """The mean area under the ROC curve of each class against the rest. A tie counts half.

    Row k of `support` rises with the probability of class k.
    """
    areas = []
    for k in [1] if len(support) == 2 else np.unique(truth).tolist():
        own, rest = np.sort(support[k][truth == k]), np.sort(support[k][truth != k])
        below = rest.searchsorted(own, "left").sum() + rest.searchsorted(own, "right").sum()
        areas.append(below / (2 * len(own) * len(rest)))
    return float(np.mean(areas))
