"""The pool's entropy in single precision, with a bound on what that costs.

Here the lanes hold rows, a panel of them at a time. The rows outside the pool are given an infinite
margin, so that a row of the table (see `sum_entropy`) is read as it lies.

The sum is off by at most a factor exp(±ε), and `NEGLIGIBLE` for each row, where ε has three parts:

- A margin is a sum of rank + 1 products of rounded numbers. So it is off by at most rank + 5
  roundings of the sum of their sizes, which is at most R‖weights‖ + R²|table weight|. That moves
  log H by no more (see `builtin.floors`).
- `entropy_of` is within `POLYNOMIAL_ERROR` of H, which a test checks on a fine grid.
- Each lane adds one positive term for each panel, and each addition rounds once.
"""

from typing import NamedTuple

import numpy as np
from numpy.polynomial import Chebyshev, Polynomial

from strategies.kernels.arithmetic import LN2, multiply
from strategies.kernels.lanes import (
    SINGLE_ROUNDER,
    WIDTH,
    Array,
    LaneArray,
    Singles,
    helper,
    inlined,
    magnitude,
    numbers_of,
    prefetch_run,
    rounded_run,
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
    """Each of the `panels` has its rows' coordinates, and then what to add to their margins."""

    panels: LaneArray
    margins: LaneArray
    totals: LaneArray


@inlined
def single_room(rows: int, rank: int) -> SingleRoom:
    return SingleRoom(panels=-(-rows // PANEL) * (rank + 1), margins=4, totals=FITS)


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
        numbers = numbers_of(singles_of(room.panels + panel * (rank + 1)))
        first = min(panel * PANEL, len(rows) - PANEL)
        for i in range(PANEL):
            row = rows[first + i]
            for j in range(rank):
                numbers[j * PANEL + i] = row[j]
            numbers[rank * PANEL + i] = np.inf
    for number in pool_rows:
        panel = number // PANEL
        offsets = numbers_of(singles_of(room.panels + (panel * (rank + 1) + rank)))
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
) -> None:
    """`weights` are in single precision."""
    rank = weights.shape[1]
    margins, totals = singles_of(room.margins), singles_of(room.totals)
    for first in range(0, len(weights), FITS):
        count = min(FITS, len(weights) - first)
        for i in range(count):
            totals[i] = zero_like(totals[i])
        for row in range(0, rows, PANEL):
            panel = singles_of(room.panels + row // PANEL * (rank + 1))
            for group in range(0, count, 4):
                fit, size = first + group, min(4, count - group)
                multiply(weights, fit, size, panel, margins)
                for i in range(size):
                    margin = margins[i] + panel[rank]
                    if table.size:
                        start = table_rows[fit + i] * rows + min(row, rows - PANEL)
                        margin += table_weights[fit + i] * rounded_run(table, start)
                        prefetch_run(table, start + 3 * PANEL)
                    totals[group + i] += entropy_of(margin)
        for i in range(count):
            out[first + i] = sum_of_lanes(totals[i])


@inlined
def single_error(rows: int, rank: int, longest: float, length: float, factor: float) -> float:
    """ε, for weights of this `length` and a table weight of `factor`."""
    roundings = (rank + 5) * longest * (length + longest * abs(factor)) + rows / PANEL + PANEL
    return POLYNOMIAL_ERROR + ROUNDING * roundings
