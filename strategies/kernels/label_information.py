"""The mutual information of two labels that are the signs of correlated Gaussians.

They are + with the chances Φ(a) and Φ(b). Their joint chance exceeds Φ(a) Φ(b) by the integral of
the joint density over the correlation ρ, which in t = artanh ρ stays smooth as ρ nears 1:

    (1/π) ∫ exp(−(a + b)² (1 + e⁻²ᵗ)/8 − (a − b)² (1 + e²ᵗ)/8) / (eᵗ + e⁻ᵗ) dt.
"""

from math import pi
from typing import NamedTuple

from numpy.polynomial.legendre import leggauss

from strategies.kernels.arithmetic import exp_of_minus, load_group, log1p, store_group
from strategies.kernels.lanes import (
    WIDTH,
    Array,
    LaneArray,
    Lanes,
    any_lane,
    helper,
    inlined,
    kernel,
    larger,
    magnitude,
    release,
    reserve,
    smaller,
    splat,
    where,
)

# Gauss's rule on [−1, 1], for stretches of t no longer than `STRETCH`.
NODES, WEIGHTS = leggauss(7)
STRETCH = 1.5
LEAST_CHANCE = 1e-300


class InformationRoom(NamedTuple):
    own: LaneArray
    correlations: LaneArray
    total: LaneArray


@kernel
def mean_information(
    own: Array, others: Array, correlations: Array, each: Array, out: Array
) -> None:
    """For `each` of the `own` labels, over the `others`. A label is a row of a, Φ(a) and Φ(−a)."""
    memory, room = reserve(InformationRoom(own=3, correlations=len(others), total=1))
    for first in range(0, len(each), WIDTH):
        load_group(own, each, first, room.own)
        load_group(correlations, each, first, room.correlations)
        total = splat(0.0)
        for u in range(len(others)):
            size = smaller(magnitude(room.correlations[u]), 1 - 1e-12)
            sign = where(room.correlations[u] < 0.0, -1.0, 1.0)
            end = 0.5 * log1p(2.0 * size / (1.0 - size))
            excess = sign * dependence(room.own[0], sign * others[u, 0], end)
            for i in range(1, 3):
                for j in range(1, 3):
                    total += term(room.own[i] * others[u, j], excess * (1.0 if i == j else -1.0))
        room.total[0] = total * (1.0 / len(others))
        store_group(room.total, each, first, out)
    release(memory)


@helper
def dependence(a: Lanes, b: Lanes, end: Lanes) -> Lanes:
    """The integral from 0 to `end`."""
    together, apart = 0.125 * (a + b) * (a + b), 0.125 * (a - b) * (a - b)
    total, start = splat(0.0), 0.0
    while any_lane(end > start):
        half = 0.5 * smaller(larger(end - start, 0.0), STRETCH)
        for i in range(len(NODES)):
            root = exp_of_minus(start + half * (NODES[i] + 1.0))
            square = root * root
            power = (together + apart / square) * (1.0 + square)
            total += WEIGHTS[i] * half * exp_of_minus(smaller(power, 600.0)) * root / (1.0 + square)
        start += STRETCH
    return total * (1 / pi)


@inlined
def term(independent: Lanes, excess: Lanes) -> Lanes:
    """joint · log(joint / independent)."""
    independent = larger(independent, LEAST_CHANCE)
    joint = larger(independent + excess, LEAST_CHANCE)
    size = log1p(magnitude(joint - independent) / smaller(joint, independent))
    return joint * where(joint < independent, 0.0 - size, size)
