"""A lower bound on the variance criterion, at a few products for each pool row.

Let A be F without the candidate's term v xxᵀ, and g = A⁻¹x. By Sherman and Morrison,

    uᵀF⁻¹u = uᵀA⁻¹u − (u·g)² v / (1 + v x·g).

Outside the span A is I/C. Inside it, uᵀA⁻¹u ≥ (z·u)² / zᵀAz for any z, by Cauchy and Schwarz, with
equality at z = A⁻¹u. We take the current model's z, so what is lost is of the second order in the
change of A. And zᵀAz = ‖z‖²/C + Σ_rows v (row·z)², whose squares all candidates share.
"""

from typing import NamedTuple

from strategies.kernels.arithmetic import (
    SPARE,
    dot,
    factor_hessian,
    load_group,
    multiply,
    pull_and_curvature,
    solve_factored,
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
    release,
    reserve,
    splat,
    where,
)

ROWS_AT_ONCE = 32
# What uᵀA⁻¹u gives up to cover rounding error, which is far less in a well-conditioned span.
KEPT = 1 - 1e-5


class Tangents(NamedTuple):
    """For each pool row: (z·u)², ‖z‖²/C, (row·z)² by labelled row, and C ‖u outside‖²."""

    above: Array
    penalty: Array
    squares: Array
    outside: Array


class BoundRoom(NamedTuple):
    w: LaneArray
    g: LaneArray
    x: LaneArray
    lean: LaneArray
    v: LaneArray
    scratch: LaneArray
    factor: LaneArray
    margins: LaneArray
    along_g: LaneArray
    below: LaneArray


@kernel
def bound_variance(
    rows: Array,
    columns: Array,
    C: float,
    candidates: Array,
    weights: Array,
    fits: Array,
    pool: Array,
    pool_rows: Array,
    tangents: Tangents,
    outside: tuple[Array, ...],
    out: Array,
) -> None:
    """At most what `sum_variance` gives. `outside` is the candidates' `Outside`."""
    (n, k), rank = rows.shape, pool.shape[1]
    table, table_rows, scale, leans = outside
    long = max(n, k) + 1 + SPARE
    sizes = BoundRoom(
        w=k,
        g=k,
        x=k,
        lean=k,
        v=long,
        scratch=long,
        factor=k * k + SPARE,
        margins=ROWS_AT_ONCE,
        along_g=ROWS_AT_ONCE,
        below=ROWS_AT_ONCE,
    )
    memory, (w, g, x, lean, v, scratch, factor, margins, along_g, below) = reserve(sizes)
    for first in range(0, len(fits), WIDTH):
        load_group(weights, fits, first, w)
        load_group(candidates, fits, first, x)
        load_group(candidates, fits, first, g)
        multiply(rows, 0, n, w, v)
        for i in range(n):
            v[i] = pull_and_curvature(v[i])[1]
        own, v[n] = pull_and_curvature(dot(x, w, k))[1], splat(0.0)
        sound = factor_hessian(columns, x, v, C, scratch, factor)
        solve_factored(factor, k, g)
        share = own / (1.0 + own * dot(x, g, k))

        w_factor = g_factor = total = splat(0.0)
        if table.size:
            load_group(leans, fits, first, lean)
            own_scale = gather(scale, group_starts(fits, first, 1), 0)
            w_factor, g_factor = w[rank] * own_scale, g[rank] * own_scale
            for j in range(rank):
                w[j] -= w_factor * lean[j]
                g[j] -= g_factor * lean[j]

        for row in range(0, len(pool), ROWS_AT_ONCE):
            count = min(ROWS_AT_ONCE, len(pool) - row)
            multiply(pool, row, count, w, margins)
            multiply(pool, row, count, g, along_g)
            multiply(tangents.squares, row, count, v, below)
            if table.size:
                starts = group_starts(table_rows, first, table.shape[1])
                for i in range(count):
                    product = gather(table, starts, pool_rows[row + i])
                    margins[i] += w_factor * product
                    along_g[i] += g_factor * product
            for i in range(count):
                inside = tangents.above[row + i] / (tangents.penalty[row + i] + below[i])
                form = KEPT * (inside + tangents.outside[row + i]) - share * along_g[i] * along_g[i]
                curvature = pull_and_curvature(margins[i])[1]
                total += curvature * curvature * larger(form, 0.0)
        scratch[0] = where(sound, total, 0.0)
        store_group(scratch, fits, first, out)
    release(memory)
