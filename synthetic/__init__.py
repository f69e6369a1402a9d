"""Seeded two-class data sets in the plane.

>>> X, y = sample("gaussians", 200, seed=0)
>>> X.shape, sorted(set(y.tolist()))
((200, 2), [-1, 1])
"""

from difflib import get_close_matches
from numbers import Integral

import numpy as np
from numpy.typing import NDArray

from synthetic.shapes import SHAPES, Shape

__all__ = ["describe", "names", "sample"]

LARGEST_SAMPLE = 10_000_000


def names() -> list[str]:
    return list(SHAPES)


def describe(name: str) -> Shape:
    """A set's one-line `summary` and its own `balance`."""
    if name not in SHAPES:
        close = get_close_matches(str(name).lower(), SHAPES, n=1)
        guess = f" Did you mean {close[0]!r}?" if close else ""
        raise ValueError(f"Unknown synthetic set {name!r}.{guess} Choose from {', '.join(SHAPES)}.")
    return SHAPES[name]


def sample(
    name: str,
    size: int = 200,
    *,
    seed: int = 0,
    spread: float = 1.0,
    balance: float | None = None,
    noise: float = 0.0,
) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
    """Draw `size` points and their ±1 labels, in random order. Both classes are always present.

    `spread` multiplies the scatter around the set's shape, `balance` is the share of positives
    before noise (None for the set's own), and `noise` is the share of each class that is given
    the other label. For one seed, `spread` only moves the points and `noise` only relabels them.
    """
    shape = describe(name)
    balance = shape.balance if balance is None else balance
    if not (isinstance(size, Integral) and 2 <= size <= LARGEST_SAMPLE):
        raise ValueError(f"size must be a whole number from 2 to {LARGEST_SAMPLE:,}, not {size!r}.")
    if not 0 < spread < np.inf:
        raise ValueError(f"spread must be a finite number above 0, not {spread!r}.")
    if not 0 < balance < 1:
        raise ValueError(f"balance must lie between 0 and 1, not {balance!r}.")
    if not 0 <= noise <= 0.5:
        raise ValueError(f"noise must be from 0 to 0.5, not {noise!r}.")

    rng = np.random.default_rng(seed)
    positives = min(max(round(balance * size), 1), size - 1)
    y = rng.permutation(np.repeat([1, -1], [positives, size - positives]))
    X = shape.draw(rng, y, spread)
    # The order is random, so the first rows of a class are a random share of it.
    for members in (np.flatnonzero(y > 0), np.flatnonzero(y < 0)):
        y[members[: round(noise * len(members))]] *= -1
    return X, y
