"""The pool's entropy in single precision, with a bound on what that costs.

Here the lanes hold rows, a panel of them at a time. The rows outside the pool are given an infinite
margin, so that a row of the table (see `sum_entropy`) is read as it lies.

The sum is off by at most a factor (1 − ε)^±1, and `NEGLIGIBLE` for each row. ε has three parts:

- The margin of row u is a sum of products of rounded numbers. Those inside the span meet at most
  rank + 3 roundings, and the table's meets 5. So it is off by at most κ‖u‖, where
  κ = `ROUNDING` ((rank + 3) ‖weights‖ + 5 |table weight| ‖x‖), and so is log H (see
  `builtin.bounds`). Since exp(a) ≤ 1 + a/(1 − κR) for a ≤ κR, the sum moves by a share of at most
  κL/(1 − κR), where L is the mean of ‖u‖ weighted by H. So a few long rows do no harm.
- `entropy_of` is within `POLYNOMIAL_ERROR` of H, which a test checks on a fine grid.
- Each lane adds one positive term for each panel, and each addition rounds once.
"""

from math import inf, sqrt
from typing import NamedTuple

import numpy as np
from numpy.polynomial import Chebyshev, Polynomial

from strategies.kernels.arithmetic import LN2, SPARE, inner, multiply
from strategies.kernels.lanes import (
    SINGLE_ROUNDER,
    WIDTH,
    Array,
    LaneArray,
    Singles,
    helper,
    inlined,
    load_run,
    magnitude,
    numbers_of,
    prefetch_run,
    scaled,
    singles_of,
    smaller,
    sum_of_lanes,
    zero_like,
)

PANEL = 2 * WIDTH
# Each fit reads its own row of the table, and memory serves only a few such streams at full speed.
FITS = 8
# 2⁻²⁴, and a little for the roundings of roundings.
ROUNDING = 6.1e-8
POLYNOMIAL_ERROR = 2e-5
# H at the cap, which keeps clear of the slow subnormal numbers, is below `NEGLIGIBLE`.
LARGEST_MARGIN = 60.0
NEGLIGIBLE = 1e-24


def _polynomial(function: Array, degree: int, *domain: float) -> tuple[float, ...]:
    series = Chebyshev.interpolate(function, degree, domain)
    return tuple(series.convert(kind=Polynomial).coef.astype(float).tolist())


POWER = _polynomial(np.exp2, 4, -0.5, 0.5)
LOG = _polynomial(lambda q: -np.log1p(-q) / q, 5, 0.0, 0.5)


class SingleRoom(NamedTuple):
    """Each of the `panels` has its rows' coordinates, what to add to their margins, and ‖u‖."""

    panels: LaneArray
    margins: LaneArray
    totals: LaneArray
    lengths: LaneArray


@inlined
def single_room(rows: int, rank: int) -> SingleRoom:
    return SingleRoom(
        panels=-(-rows // PANEL) * (rank + 2), margins=FITS + SPARE, totals=FITS, lengths=FITS
    )


@inlined
def entropy_of(margin: Singles) -> Singles:
    """H = q (|m| − log(1 − q) / q), where q = σ(−|m|)."""
    size = smaller(magnitude(margin), LARGEST_MARGIN)
    power = size * (-1 / LN2) + SINGLE_ROUNDER
    r = size * (-1 / LN2) + (SINGLE_ROUNDER - power)
    e = scaled((((POWER[4] * r + POWER[3]) * r + POWER[2]) * r + POWER[1]) * r + POWER[0], power)
    q = e / (1.0 + e)
    series = ((((LOG[5] * q + LOG[4]) * q + LOG[3]) * q + LOG[2]) * q + LOG[1]) * q + LOG[0]
    return q * (size + series)


@helper
def fill_panels(rows: Array, rank: int, pool_rows: Array, room: SingleRoom) -> None:
    """There are at least `PANEL` rows. The last panel ends with the last row, and so overlaps."""
    panels = -(-len(rows) // PANEL)
    for panel in range(panels):
        numbers = numbers_of(singles_of(room.panels + panel * (rank + 2)))
        first = min(panel * PANEL, len(rows) - PANEL)
        for i in range(PANEL):
            row = rows[first + i]
            for j in range(rank):
                numbers[j * PANEL + i] = row[j]
            numbers[rank * PANEL + i] = inf
            numbers[(rank + 1) * PANEL + i] = sqrt(inner(row, row))
    for number in pool_rows:
        panel = number // PANEL
        offsets = numbers_of(singles_of(room.panels + (panel * (rank + 2) + rank)))
        offsets[number - min(panel * PANEL, len(rows) - PANEL)] = 0.0


@helper
def sum_single_entropy(
    rows: int,
    room: SingleRoom,
    weights: Array,
    table: Array,
    table_rows: Array,
    table_weights: Array,
    out: Array,
    mean_lengths: Array,
) -> None:
    """`weights` and `table` are in single precision. `mean_lengths` get L."""
    rank = weights.shape[1]
    margins, totals = singles_of(room.margins), singles_of(room.totals)
    lengths = singles_of(room.lengths)
    for first in range(0, len(weights), FITS):
        count = min(FITS, len(weights) - first)
        for i in range(count):
            totals[i] = lengths[i] = zero_like(totals[i])
        for row in range(0, rows, PANEL):
            panel = singles_of(room.panels + row // PANEL * (rank + 2))
            multiply(weights, first, count, panel, margins)
            for i in range(count if table.size else 0):
                start = table_rows[first + i] * rows + min(row, rows - PANEL)
                margins[i] += table_weights[first + i] * load_run(table, start)
                prefetch_run(table, start + 4 * PANEL)
            offsets, length = panel[rank], panel[rank + 1]
            for i in range(count):
                entropy = entropy_of(margins[i] + offsets)
                totals[i] += entropy
                lengths[i] += entropy * length
        for i in range(count):
            out[first + i] = sum_of_lanes(totals[i])
            mean_lengths[first + i] = sum_of_lanes(lengths[i]) / out[first + i]


@inlined
def single_error(
    rows: int, weights: Array, table_weight: float, x: Array, mean_length: float, longest: float
) -> float:
    """ε."""
    inside, outside = sqrt(inner(weights, weights)), abs(table_weight) * sqrt(inner(x, x))
    kappa = ROUNDING * ((len(weights) + 3) * inside + 5 * outside)
    margins = kappa * mean_length / (1 - kappa * longest) if kappa * longest < 1 else inf
    return margins + POLYNOMIAL_ERROR + ROUNDING * (rows / PANEL + PANEL)
