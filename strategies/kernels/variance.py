"""The variance criterion for many refitted models.

With F = L D Lᵀ, uᵀF⁻¹u = Σ_j (L⁻¹u)_j² / D_j. L is inverted once for each model, so that the work
on the pool is a plain matrix product.
"""

from math import nan
from typing import NamedTuple

from strategies.kernels.arithmetic import (
    SPARE,
    dot,
    factor_hessian,
    load_group,
    multiply,
    pull_and_curvature,
    store_group,
)
from strategies.kernels.lanes import (
    WIDTH,
    Array,
    LaneArray,
    gather,
    group_starts,
    helper,
    kernel,
    release,
    reserve,
    splat,
    where,
)

# Few enough to stay in the fastest cache, and a multiple of 4.
ROWS_AT_ONCE = 32


class VarianceRoom(NamedTuple):
    w: LaneArray
    x: LaneArray
    diagonal: LaneArray
    v: LaneArray
    scratch: LaneArray
    factor: LaneArray
    margins: LaneArray
    own: LaneArray
    squares: LaneArray


@helper
def invert_factor(factor: LaneArray, k: int, weights: LaneArray) -> None:
    """Replace L by L⁻¹, with zeros above it, and move 1/D to `weights`."""
    for i in range(k):
        row = factor + i * k
        weights[i], row[i] = row[i], splat(1.0)
        for m in range(i):
            share, row[m] = row[m], splat(0.0)
            for j in range(m + 1):
                row[j] -= share * factor[m * k + j]
        for j in range(i + 1, k):
            row[j] = splat(0.0)


@helper
def add_squares(
    pool: Array,
    first: int,
    count: int,
    inverse: LaneArray,
    weights: LaneArray,
    k: int,
    own: LaneArray,
    out: LaneArray,
) -> None:
    """Add uᵀF⁻¹u for `count` pool rows. `own` has their last coordinates, if the pool has not.

    Two rows of L⁻¹ meet four of the pool at a time, which keeps the multipliers busy.
    """
    last = first + count - 1
    for j in range(0, k, 2):
        other = min(j + 1, k - 1)
        upper, lower = inverse + j * k, inverse + other * k
        upper_weight, lower_weight = weights[j], weights[other] * float(other - j)
        for i in range(0, count, 4):
            row = first + i
            p, q = pool[row], pool[min(row + 1, last)]
            r, s = pool[min(row + 2, last)], pool[min(row + 3, last)]
            up, down = upper[k - 1], lower[k - 1]
            a, b, c, d = up * own[i], up * own[i + 1], up * own[i + 2], up * own[i + 3]
            e, f, g, h = down * own[i], down * own[i + 1], down * own[i + 2], down * own[i + 3]
            for m in range(min(other + 1, pool.shape[1])):
                up, down = upper[m], lower[m]
                a, b, c, d = a + p[m] * up, b + q[m] * up, c + r[m] * up, d + s[m] * up
                e, f, g, h = e + p[m] * down, f + q[m] * down, g + r[m] * down, h + s[m] * down
            out[i] += a * a * upper_weight + e * e * lower_weight
            out[i + 1] += b * b * upper_weight + f * f * lower_weight
            out[i + 2] += c * c * upper_weight + g * g * lower_weight
            out[i + 3] += d * d * upper_weight + h * h * lower_weight


@kernel
def sum_variance(
    rows: Array,
    columns: Array,
    C: float,
    candidates: Array,
    weights: Array,
    fits: Array,
    pool: Array,
    pool_outside: Array,
    along: Array,
    out: Array,
) -> None:
    """Σ_pool v² uᵀF⁻¹u for each fit, or NaN where F is too ill-conditioned to factor.

    Where rows reach outside the span, pool row u does so by `pool_outside[u]`, of which
    `along[f, u]` is in the candidate's own direction, the last coordinate. On the rest F is I/C.
    """
    n, k = rows.shape
    long = max(n, k) + 1 + SPARE
    sizes = VarianceRoom(
        w=k,
        x=k,
        diagonal=k,
        v=long,
        scratch=long,
        factor=k * k + SPARE,
        margins=ROWS_AT_ONCE,
        own=ROWS_AT_ONCE,
        squares=ROWS_AT_ONCE,
    )
    memory, (w, x, diagonal, v, scratch, factor, margins, own, squares) = reserve(sizes)
    for first in range(0, len(fits), WIDTH):
        load_group(weights, fits, first, w)
        load_group(candidates, fits, first, x)
        multiply(rows, 0, n, w, v)
        v[n] = dot(x, w, k)
        for i in range(n + 1):
            v[i] = pull_and_curvature(v[i])[1]
        sound = factor_hessian(columns, x, v, C, scratch, factor)
        invert_factor(factor, k, diagonal)
        starts = group_starts(fits, first, along.shape[1])

        total = splat(0.0)
        for row in range(0, len(pool), ROWS_AT_ONCE):
            count = min(ROWS_AT_ONCE, len(pool) - row)
            multiply(pool, row, count, w, margins)
            for i in range(ROWS_AT_ONCE):
                own[i] = squares[i] = splat(0.0)
            for i in range(count if along.size else 0):
                own[i], whole = gather(along, starts, row + i), pool_outside[row + i] ** 2
                rest = whole - own[i] * own[i]
                squares[i] = where(rest > 1e-11 * whole, C * rest, 0.0)
                margins[i] += own[i] * w[k - 1]
            add_squares(pool, row, count, factor, diagonal, k, own, squares)
            for i in range(count):
                curvature = pull_and_curvature(margins[i])[1]
                total += curvature * curvature * squares[i]
        scratch[0] = where(sound, total, nan)
        store_group(scratch, fits, first, out)
    release(memory)
