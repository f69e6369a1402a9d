"""The shapes. Each places one point for each given label. A new set is added here."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

Points = NDArray[np.float64]
Labels = NDArray[np.int64]


@dataclass(frozen=True)
class Shape:
    summary: str
    draw: Callable[[Generator, Labels, float], Points]
    balance: float = 0.5


def _scatter(rng: Generator, y: Labels, spread: float) -> Points:
    return spread * rng.standard_normal((len(y), 2))


def _on_unit_circle(angle: Points) -> Points:
    return np.column_stack([np.cos(angle), np.sin(angle)])


def gaussians(rng: Generator, y: Labels, spread: float) -> Points:
    return y[:, None] + _scatter(rng, y, spread)


def clusters(rng: Generator, y: Labels, spread: float) -> Points:
    remote = rng.random((len(y), 1)) < 0.4
    centre = np.where(remote, [-2.0, 3.0], [1.0, 0.0])
    return y[:, None] * centre + np.where(remote, 0.5, 0.8) * _scatter(rng, y, spread)


def tilted_u(rng: Generator, y: Labels, spread: float) -> Points:
    # The left arm, the base and the right arm. A bar's classes lie end to end and a little aside,
    # which slants its own best line away from the best line for all three.
    centre = np.array([[-2.4, 0.5], [0.0, -1.7], [2.4, 0.5]])
    along = np.array([[0.0, 1.0], [1.0, 0.0], [0.0, 1.0]])
    inward = np.array([[1.0, 0.0], [0.0, 1.0], [-1.0, 0.0]])
    bar = rng.choice(3, len(y), p=[0.425, 0.15, 0.425])
    sideways, lengthways = _scatter(rng, y, spread).T
    upright = (
        centre[bar]
        + (1.1 * y + 0.55 * lengthways)[:, None] * along[bar]
        + (0.22 * y + 0.22 * sideways)[:, None] * inward[bar]
    )
    cos, sin = np.cos(np.radians(30)), np.sin(np.radians(30))
    return upright @ np.array([[cos, sin], [-sin, cos]])


def imbalanced(rng: Generator, y: Labels, spread: float) -> Points:
    positive = y[:, None] > 0
    return np.where(positive, 1.5, -0.5) + np.where(positive, 0.6, 1.0) * _scatter(rng, y, spread)


def outliers(rng: Generator, y: Labels, spread: float) -> Points:
    stray = rng.random((len(y), 1)) < 0.06
    far = rng.uniform(4.5, 6.0, (len(y), 1)) * _on_unit_circle(rng.uniform(0, 2 * np.pi, len(y)))
    return np.where(stray, far, gaussians(rng, y, 0.8 * spread))


def moons(rng: Generator, y: Labels, spread: float) -> Points:
    arc = 2 * _on_unit_circle(rng.uniform(0, np.pi, len(y))) - [1.0, 0.5]
    return y[:, None] * arc + 0.3 * _scatter(rng, y, spread)


def circles(rng: Generator, y: Labels, spread: float) -> Points:
    ring = np.where(y[:, None] > 0, 1.0, 2.5) * _on_unit_circle(rng.uniform(0, 2 * np.pi, len(y)))
    return ring + 0.3 * _scatter(rng, y, spread)


def xor(rng: Generator, y: Labels, spread: float) -> Points:
    side = rng.choice([-1.5, 1.5], len(y))
    return np.column_stack([side, side * y]) + 0.65 * _scatter(rng, y, spread)


SHAPES = {
    "gaussians": Shape("Two unit Gaussians that overlap a little", gaussians),
    "clusters": Shape("Four clusters: a trap for uncertainty sampling", clusters),
    "tilted-u": Shape("Three bars in a tilted U; each misleads about the others", tilted_u),
    "imbalanced": Shape("A small tight class beside a large wide one", imbalanced, balance=0.1),
    "outliers": Shape("Two Gaussians, with 6% of the points far off in any direction", outliers),
    "moons": Shape("Two interleaved half circles", moons),
    "circles": Shape("One ring inside another", circles),
    "xor": Shape("Four clusters; opposite corners share a class", xor),
}
