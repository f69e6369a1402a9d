"""Seeded problems of each shape for which the core has a path of its own."""

import numpy as np
from scipy import sparse

# name: labelled rows, features, share of the values that are not zero
SHAPES = {
    "plane": (8, 2, 1.0),
    "narrow": (20, 9, 1.0),
    "middling": (40, 25, 1.0),
    "wide": (12, 60, 1.0),
    "sparse": (12, 200, 0.08),
}


def table(shape, rows, seed=0, classes=2):
    """Dense rows and noisy labels, ±1 or from 0. The first rows are one of each class."""
    _, features, density = SHAPES[shape]
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, features)) * (rng.random((rows, features)) < density)
    if classes > 2:
        y = (X @ rng.normal(size=(features, classes)) + rng.normal(size=(rows, classes))).argmax(1)
        y[:classes] = range(classes)
        return X, y
    y = np.where(X @ rng.normal(size=features) + rng.normal(size=rows) > 0, 1, -1)
    y[:2] = 1, -1
    return X, y


def problem(shape, pool=14, seed=0, classes=2):
    """Labelled rows, their labels, a pool, and five candidates from outside it."""
    labeled = SHAPES[shape][0]
    X, y = table(shape, labeled + pool + 5, seed, classes)
    return X[:labeled], y[:labeled], X[labeled:-5], 2 * X[-5:]


def stored(shape, X):
    return sparse.csr_array(X) if shape == "sparse" and X is not None else X
