"""Applying a user's edits to a pool in the plane."""

from collections.abc import Sequence
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from explorer.settings import Edit, UserError


def apply_edits(
    points: NDArray[np.float64],
    y: NDArray[np.int64],
    edits: Sequence[Edit],
    start: Sequence[int] = (),
    precedence: Sequence[int] = (),
) -> tuple[NDArray[np.float64], NDArray[np.int64], NDArray[np.int64], list[int]]:
    """The edited points, their labels, their ids, and the ids of the starting points.

    A starting point stays one until it is dropped. Then the first of its class in `precedence`
    takes its place.
    """
    labels, start, order = np.unique(y).tolist(), list(start), list(precedence)
    pool = dict(enumerate(zip(points.tolist(), y.tolist(), strict=True)))
    next_id = len(pool)
    for edit in edits:
        if edit.action in ("pos", "neg", "add"):
            number = {"neg": 0, "pos": 1}.get(edit.action, edit.label)
            if number >= len(labels):
                raise UserError(f"An edit names class {number}, but the last is {len(labels) - 1}.")
            pool[next_id] = ([edit.x, edit.y], labels[number])
            order.append(next_id)
            next_id += 1
            continue
        if edit.point not in pool:
            raise UserError(f"An edit names point {edit.point}, which is not in this pool.")
        place, label = pool[edit.point]
        if edit.action == "move":
            pool[edit.point] = ([edit.x, edit.y], label)
        elif edit.action == "flip":
            pool[edit.point] = (place, labels[(labels.index(label) + 1) % len(labels)])
        else:
            del pool[edit.point]
            if edit.point in start:
                heirs = (i for i in order if i in pool and i not in start and pool[i][1] == label)
                at = start.index(edit.point)
                start[at : at + 1] = islice(heirs, 1)
    if len(pool) <= len(labels) or len({label for _, label in pool.values()}) < len(labels):
        raise UserError("A pool needs a point of each class, and one more. Undo an edit.")
    places, edited = zip(*pool.values(), strict=True)
    return np.array(places), np.array(edited), np.array(list(pool)), start
