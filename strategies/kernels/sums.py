"""Sums over rows for many refitted models, without ever holding models × rows.

With e = exp(−|m|), the loss is max(−m, 0) + log(1 + e) and the entropy is
log(1 + e) + |m| e/(1 + e). The logarithms of a stretch of rows are taken as one, of the product
Π(1 + e), and the fractions are added over that same denominator. The product is kept as its excess
over 1, which stays accurate when it is tiny. So a row costs one exp, and no log or division.
"""

from strategies.kernels.arithmetic import (
    SPARE,
    TERMS_AT_ONCE,
    exp_of_minus,
    group_starts,
    log1p,
    multiply,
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
)


def sum_room(k: int) -> int:
    """The workspace that `sum_loss` and `sum_entropy` need."""
    return k + TERMS_AT_ONCE + SPARE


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
