"""A calibrated opinion of the labels, which is kept apart from the model being trained."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack
from scipy.special import erfcx, ndtr

from strategies.arrays import Floats, squared_norms

ROUNDS = 8
# The share of its update that each label takes in a round. With all of it, like rows overshoot.
DAMPING = 0.8


@dataclass(frozen=True)
class Opinion:
    """Each label is the sign of z + a standard normal number.

    The numbers of two points correlate by the inner product of their `loadings`.
    """

    z: Floats
    loadings: Floats

    @property
    def chance(self) -> Floats:
        return ndtr(self.z)

    @property
    def density(self) -> Floats:
        return np.exp(-(self.z**2) / 2) / np.sqrt(2 * np.pi)


class Belief:
    """Probit regression with standard normal weights, by expectation propagation.

    Each label stands in as a Gaussian in its row's margin, with a `precision` and a `pull`
    (precision × mean). All are updated together, so their order does not matter.
    """

    def __init__(self, features: Floats, y: Floats) -> None:
        signed, precision, pull = features * y[:, None], np.zeros(len(y)), np.zeros(len(y))
        self._root = np.eye(features.shape[1])  # the weights' covariance is root rootᵀ
        for _ in range(ROUNDS):
            rows = signed @ self._root
            new_precision, new_pull = _matched(
                rows @ (pull @ rows), squared_norms(rows), precision, pull
            )
            precision += DAMPING * (new_precision - precision)
            pull += DAMPING * (new_pull - pull)
            information = (signed.T * precision) @ signed
            information.flat[:: len(information) + 1] += 1
            self._root, _ = lapack.dtrtri(lapack.dpotrf(information)[0])
        self._mean = pull @ signed @ self._root

    def of(self, features: Floats) -> Opinion:
        loadings = features @ self._root
        loadings /= np.sqrt(1 + squared_norms(loadings))[:, None]
        return Opinion(loadings @ self._mean, loadings)


def hazard(z: Floats) -> Floats:
    """φ(z) / Φ(z), also far out in the tails."""
    return np.sqrt(2 / np.pi) / erfcx(-z / np.sqrt(2))


def _matched(
    mean: Floats, variance: Floats, precision: Floats, pull: Floats
) -> tuple[Floats, Floats]:
    """The Gaussians that move each margin's mean and variance just as its label does."""
    share = 1 - variance * precision
    mean, variance = (mean - variance * pull) / share, variance / share  # without the label
    spread = np.sqrt(1 + variance)
    z = mean / spread
    slope = hazard(z) / spread
    bend = slope * (slope + z / spread)
    left = 1 - variance * bend
    return bend / left, (slope + mean * bend) / left
