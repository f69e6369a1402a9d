"""The pool's entropy under each of K labels, from the 2K two-class refits.

With label j, S = q⁺_j + Σ_{k≠j} q⁻_k and T is the same sum of q log q. The entropy is log S − T/S.
The sums before and after j serve every label, so a row costs in step with K. The logarithms of S
are taken as one, of a running product whose exponent is split off.
"""

from math import nan
from typing import NamedTuple

from strategies.kernels.arithmetic import (
    LN2,
    SPARE,
    exp_of_minus,
    load_group,
    log1p,
    multiply,
    store_group,
    twice_atanh,
)
from strategies.kernels.lanes import (
    ROUNDER,
    WIDTH,
    Array,
    LaneArray,
    Lanes,
    exponent,
    gather,
    group_starts,
    inlined,
    kernel,
    magnitude,
    release,
    reserve,
    scaled,
    smaller,
    splat,
    where,
)

ROWS = 16
STRIDE = ROWS + SPARE
# Below this, every q may have met the cap of `exp_of_minus`.
LEAST_SUM = 1e-280


class RestRoom(NamedTuple):
    w: LaneArray
    factors: LaneArray
    outside: LaneArray
    q: LaneArray
    terms: LaneArray
    before: LaneArray
    terms_before: LaneArray
    total: LaneArray
    product: LaneArray
    powers: LaneArray


@inlined
def share_and_term(margin: Lanes) -> tuple[Lanes, Lanes]:
    """q = σ(m), and q log q."""
    e = exp_of_minus(magnitude(margin))
    q = where(margin > 0.0, 1.0, e) / (1.0 + e)
    return q, q * (smaller(margin, 0.0) - twice_atanh(e / (2.0 + e)))


@kernel
def sum_entropy_by_label(
    pool: Array,
    weights: Array,
    fits: Array,
    table: Array,
    table_rows: Array,
    table_columns: Array,
    table_weights: Array,
    out: Array,
) -> None:
    """`out[j, f]` is Σ_pool H for point f with label j, or NaN if the q are too small to tell.

    `weights[2k]` are model k's with the points as +, and `weights[2k + 1]` with them as −. The
    margins are made as in `sum_entropy`.
    """
    models, k, classes = len(weights), pool.shape[1], len(weights) // 2
    sizes = RestRoom(
        w=models * k,
        factors=models,
        outside=ROWS,
        q=models * STRIDE,
        terms=models * STRIDE,
        before=classes,
        terms_before=classes,
        total=classes,
        product=classes,
        powers=classes,
    )
    memory, room = reserve(sizes)
    w, factors, outside, q, terms, before, terms_before, total, product, powers = room
    for first in range(0, len(fits), WIDTH):
        for m in range(models):
            load_group(weights[m], fits, first, w + m * k)
            if table.size:
                factors[m] = gather(table_weights[m], group_starts(fits, first, 1), 0)
        for j in range(classes):
            total[j], product[j], powers[j] = splat(0.0), splat(1.0), splat(0.0)
        least = splat(1.0)

        for row in range(0, len(pool), ROWS):
            count = min(ROWS, len(pool) - row)
            if table.size:
                starts = group_starts(table_rows, first, table.shape[1])
                for i in range(count):
                    outside[i] = gather(table, starts, table_columns[row + i])
            for m in range(models):
                own, own_terms = q + m * STRIDE, terms + m * STRIDE
                multiply(pool, row, count, w + m * k, own)
                for i in range(count if table.size else 0):
                    own[i] += factors[m] * outside[i]
                for i in range(count):
                    own[i], own_terms[i] = share_and_term(own[i])
            for i in range(count):
                S = T = splat(0.0)
                for j in range(classes):
                    plus = 2 * j * STRIDE + i
                    before[j], terms_before[j] = S + q[plus], T + terms[plus]
                    S, T = S + q[plus + STRIDE], T + terms[plus + STRIDE]
                S = T = splat(0.0)
                for j in range(classes - 1, -1, -1):
                    whole, minus = S + before[j], (2 * j + 1) * STRIDE + i
                    total[j] -= (T + terms_before[j]) / whole
                    least, grown = smaller(least, whole), product[j] * whole
                    power = exponent(grown)
                    product[j], powers[j] = scaled(grown, ROUNDER - power), powers[j] + power
                    S, T = S + q[minus], T + terms[minus]

        for j in range(classes):
            result = total[j] + powers[j] * LN2 + log1p(product[j] - 1.0)
            total[j] = where(least > LEAST_SUM, result, nan)
            store_group(total + j, fits, first, out[j])
    release(memory)
