"""Dealing a table's rows to the pool and the test."""

import numpy as np
from numpy.typing import NDArray

from explorer.data import Table
from explorer.settings import UserError, named

MOST_DEALS = 1000


def split(table: Table, seed: int, share: float) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Pool rows and test rows, in random order, with every class in both.

    A group of repeated rows is dealt as one row.
    """
    y, groups = table.y, np.arange(len(table.y)) if table.groups is None else table.groups
    if min(len(np.unique(groups[y == label])) for label in np.unique(y)) < 2:
        raise UserError(f"{table.name} needs two different rows of each class to be split.")
    label_of_group = y[np.unique(groups, return_index=True)[1]]
    rng = np.random.default_rng(seed)
    to_test = np.diff(np.floor(np.arange(len(label_of_group) + 1) * share)) > 0
    for _ in range(MOST_DEALS):
        order = dealt = rng.permutation(len(label_of_group))
        if table.own:
            dealt = order[np.argsort(label_of_group[order], kind="stable")]
        if table.groups is not None:
            order = rng.permutation(len(y))
        tested = np.isin(groups[order], dealt[to_test])
        pool, test = order[~tested], order[tested]
        if len(np.unique(y[pool])) == len(np.unique(y[test])) == len(table.classes):
            return pool, test
    raise UserError(f"A class of {table.name} is too rare for {named('test_share', share)}.")
