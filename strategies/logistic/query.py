"""A two-class query by the kernel `contest`."""

import numpy as np

from strategies.arrays import Floats, Indices
from strategies.errors import ConvergenceError
from strategies.kernels.contest import Field, Goal, contest
from strategies.logistic.model import BinaryFit
from strategies.logistic.span import NO_OUTSIDE


def contested(fit: BinaryFit, goal: Goal, rows: Indices, wanted: int, alone: bool) -> Floats:
    """A lower and an upper bound on each row's cost, or ∞ if it is not among the `wanted` least."""
    space, span, costs = fit.space, fit.space.span, np.empty((2, len(rows)))
    outside = span.outside(span.place_rows(rows)) if span.open and goal.entropy else NO_OUTSIDE
    # Copies, since numba would compile again for a read-only array.
    pool = space.pool_rows.copy(), space.pool_inside
    field = Field(span.coordinates, rows.copy(), *pool, *outside, *span.guesses)
    if not contest(fit.solver.objective, goal, field, wanted, alone, costs):
        raise ConvergenceError
    return costs
