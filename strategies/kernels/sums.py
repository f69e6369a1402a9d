"""Sums over rows for many refitted models, without ever holding models × rows.

With e = exp(−|m|), the loss is max(−m, 0) + log(1 + e) and the entropy is
log(1 + e) + |m| e/(1 + e). The logarithms of a stretch of rows are taken as one, of the product
Π(1 + e), and the fractions are added over that same denominator. The product is kept as its excess
over 1, which stays accurate when it is tiny. So a row costs one exp, and no log or division.
"""

from math import nan

from strategies.kernels.arithmetic import (
    SPARE,
    TERMS_AT_ONCE,
    dot,
    exp_of_minus,
    factor_hessian,
    group_starts,
    log1p,
    multiply,
    pull_and_curvature,
)
from strategies.kernels.lanes import (
    WIDTH,
    Array,
    LaneArray,
    Lanes,
    gather,
    inlined,
    kernel,
    lane,
    lane_array,
    larger,
    magnitude,
    splat,
    where,
)


def sum_room(k: int) -> int:
    """The workspace that `sum_loss` and `sum_entropy` need."""
    return k + TERMS_AT_ONCE + SPARE


def variance_room(n: int, k: int) -> int:
    return 6 * k + 2 * (max(n, k) + 1 + SPARE) + 8 + k * k + SPARE


@inlined
def load_group(matrix: Array, fits: Array, first: int, out: LaneArray) -> None:
    starts = group_starts(fits, first, matrix.shape[1])
    for j in range(matrix.shape[1]):
        out[j] = gather(matrix, starts, j)


@inlined
def store_group(values: Lanes, first: int, out: Array) -> None:
    for i in range(min(WIDTH, len(out) - first)):
        out[first + i] = lane(values, i)


@kernel
def sum_loss(rows: Array, weights: Array, fits: Array, memory: Array, out: Array) -> None:
    """Σ_rows ℓ(row·w), for each w in `weights`. `fits` counts them: 0, 1, 2, …"""
    w = lane_array(memory)
    margins = w + rows.shape[1]
    for first in range(0, len(fits), WIDTH):
        load_group(weights, fits, first, w)
        total = splat(0.0)
        for row in range(0, len(rows), TERMS_AT_ONCE):
            count, excess = min(TERMS_AT_ONCE, len(rows) - row), splat(0.0)
            multiply(rows, row, count, w, margins)
            for i in range(count):
                e = exp_of_minus(magnitude(margins[i]))
                excess = excess * (1.0 + e) + e
                total += larger(0.0, 0.0 - margins[i])
            total += log1p(excess)
        store_group(total, first, out)


@kernel
def sum_entropy(
    pool: Array,
    weights: Array,
    fits: Array,
    table: Array,
    table_rows: Array,
    table_columns: Array,
    table_weights: Array,
    memory: Array,
    out: Array,
) -> None:
    """Σ_pool H(m), where fit f gives pool row u the margin

        m = pool[u]·weights[f] + table_weights[f] · table[table_rows[f], table_columns[u]].

    The table holds what lies outside the span, and is empty if nothing does.
    """
    w = lane_array(memory)
    margins = w + pool.shape[1]
    for first in range(0, len(fits), WIDTH):
        load_group(weights, fits, first, w)
        total = splat(0.0)
        for row in range(0, len(pool), TERMS_AT_ONCE):
            count = min(TERMS_AT_ONCE, len(pool) - row)
            multiply(pool, row, count, w, margins)
            if table.size:
                starts = group_starts(table_rows, first, table.shape[1])
                factor = gather(table_weights, group_starts(fits, first, 1), 0)
                for i in range(count):
                    margins[i] += factor * gather(table, starts, table_columns[row + i])
            excess = numerator = splat(0.0)
            for i in range(count):
                size = magnitude(margins[i])
                e = exp_of_minus(size)
                term = size * e
                numerator = numerator * (1.0 + e) + (term * excess + term)
                excess = excess * (1.0 + e) + e
            total += log1p(excess) + numerator / (1.0 + excess)
        store_group(total, first, out)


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
    memory: Array,
    out: Array,
) -> None:
    """Σ_pool v² uᵀF⁻¹u for each fit, or NaN where F is too ill-conditioned to factor.

    Where rows reach outside the span, pool row u does so by `pool_outside[u]`, of which
    `along[f, u]` is in the candidate's own direction, the last coordinate. On the rest F is I/C.
    """
    n, k = rows.shape
    long = max(n, k) + 1 + SPARE
    w = lane_array(memory)
    x, solved = w + k, w + 2 * k
    v = w + 6 * k
    scratch, factor = v + long, v + 2 * long + 8
    for first in range(0, len(fits), WIDTH):
        load_group(weights, fits, first, w)
        load_group(candidates, fits, first, x)
        multiply(rows, 0, n, w, v)
        v[n] = dot(x, w, k)
        for i in range(n + 1):
            v[i] = pull_and_curvature(v[i])[1]
        sound = factor_hessian(columns, x, v, C, scratch, factor)
        starts = group_starts(fits, first, along.shape[1])

        total = splat(0.0)
        # Four pool rows share each load of the factor; the last row repeats as padding.
        for row in range(0, len(pool), 4):
            for i in range(4):
                u, own = min(row + i, len(pool) - 1), solved + i * k
                for j in range(pool.shape[1]):
                    own[j] = splat(pool[u, j])
                rest = splat(0.0)
                if along.size:
                    own[k - 1] = gather(along, starts, u)
                    rest = pool_outside[u] ** 2 - own[k - 1] * own[k - 1]
                    rest = where(rest > 1e-11 * pool_outside[u] ** 2, rest, 0.0)
                scratch[i], scratch[4 + i] = dot(own, w, k), C * rest
            p, q, r, s = solved, solved + k, solved + 2 * k, solved + 3 * k
            for j in range(k):
                lower = factor + j * k
                a, b, c, d = p[j], q[j], r[j], s[j]
                for i in range(j):
                    a -= lower[i] * p[i]
                    b -= lower[i] * q[i]
                    c -= lower[i] * r[i]
                    d -= lower[i] * s[i]
                p[j], q[j], r[j], s[j] = a, b, c, d
                for i in range(4):
                    scratch[4 + i] += solved[i * k + j] * solved[i * k + j] * lower[j]
            for i in range(min(4, len(pool) - row)):
                curvature = pull_and_curvature(scratch[i])[1]
                total += curvature * curvature * scratch[4 + i]
        store_group(where(sound, total, nan), first, out)
