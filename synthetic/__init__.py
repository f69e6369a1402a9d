"""Seeded data sets in the plane. `names()` lists them, and `sample` draws one."""

from difflib import get_close_matches
from numbers import Integral, Real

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
    classes: int = 2,
) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
    """Draw points and their labels, in random order. Every class is present.

    Parameters
    ----------
    name : str
        One of `names()`.
    size, seed, classes : int
    spread : float
        Multiplies the scatter around the set's shape. For one seed, it only moves the points.
    balance : float, optional
        The share of the last class before noise. By default the set's own.
    noise : float
        The share of each class that is given another label. For one seed, it only relabels them.

    Returns
    -------
    X with two columns, and y, which is ±1 for two classes and else counts from 0

    Raises
    ------
    ValueError
        For a bad argument. This package stands alone, so it is no `prefmap.PrefmapError`.

    Examples
    --------
    >>> X, y = sample("gaussians", 200, seed=0)
    >>> X.shape, sorted(set(y.tolist()))
    ((200, 2), [-1, 1])
    """
    shape = describe(name)
    if not (isinstance(classes, Integral) and classes >= 2):
        raise ValueError(f"classes must be a whole number of at least 2, not {classes!r}.")
    if classes > 2 and shape.draw_many is None:
        others = ", ".join(other for other in SHAPES if SHAPES[other].draw_many)
        raise ValueError(f"{name} has two classes by its shape. For {classes}, use {others}.")
    balance = shape.balance * 2 / classes if balance is None else balance
    if not (isinstance(size, Integral) and classes <= size <= LARGEST_SAMPLE):
        raise ValueError(
            f"size must be a whole number from {classes} to {LARGEST_SAMPLE:,}, not {size!r}."
        )
    if not 0 < spread < np.inf:
        raise ValueError(f"spread must be a finite number above 0, not {spread!r}.")
    if not 0 < balance < 1:
        raise ValueError(f"balance must lie between 0 and 1, not {balance!r}.")
    if not 0 <= noise <= 0.5:
        raise ValueError(f"noise must be from 0 to 0.5, not {noise!r}.")
    if isinstance(seed, Real) and not (isinstance(seed, Integral) and seed >= 0):
        raise ValueError(f"seed must be a whole number of at least 0, not {seed!r}.")

    rng = np.random.default_rng(seed)
    last = min(max(round(balance * size), 1), size - classes + 1)
    others = np.arange(size - last) % (classes - 1)
    number = rng.permutation(np.concatenate([np.full(last, classes - 1), others]))
    if shape.draw_many and classes > 2:
        X = shape.draw_many(rng, number, spread, classes)
    else:
        X = shape.draw(rng, 2 * number - 1, spread)
    # The order is random, so the first rows of a class are a random share of it.
    for members in [np.flatnonzero(number == k) for k in range(classes)] if noise else ():
        wrong = members[: round(noise * len(members))]
        number[wrong] = (number[wrong] + 1 + np.arange(len(wrong)) % (classes - 1)) % classes
    return X, 2 * number - 1 if classes == 2 else number
