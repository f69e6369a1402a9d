"""Sums over rows for many refitted models, without ever holding models × rows.

With e = exp(−|m|), the loss is max(−m, 0) + log(1 + e) and the entropy is
log(1 + e) + |m| e/(1 + e). The logarithms of a stretch of rows are taken as one, of the product
Π(1 + e), and the fractions are added over that same denominator. The product is kept as its excess
over 1, which stays accurate when it is tiny. So a row costs one exp, and no log or division.
"""

from typing import NamedTuple

from strategies.kernels.arithmetic import (
    SPARE,
    TERMS_AT_ONCE,
    dot,
    exp_of_minus,
    load_group,
    log1p,
    multiply,
    store_group,
)
from strategies.kernels.lanes import (
    WIDTH,
    Array,
    LaneArray,
    gather,
    group_starts,
    kernel,
    larger,
    magnitude,
    release,
    reserve,
    splat,
)


class SumRoom(NamedTuple):
    w: LaneArray
    x: LaneArray
    margins: LaneArray
    total: LaneArray


@kernel
def sum_loss(rows: Array, candidates: Array, weights: Array, fits: Array, out: Array) -> None:
    """For each f in `fits`, Σ ℓ(row·weights[f]) over the rows and `candidates[f]`."""
    n, k = rows.shape
    memory, room = reserve(SumRoom(w=k, x=k, margins=TERMS_AT_ONCE + 1 + SPARE, total=1))
    w, x, margins, total = room
    for first in range(0, len(fits), WIDTH):
        load_group(weights, fits, first, w)
        load_group(candidates, fits, first, x)
        total[0] = splat(0.0)
        for row in range(0, max(n, 1), TERMS_AT_ONCE):
            count, excess, wrong = min(TERMS_AT_ONCE, n - row), splat(0.0), splat(0.0)
            multiply(rows, row, count, w, margins)
            if row == 0:
                margins[count] = dot(x, w, k)
                count += 1
            for i in range(count):
                e = exp_of_minus(magnitude(margins[i]))
                excess = excess * (1.0 + e) + e
                wrong += larger(0.0, 0.0 - margins[i])
            total[0] += wrong + log1p(excess)
        store_group(total, fits, first, out)
    release(memory)


@kernel
def sum_entropy(
    pool: Array,
    weights: Array,
    fits: Array,
    table: Array,
    table_rows: Array,
    table_columns: Array,
    table_weights: Array,
    out: Array,
) -> None:
    """Σ_pool H(m), where fit f (`fits` counts them: 0, 1, 2, …) gives pool row u the margin

        m = pool[u]·weights[f] + table_weights[f] · table[table_rows[f], table_columns[u]].

    The table holds what lies outside the span, and is empty if nothing does.
    """
    memory, room = reserve(SumRoom(w=pool.shape[1], x=0, margins=TERMS_AT_ONCE + SPARE, total=1))
    w, _, margins, total = room
    for first in range(0, len(fits), WIDTH):
        load_group(weights, fits, first, w)
        total[0] = splat(0.0)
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
            total[0] += log1p(excess) + numerator / (1.0 + excess)
        store_group(total, fits, first, out)
    release(memory)
