"""Applying a user's edits to a pool in the plane."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from explorer.settings import Edit, UserError


def apply_edits(
    points: NDArray[np.float64], y: NDArray[np.int64], edits: Sequence[Edit]
) -> tuple[NDArray[np.float64], NDArray[np.int64], NDArray[np.int64]]:
    """The edited points, their labels and their ids."""
    pool = dict(enumerate(zip(points.tolist(), y.tolist(), strict=True)))
    next_id = len(pool)
    for edit in edits:
        if edit.action in ("pos", "neg"):
            pool[next_id] = ([edit.x, edit.y], 1 if edit.action == "pos" else -1)
            next_id += 1
        elif edit.point not in pool:
            raise UserError(f"An edit names point {edit.point}, which is not in this pool.")
        elif edit.action == "move":
            pool[edit.point] = ([edit.x, edit.y], pool[edit.point][1])
        elif edit.action == "flip":
            pool[edit.point] = (pool[edit.point][0], -pool[edit.point][1])
        else:
            del pool[edit.point]
    if len(pool) < 3 or len({label for _, label in pool.values()}) < 2:
        raise UserError("A pool needs three points, with both classes among them. Undo an edit.")
    places, labels = zip(*pool.values(), strict=True)
    return np.array(places), np.array(labels), np.array(list(pool))
