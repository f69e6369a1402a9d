"""Dealing a table's rows to the pool and the test."""

import numpy as np
from numpy.typing import NDArray

from explorer.data import Table
from explorer.settings import UserError, named

MOST_DEALS = 1000


def split(table: Table, seed: int, share: float) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Pool rows and test rows, in random order, with every class in both."""
    classes = len(table.classes)
    if np.unique(table.y, return_counts=True)[1].min() < 2:
        raise UserError(f"{table.name} needs at least two rows of each class to be split.")
    rng = np.random.default_rng(seed)
    to_test = np.diff(np.floor(np.arange(len(table.y) + 1) * share)) > 0
    for _ in range(MOST_DEALS):
        order = rng.permutation(len(table.y))
        dealt = np.argsort(table.y[order], kind="stable") if table.own else np.arange(len(order))
        pool, test = order[np.sort(dealt[~to_test])], order[np.sort(dealt[to_test])]
        if len(np.unique(table.y[pool])) == len(np.unique(table.y[test])) == classes:
            return pool, test
    raise UserError(f"A class of {table.name} is too rare for {named('test_share', share)}.")
