"""Logistic functions and small linear algebra on Lanes.

exp and log are polynomials here, because the C library's take one number at a time.
"""

from math import factorial, log, sqrt

from numpy.polynomial import Chebyshev, Polynomial

from strategies.kernels.lanes import (
    ROUNDER,
    WIDTH,
    Array,
    LaneArray,
    Lanes,
    Mask,
    exponent,
    gather,
    group_starts,
    helper,
    inlined,
    larger,
    magnitude,
    numbers_of,
    scaled,
    smaller,
    splat,
    summing,
    where,
    zero_like,
)

LN2 = log(2)
SQRT2 = sqrt(2)
# `multiply` writes whole groups of four results, so its output needs this much room to spare.
SPARE = 3
# A product of this many factors below 2 cannot overflow.
TERMS_AT_ONCE = 256
# The shapes of a matrix: triangular ones are 0 above or below the diagonal.
FULL, LOWER, UPPER = 0, 1, -1


def _economised(taylor: list[float], terms: int, *domain: float) -> tuple[float, ...]:
    short = Polynomial(taylor).convert(kind=Chebyshev, domain=domain).truncate(terms)
    return tuple(short.convert(kind=Polynomial).coef.astype(float).tolist())


# (eʳ − 1) / r for |r| ≤ ln 2 / 2, to a relative 2e-14.
EXP = _economised([1 / factorial(n + 1) for n in range(16)], 9, -LN2 / 2, LN2 / 2)
# 2 atanh(s) / s in powers of s², for s ≤ 1/3, to a relative 1e-15.
ATANH = _economised([2 / (2 * n + 1) for n in range(20)], 10, 0, 1 / 9)


@inlined
def exp_of_minus(a: Lanes) -> Lanes:
    """exp(−a), for a ≥ 0."""
    a = smaller(700.0, a)
    power = a * (-1 / LN2) + ROUNDER
    r = (ROUNDER - power) * LN2 - a
    r2 = r * r
    even = (((EXP[8] * r2 + EXP[6]) * r2 + EXP[4]) * r2 + EXP[2]) * r2 + EXP[0]
    odd = ((EXP[7] * r2 + EXP[5]) * r2 + EXP[3]) * r2 + EXP[1]
    return scaled((odd * r + even) * r + 1.0, power)


@inlined
def twice_atanh(s: Lanes) -> Lanes:
    """For |s| ≤ 1/3. At s = f / (2 + f) it is log(1 + f)."""
    s2 = s * s
    s4 = s2 * s2
    even = (((ATANH[8] * s4 + ATANH[6]) * s4 + ATANH[4]) * s4 + ATANH[2]) * s4 + ATANH[0]
    odd = (((ATANH[9] * s4 + ATANH[7]) * s4 + ATANH[5]) * s4 + ATANH[3]) * s4 + ATANH[1]
    return s * (odd * s2 + even)


@inlined
def log1p(q: Lanes) -> Lanes:
    """log(1 + q), for q ≥ 0."""
    power = exponent((1.0 + q) * SQRT2)
    f = where(power > 0.0, scaled(1.0 + q, ROUNDER - power) - 1.0, q)
    return power * LN2 + twice_atanh(f / (2.0 + f))


@inlined
def pull_and_curvature(margin: Lanes) -> tuple[Lanes, Lanes]:
    """σ(−m) and σ(m)σ(−m): minus the slope of the logistic loss, and its second derivative."""
    e = exp_of_minus(magnitude(margin))
    likely = 1.0 / (1.0 + e)
    unlikely = e * likely
    return where(margin > 0.0, unlikely, likely), likely * unlikely


@inlined
def load_group(matrix: Array, order: Array, first: int, out: LaneArray) -> None:
    """Row `order[first + i]` goes to lane i."""
    starts = group_starts(order, first, matrix.shape[1])
    for j in range(matrix.shape[1]):
        out[j] = gather(matrix, starts, j)


@inlined
def store_group(values: LaneArray, order: Array, first: int, out: Array) -> None:
    """Lane i of `values[0]` goes to `out[order[first + i]]`."""
    for i in range(min(WIDTH, len(order) - first)):
        out[order[first + i]] = numbers_of(values)[i]


@summing
def inner(a: Array, b: Array) -> float:
    total = 0.0
    for j in range(len(a)):
        total += a[j] * b[j]
    return total


@inlined
def dot(a: LaneArray, b: LaneArray, count: int) -> Lanes:
    total = splat(0.0)
    for j in range(count):
        total += a[j] * b[j]
    return total


@inlined
def multiply(
    matrix: Array, first: int, count: int, x: LaneArray, out: LaneArray, shape: int = FULL
) -> None:
    """out = matrix[first:first + count] @ x. Four rows at a time keep the multipliers busy."""
    last, width = first + count - 1, matrix.shape[1]
    for i in range(0, count, 4):
        row = first + i
        p, q = matrix[row], matrix[min(row + 1, last)]
        r, s = matrix[min(row + 2, last)], matrix[min(row + 3, last)]
        a = b = c = d = zero_like(x[0])
        for j in range(
            max(row, 0) if shape == UPPER else 0, min(row + 4, width) if shape == LOWER else width
        ):
            a += p[j] * x[j]
            b += q[j] * x[j]
            c += r[j] * x[j]
            d += s[j] * x[j]
        out[i], out[i + 1], out[i + 2], out[i + 3] = a, b, c, d


@helper
def factor_hessian(
    columns: Array, x: LaneArray, v: LaneArray, C: float, scratch: LaneArray, out: LaneArray
) -> Mask:
    """Factor I/C + Σ v xxᵀ, over the labelled rows and then the candidate x, as L D Lᵀ.

    `out[i * k + j]` gets L below the diagonal and 1/D on it. The result marks the lanes in which
    rounding error has not swamped a pivot.
    """
    k, n = columns.shape
    sound = splat(1.0) > 0.0
    for i in range(k):
        row, column = out + i * k, columns[i]
        for r in range(n):
            scratch[r] = v[r] * column[r]
        multiply(columns, 0, i + 1, scratch, row)
        own = v[n] * x[i]
        diagonal = row[i] + own * x[i] + 1.0 / C
        pivot = diagonal
        for j in range(i):
            scratch[j] = row[j] + own * x[j] - dot(scratch, out + j * k, j)
            row[j] = scratch[j] * out[j * k + j]
            pivot -= scratch[j] * row[j]
        sound &= pivot > 1e-13 * diagonal
        row[i] = 1.0 / larger(pivot, 1e-15 * diagonal)
    return sound


@inlined
def solve_factored(factor: LaneArray, k: int, b: LaneArray) -> None:
    """Replace b by (L D Lᵀ)⁻¹ b."""
    for i in range(k):
        b[i] -= dot(factor + i * k, b, i)
    for i in range(k - 1, -1, -1):
        total = b[i] * factor[i * k + i]
        for j in range(i + 1, k):
            total -= factor[j * k + i] * b[j]
        b[i] = total
