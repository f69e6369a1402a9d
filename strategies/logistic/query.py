"""A two-class query by the kernel `contest`."""

from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import numpy as np

from strategies.arrays import TABLE_SIZE, Floats, Indices
from strategies.errors import ConvergenceError
from strategies.kernels.contest import (
    EXACT,
    LARGER,
    LIKELY,
    SMALLER,
    SUM,
    UNLIKELY,
    Field,
    Goal,
    contest,
)
from strategies.logistic.model import BinaryFit
from strategies.logistic.span import NO_OUTSIDE
from strategies.parallel import map_in_threads, thread_count

# How each built-in rule combines the labels' terms.
COMBINATIONS = {"expected": SUM, "weighted": LARGER, "worst": LARGER, "best": SMALLER}
# Of the rounds. The objective is cheap to sum, and its costs lie far apart.
PRECISIONS = np.array([1e-3, 1e-3, 1e-5, 1e-8, EXACT])
OBJECTIVE_PRECISIONS = np.array([1e-3, 0.1, 1e-3, 1e-7, EXACT])
# In the units of `Fit.work`. A contest of this size takes about a millisecond.
WORK_FOR_THREADS = 40_000_000

_NO_TABLE, _NO_SINGLES = np.empty((0, 0)), np.empty((0, 0), np.float32)


def goal_of(criterion: Callable[[Any], Floats], rule: Any) -> Goal:
    """For a criterion that is linear in the loss, the objective and the pool's entropy."""
    # Unit vectors draw out its weights, so that its formula stands in one place.
    loss, penalty, entropy = np.eye(3)
    units = SimpleNamespace(labeled_loss=loss, squared_norm=penalty, C=0.5, pool_entropy=entropy)
    loss, objective, entropy = criterion(units).tolist()
    precisions = OBJECTIVE_PRECISIONS if objective else PRECISIONS
    first_side = LIKELY if rule.settled_by == "likely" else UNLIKELY
    weights = loss - objective, objective, entropy
    return Goal(*weights, rule.uses_P, COMBINATIONS[rule.name], first_side, precisions)


def leading_costs(fit: BinaryFit, goal: Goal, rows: Indices, wanted: int) -> Floats:
    """The cost of each of these rows of the problem, or ∞ if it is not among the `wanted` least."""
    span = fit.space.span
    parts = thread_count() if fit.work(len(rows)) > WORK_FOR_THREADS else 1
    if goal.entropy and span.sums_in_features:
        parts = max(parts, -(-len(rows) * span.problem.features // TABLE_SIZE))
    elif goal.entropy and span.open and not (span.mild and span.problem.gram is not None):
        parts = max(parts, -(-len(rows) * span.problem.count // TABLE_SIZE))
    if parts == 1:
        return cost_bounds(fit, goal, rows, wanted, alone=True)[0]
    costs = np.empty(len(rows))

    def work(part: int) -> None:
        costs[part::parts] = cost_bounds(fit, goal, rows[part::parts], wanted, alone=False)[0]

    map_in_threads(work, range(min(parts, len(rows))))
    return costs


def cost_bounds(fit: BinaryFit, goal: Goal, rows: Indices, wanted: int, alone: bool) -> Floats:
    """The lower and the upper bounds with which one contest ends."""
    space, span, bounds = fit.space, fit.space.span, np.empty((2, len(rows)))
    outside, rounded = NO_OUTSIDE, _NO_SINGLES
    summed: tuple[Any, Any, Any] = span.coordinates, _NO_TABLE, _NO_TABLE
    if goal.entropy and span.sums_in_features:
        summed = span.problem.rows, span.basis, span.directions(span.place_rows(rows))
    elif goal.entropy and span.open:
        outside = span.outside(span.place_rows(rows), for_margins=True)
        whole = outside.table is space.problem.gram
        rounded = space.problem.rounded_gram if whole else outside.table.astype(np.float32)
    # Copies, since numba would compile again for a read-only array.
    pool = space.pool_rows.copy(), space.summed_pool if goal.entropy else _NO_TABLE
    field = Field(span.coordinates, rows.copy(), *summed, *pool, *outside, rounded, *span.guesses)
    if not contest(fit.solver.objective, goal, field, wanted, alone, bounds):
        raise ConvergenceError
    return bounds
