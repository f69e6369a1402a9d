"""Lower bounds on the criteria from a rough refit, with which a query skips hopeless candidates.

A refit has every margin within ε = `error` of its exact value (see `kernels.descent`). The
logarithms of the loss ℓ(m), the entropy H(m) and the curvature v(m) all have slopes within ±1 in m:

- |ℓ′| = σ(−m) ≤ log(1 + e⁻ᵐ) = ℓ, since z/(1 + z) ≤ log(1 + z).
- |H′| = |m| v ≤ |m| σ(−|m|) ≤ H, the last being one of the two positive terms of H.
- |v′| = |1 − 2p| v ≤ v.

So each of them, and any sum of them, is at least exp(−ε) times its rough value.
"""

import numpy as np

from strategies.arrays import Floats
from strategies.refit import Refit


def entropy(rough: Refit) -> Floats:
    return np.exp(-rough.error) * rough.pool_entropy


def loss(rough: Refit) -> Floats:
    return np.exp(-rough.error) * rough.labeled_loss


def combined(rough: Refit) -> Floats:
    return loss(rough) + rough.alpha * entropy(rough)


def objective(rough: Refit) -> Floats:
    gap = (rough.error / rough.state.problem.longest) ** 2 / rough.C
    return (rough.labeled_loss + rough.squared_norm / (2 * rough.C) - gap).clip(min=0)


def variance(rough: Refit) -> Floats:
    return np.exp(-3 * rough.error) * rough.pool_variance
