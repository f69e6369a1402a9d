"""Lower bounds on the criteria from a rough refit, with which a query skips hopeless candidates.

A refit has every margin within ε = `error` of its exact value (see `kernels.descent`). The
logarithms of the loss ℓ(m), the entropy H(m) and the curvature v(m) all have slopes within ±1 in m:

- |ℓ′| = σ(−m) ≤ log(1 + e⁻ᵐ) = ℓ, since z/(1 + z) ≤ log(1 + z).
- |H′| = |m| v ≤ |m| σ(−|m|) ≤ H, the last being one of the two positive terms of H.
- |v′| = |1 − 2p| v ≤ v.

So each of them, and any sum of them, is at least exp(−ε) times its rough value.

With more classes, `error` is the root of the sum of the K models' ε². The entropy is
Σ P_k log(1 + R_k), where R_k = Σ_{j≠k} q_j / q_k. Each q moves by a factor within exp(±ε), so P_k
and R_k keep at least exp(−2ε) of their size. So does log(1 + R_k), being concave, and the entropy
keeps exp(−4ε): its `entropy_slope` is 4.
"""

import numpy as np

from strategies.arrays import Floats
from strategies.logistic.one_vs_rest import OneVsRestRefit
from strategies.logistic.refit import BinaryRefit

Rough = BinaryRefit | OneVsRestRefit


def entropy(rough: Rough) -> Floats:
    return np.exp(-rough.entropy_slope * rough.error) * rough.pool_entropy


def loss(rough: Rough) -> Floats:
    return np.exp(-rough.error) * rough.labeled_loss


def combined(rough: Rough, alpha: float = 1.0) -> Floats:
    return loss(rough) + alpha * entropy(rough)


def objective(rough: Rough) -> Floats:
    gap = (rough.error / rough.space.problem.longest) ** 2 / rough.C
    return (rough.labeled_loss + rough.squared_norm / (2 * rough.C) - gap).clip(min=0)


def variance(rough: Rough) -> Floats:
    return np.exp(-3 * rough.error) * rough.variance_bound
