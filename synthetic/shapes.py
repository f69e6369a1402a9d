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
    """`draw` is given ±1 labels. `draw_many` is given labels from 0, and the number of classes."""

    summary: str
    draw: Callable[[Generator, Labels, float], Points]
    draw_many: Callable[[Generator, Labels, float, int], Points] | None = None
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


def spiral(rng: Generator, y: Labels, spread: float, classes: int) -> Points:
    radius = 3.5 * np.sqrt(rng.uniform(0.02, 1, len(y)))
    arm = radius[:, None] * _on_unit_circle(2 * np.pi * y / classes + 3.6 * radius / classes)
    return arm + 0.25 * min(1, 3 / classes) * _scatter(rng, y, spread)


def _around(y: Labels, classes: int, turn: float | Points = 0.0) -> Points:
    """Centres on a circle, as far from their neighbours as the two of `gaussians` are."""
    angle = np.pi / 2 + 2 * np.pi * (y + turn) / classes
    return np.sqrt(2) / np.sin(np.pi / classes) * _on_unit_circle(angle)


def many_gaussians(rng: Generator, y: Labels, spread: float, classes: int) -> Points:
    return _around(y, classes) + _scatter(rng, y, spread)


def many_clusters(rng: Generator, y: Labels, spread: float, classes: int) -> Points:
    remote = rng.random((len(y), 1)) < 0.4
    centre = np.where(remote, 2.3 * _around(y, classes, 0.62), 0.7 * _around(y, classes))
    return centre + np.where(remote, 0.5, 0.7) * _scatter(rng, y, spread)


def many_imbalanced(rng: Generator, y: Labels, spread: float, classes: int) -> Points:
    rare = y[:, None] == classes - 1
    return _around(y, classes) + np.where(rare, 0.6, 1.0) * _scatter(rng, y, spread)


def many_outliers(rng: Generator, y: Labels, spread: float, classes: int) -> Points:
    stray = rng.random((len(y), 1)) < 0.06
    far = rng.uniform(2.6, 3.4, (len(y), 1)) * _around(y, classes, rng.uniform(0, classes, len(y)))
    return np.where(stray, far, many_gaussians(rng, y, 0.8 * spread, classes))


def many_circles(rng: Generator, y: Labels, spread: float, classes: int) -> Points:
    radius = 1.0 + 1.5 * (classes - 1 - y[:, None])
    ring = radius * _on_unit_circle(rng.uniform(0, 2 * np.pi, len(y)))
    return ring + 0.3 * _scatter(rng, y, spread)


SHAPES = {
    "gaussians": Shape("Unit Gaussians that overlap a little", gaussians, many_gaussians),
    "clusters": Shape(
        "Two clusters to a class: a trap for uncertainty sampling", clusters, many_clusters
    ),
    "tilted-u": Shape("Three bars in a tilted U; each misleads about the others", tilted_u),
    "imbalanced": Shape(
        "A small tight class beside a large wide one", imbalanced, many_imbalanced, balance=0.1
    ),
    "outliers": Shape(
        "Gaussians, with 6% of the points far off in any direction", outliers, many_outliers
    ),
    "moons": Shape("Two interleaved half circles", moons),
    "circles": Shape("One ring inside another", circles, many_circles),
    "xor": Shape("Four clusters; opposite corners share a class", xor),
    "spiral": Shape(
        "An arm of a spiral for each class",
        lambda rng, y, spread: spiral(rng, (y + 1) // 2, spread, 2),
        spiral,
    ),
}
