"""Lower bounds on the criteria from a rough refit, with which a query skips hopeless candidates.

A refit at tolerance τ has every margin within τ of its exact value (see `kernels.descent`). The
logarithms of the loss ℓ(m), the entropy H(m) and the curvature v(m) all have slopes within ±1 in m:

- |ℓ′| = σ(−m) ≤ log(1 + e⁻ᵐ) = ℓ, since z/(1 + z) ≤ log(1 + z).
- |H′| = |m| v ≤ |m| σ(−|m|) ≤ H, the last being one of the two positive terms of H.
- |v′| = |1 − 2p| v ≤ v.

So each of them, and any sum of them, is at least exp(−τ) times its rough value.
"""

from math import exp

from strategies.arrays import Floats
from strategies.refit import Refit


def entropy(rough: Refit) -> Floats:
    return exp(-rough.tolerance) * rough.pool_entropy


def loss(rough: Refit) -> Floats:
    return exp(-rough.tolerance) * rough.labeled_loss


def combined(rough: Refit) -> Floats:
    return loss(rough) + rough.alpha * entropy(rough)


def objective(rough: Refit) -> Floats:
    """G is (1/C)-strongly convex, so G* ≥ G − C‖∇G‖²/2; and the fit has C‖∇G‖ · longest ≤ τ."""
    gap = (rough.tolerance / rough.state.problem.longest) ** 2 / (2 * rough.C)
    return (rough.labeled_loss + rough.squared_norm / (2 * rough.C) - gap).clip(min=0)


def variance(rough: Refit) -> Floats:
    return exp(-3 * rough.tolerance) * rough.pool_variance
