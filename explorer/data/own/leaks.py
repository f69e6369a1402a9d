"""What would let a model do well on the test half without learning anything."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

FEWEST_TELLING_ROWS = 12  # on fewer, a column may match the label by chance
SAMPLE_OF_A_CLASS = 500
ALMOST_PERFECT = 0.95
FEW_REPEATS = 3

Codes = NDArray[np.int64]


def recodes(values: NDArray[np.float64], label: Codes) -> bool:
    """Whether a column has a value of its own for each of the label's, and no other."""
    if len(np.unique(values[:200])) > label.max() + 2:  # the quick way to rule out most
        return False
    for rows in slice(200), slice(None):
        both = ~np.isnan(values[rows]) & (label[rows] >= 0)
        pairs = np.unique(values[rows][both] + 1j * label[rows][both])
        if not len(pairs) == len(set(pairs.imag)) == len(set(pairs.real)):
            return False
    # One that varies where the label is still empty does not come from it: it is a good feature.
    return both.sum() >= FEWEST_TELLING_ROWS and len(np.unique(values[label < 0])) <= 1


def predicts_alone(columns: dict[str, NDArray[np.float64]], class_of: Codes) -> tuple[str, ...]:
    """The columns in whose order nearly every row has the class of its neighbours."""
    rows = np.random.default_rng(0).permutation(len(class_of))
    of_class = [rows[class_of[rows] == k][:SAMPLE_OF_A_CLASS] for k in range(class_of.max() + 1)]
    rows = rows[np.isin(rows, np.concatenate(of_class))]
    sizes = np.bincount(class_of[rows])

    def agreement(values: NDArray[np.float64]) -> float:
        classes = class_of[rows[np.argsort(values[rows], kind="stable")]]
        kept = np.bincount(classes[1:], classes[1:] == classes[:-1], len(sizes))
        return float(np.mean(kept / (sizes - 1)))

    telling = columns if len(rows) >= FEWEST_TELLING_ROWS else {}
    return tuple(name for name in telling if agreement(columns[name]) >= ALMOST_PERFECT)


def telling_words(counts: Any, class_of: Codes) -> NDArray[np.float64]:
    """A text as one number: which it holds of the words that best mark each class."""
    present = (counts > 0).astype(float)
    present = present.multiply(present.sum(axis=0) >= FEWEST_TELLING_ROWS).tocsr()
    members = class_of[:, None] == np.arange(class_of.max() + 1)
    inside, sizes = present.T @ members, members.sum(axis=0)
    outside = inside.sum(axis=1, keepdims=True) - inside
    words = np.argmax(inside / sizes - outside / (len(class_of) - sizes), axis=0)
    return present[:, words] @ 2.0 ** np.arange(len(words))


def are_copies(groups: Codes, columns: list[NDArray[np.float64]]) -> bool:
    """Whether equal rows are commoner than independent `columns` would make them.

    Text and sparse rows, which have no `columns`, are never equal by chance.
    """
    rows = len(groups)
    if rows - (groups[-1] + 1) <= FEW_REPEATS:
        return False

    def pairs(values: NDArray) -> float:
        counts = np.unique(values, return_counts=True)[1]
        return float(counts @ (counts - 1) / 2)

    every = rows * (rows - 1) / 2
    by_chance = every * np.prod([pairs(values) / every for values in columns]) if columns else 0
    # Where chance alone gives every row a twin, the table is one of a few categories.
    return bool(by_chance < rows and pairs(groups) > 3 * (by_chance + np.sqrt(by_chance)))
