"""A whole two-class query in one kernel, which refits each candidate only as far as it must.

Each candidate has two sides, its likelier label and the other. For each we keep an interval that
holds its term of the cost: the exact V, times P if the rule weighs by it. The rule never falls when
a term rises, so the intervals give one for the cost. Rounds of rising precision narrow them, and a
candidate is dropped once its cost is sure to exceed `wanted` others.

V is a sum of the loss, the objective and the pool's entropy, with weights that are not negative.
Before any refit, with G₀ the current objective and m the candidate's margin,

    G₀ ≤ G* ≤ G₀ + ℓ(m),    0 ≤ loss ≤ G*,    0 ≤ entropy ≤ |U| log 2.

After one with error ε, G − ε²/(CR²) ≤ G* ≤ G (see `descent`), and the loss and the entropy are
within a factor exp(±ε) of exact (see `builtin.bounds` and `single_precision`), so within
(1 − ε)^±1.

A refit with the less likely label goes far, and mostly to where it went at the step before. So it
starts from there. The bounds hold for any start, so a guess can cost time but never change a pick.
"""

from math import exp, inf, log, log1p, sqrt
from typing import NamedTuple

import numpy as np

from strategies.kernels.arithmetic import LN2, inner
from strategies.kernels.descent import FROM_GUESS, FROM_START, Objective, descend
from strategies.kernels.lanes import (
    WIDTH,
    Array,
    allocating,
    helper,
    inlined,
    kernel,
    pasted,
    release,
    reserve,
)
from strategies.kernels.single_precision import (
    NEGLIGIBLE,
    PANEL,
    SingleRoom,
    fill_panels,
    single_error,
    single_room,
    sum_single_entropy,
)
from strategies.kernels.sums import sum_entropy, sum_loss

SUM, LARGER, SMALLER = range(3)
LIKELY, UNLIKELY = range(2)
# The relative error that rounding may leave in a bound or a cost.
ROUNDING = 1e-11
# The precision of the last round, after which a cost counts as exact.
EXACT = 1e-15
# Rounds up to this precision sum the entropy in single precision.
FINEST_SINGLE = 1e-5
LOOSEST_TOLERANCE = 0.3
BATCH = 256
BUCKETS = 64


class Goal(NamedTuple):
    """The criterion's weights and the rule. `precisions` are those of the rounds, to `EXACT`."""

    loss: float
    objective: float
    entropy: float
    uses_P: bool
    combination: int
    first_side: int
    precisions: Array


class Field(NamedTuple):
    """The candidates are these `rows` of all the rows' `coordinates`.

    The entropy is summed over `summed`, of which `pool` are the `pool_rows`. Those are the
    coordinates again, or else the features, in which `basis` and each candidate's own direction
    outside it then lie.
    `table` to `lean` are the candidates' `Outside`, and `rounded_table` is in single precision.
    `guesses` has the weights of each row's last far refit, which had the label in `guessed`.
    """

    coordinates: Array
    rows: Array
    summed: Array
    basis: Array
    directions: Array
    pool_rows: Array
    pool: Array
    table: Array
    table_rows: Array
    scale: Array
    lean: Array
    rounded_table: Array
    guesses: Array
    guessed: Array


class Standing(NamedTuple):
    """By side and candidate. `share` is P or 1, and `reached` the precision of the last refit.

    `alive` are the candidates not yet dropped, and `best` the least upper bounds on their costs.
    """

    label: Array
    share: Array
    low: Array
    high: Array
    reached: Array
    alive: Array
    best: Array


class Batch(NamedTuple):
    """Refits of `members` among the candidates. `inside` are their weights on `Field.pool`."""

    members: Array
    each: Array
    order: Array
    keys: Array
    buckets: Array
    table_rows: Array
    x: Array
    weights: Array
    inside: Array
    rounded: Array
    factors: Array
    tolerances: Array
    errors: Array
    losses: Array
    entropies: Array
    mean_lengths: Array


@kernel
def contest(G: Objective, goal: Goal, field: Field, wanted: int, alone: bool, costs: Array) -> bool:
    """Give each cost a lower and an upper bound, or ∞ if dropped. Says whether all fits converged.

    If these candidates are `alone` in the query, it ends as soon as only one is left.
    """
    rank, converged = field.pool.shape[1], True
    tables = standing, batch = new_tables(len(field.rows), len(G.start), rank, wanted)
    alive = standing.alive
    single = goal.entropy > 0 and len(field.coordinates) >= PANEL
    memory, room = reserve(single_room(len(field.coordinates) * single, rank))
    if single:
        fill_panels(field.summed, rank, field.pool_rows, room)
    least_objective = open_standing(G, goal, field, standing, batch)

    for turn in range(2 * len(goal.precisions)):
        side, precision = goal.first_side ^ turn % 2, goal.precisions[turn // 2]
        # The first round is for a few near the boundary, which gives the others a cost to beat.
        entrants = alive[: max(WIDTH, wanted)] if turn < 2 else alive
        while len(entrants):
            size, seen = enter(
                G, goal, field, standing, entrants, side, precision, least_objective, batch
            )
            entrants = entrants[seen:]
            if size:
                converged &= refit(G, field, standing, side, batch, size)
                rough = single and precision >= FINEST_SINGLE
                measure(G, goal, field, batch, size, rough, room)
                narrow(G, goal, field, standing, side, precision, batch, size, rough)
        alive = alive[: drop_beaten(goal, standing, alive)]
        if alone and len(alive) == 1:
            break

    read_costs(goal, standing, alive, costs)
    release((memory, tables))
    return converged


@allocating
def new_tables(count: int, k: int, rank: int, wanted: int) -> tuple[Standing, Batch]:
    size = min(count, BATCH)
    sides, whole, real = np.empty((5, 2, count)), np.empty((4, size), np.intp), np.empty((6, size))
    for i in range(size):
        whole[1, i] = i
    standing = Standing(
        label=sides[0],
        share=sides[1],
        low=sides[2],
        high=sides[3],
        reached=sides[4],
        alive=np.empty(count, np.intp),
        best=np.empty(wanted),
    )
    return standing, Batch(
        members=whole[0],
        each=whole[1],
        order=whole[2],
        keys=np.empty(count, np.intp),
        buckets=np.empty(BUCKETS, np.intp),
        table_rows=whole[3],
        x=np.empty((size, k)),
        weights=np.empty((size, k)),
        inside=np.empty((size, rank)),
        rounded=np.empty((size, rank), np.float32),
        factors=real[0],
        tolerances=real[1],
        errors=real[2],
        losses=real[3],
        entropies=real[4],
        mean_lengths=real[5],
    )


@inlined
def combined(goal: Goal, one: float, other: float) -> float:
    if goal.combination == SUM:
        return one + other
    return max(one, other) if goal.combination == LARGER else min(one, other)


@helper
def sort_by(keys: Array, buckets: Array, order: Array) -> None:
    """A counting sort, of keys below `BUCKETS`."""
    for bucket in range(BUCKETS):
        buckets[bucket] = 0
    for key in keys:
        buckets[key] += 1
    for bucket in range(1, BUCKETS):
        buckets[bucket] += buckets[bucket - 1]
    for i in range(len(keys) - 1, -1, -1):
        buckets[keys[i]] -= 1
        order[buckets[keys[i]]] = i


@helper
def open_standing(
    G: Objective, goal: Goal, field: Field, standing: Standing, batch: Batch
) -> float:
    """The intervals before any refit, with all alive in the order of |m|. Returns G₀."""
    least = inner(G.start, G.start) / (2 * G.C)
    for i in range(len(G.rows)):
        margin = inner(G.rows[i], G.start)
        least += max(-margin, 0.0) + log1p(exp(-abs(margin)))
    most_entropy = goal.entropy * len(field.pool) * LN2
    for c in range(len(field.rows)):
        margin = inner(field.coordinates[field.rows[c]], G.start)
        odds = exp(-abs(margin))
        batch.keys[c] = int(min(8 * sqrt(abs(margin)), BUCKETS - 1))
        for side in range(2):
            share = (odds if side else 1.0) / (1 + odds) if goal.uses_P else 1.0
            most_objective = least + odds + side * abs(margin)
            standing.label[side, c] = 1.0 if (margin > 0) == (side == LIKELY) else -1.0
            standing.share[side, c], standing.reached[side, c] = share, inf
            standing.low[side, c] = share * goal.objective * least
            most = (goal.loss + goal.objective) * most_objective + most_entropy
            standing.high[side, c] = share * most
    sort_by(batch.keys, batch.buckets, standing.alive)
    return least


@helper
def enter(
    G: Objective,
    goal: Goal,
    field: Field,
    standing: Standing,
    entrants: Array,
    side: int,
    precision: float,
    least_objective: float,
    batch: Batch,
) -> tuple[int, int]:
    """Fill a batch with those whom this side leaves in doubt. Counts them, and all it saw."""
    size = 0
    for seen in range(len(entrants)):
        if size == len(batch.members):
            return size, seen
        c = entrants[seen]
        low, high = standing.low[side, c], standing.high[side, c]
        other = (standing.high if goal.combination == SMALLER else standing.low)[1 - side, c]
        least = combined(goal, low, standing.low[1 - side, c])
        doubt = combined(goal, high, other) - combined(goal, low, other)
        if standing.reached[side, c] <= precision or doubt <= precision * least:
            continue
        # The error that V may have, relative to itself. The smaller its term, the more.
        known = standing.reached[side, c] < inf or precision == EXACT
        slack = precision * least / high if known else precision / standing.share[side, c]
        if goal.objective:
            batch.tolerances[size] = G.longest * sqrt(G.C * slack * least_objective)
        else:
            batch.tolerances[size] = min(slack, LOOSEST_TOLERANCE)
        point, x, label = field.coordinates[field.rows[c]], batch.x[size], standing.label[side, c]
        for j in range(len(x)):
            x[j] = label * point[j]
        batch.members[size] = c
        size += 1
    return size, len(entrants)


@pasted
def refit(
    G: Objective, field: Field, standing: Standing, side: int, batch: Batch, size: int
) -> bool:
    order, fits = batch.each[:size], (batch.weights, batch.errors)
    guessed = side == UNLIKELY and take_guesses(G, field, standing, batch, size)
    origin = FROM_GUESS if guessed else FROM_START
    if guessed:
        # A look at how far each has to go, so that fits of like difficulty share a group.
        for i in range(size):
            batch.factors[i] = inf
        descend(G, batch.x, order, batch.factors, origin, *fits)
        order = batch.order[arrange(batch, size) : size]
    converged = descend(G, batch.x, order, batch.tolerances, origin, *fits)
    if converged and side == UNLIKELY:
        leave_guesses(field, standing, batch, size)
    return converged


@helper
def take_guesses(G: Objective, field: Field, standing: Standing, batch: Batch, size: int) -> bool:
    """Says whether there were any."""
    found = False
    for i in range(size):
        c = batch.members[i]
        known = field.guessed[field.rows[c]] == standing.label[UNLIKELY, c]
        guess, weights = field.guesses[field.rows[c]] if known else G.start, batch.weights[i]
        for j in range(len(weights)):
            weights[j] = guess[j]
        found |= known
    return found


@helper
def leave_guesses(field: Field, standing: Standing, batch: Batch, size: int) -> None:
    for i in range(size):
        c = batch.members[i]
        guess, weights = field.guesses[field.rows[c]], batch.weights[i]
        for j in range(len(weights)):
            guess[j] = weights[j]
        field.guessed[field.rows[c]] = standing.label[UNLIKELY, c]


@helper
def arrange(batch: Batch, size: int) -> int:
    """Order the fits by their error over their tolerance. Returns how many are done already."""
    for i in range(size):
        error, tolerance = batch.errors[i], batch.tolerances[i]
        batch.keys[i] = (
            int(min(1 + 2 * log(error / tolerance), BUCKETS - 1)) if error > tolerance else 0
        )
    sort_by(batch.keys[:size], batch.buckets, batch.order)
    return batch.buckets[1]


@pasted
def measure(
    G: Objective, goal: Goal, field: Field, batch: Batch, size: int, rough: bool, room: SingleRoom
) -> None:
    fits = batch.each[:size]
    if goal.loss or goal.objective:
        sum_loss(G.rows, batch.x, batch.weights, fits, batch.losses)
    if goal.entropy:
        split_weights(field, batch, size)
        table_rows, factors, out = batch.table_rows[:size], batch.factors, batch.entropies
        if rough:
            rows, table = len(field.coordinates), (field.rounded_table, table_rows, factors)
            sum_single_entropy(rows, room, batch.rounded[:size], *table, out, batch.mean_lengths)
        else:
            whole_table = field.table, table_rows, field.pool_rows, factors
            sum_entropy(field.pool, batch.inside, fits, *whole_table, out)


@helper
def split_weights(field: Field, batch: Batch, size: int) -> None:
    """Into those inside the span and a factor for the table, as `sum_entropy` takes them."""
    for i in range(size):
        c, weights = batch.members[i], batch.weights[i]
        inside, rounded = batch.inside[i], batch.rounded[i]
        factor, lean = 0.0, weights
        if field.directions.size:
            in_features(weights, field.basis, field.directions[c], inside)
            weights = lean = inside
        elif field.table.size:
            factor, lean = weights[-1] * field.scale[c], field.lean[c]
            batch.table_rows[i] = field.table_rows[c]
        batch.factors[i] = factor
        for j in range(len(inside)):
            inside[j] = rounded[j] = weights[j] - factor * lean[j]


@helper
def in_features(weights: Array, basis: Array, outside: Array, out: Array) -> None:
    for j in range(len(out)):
        out[j] = weights[-1] * outside[j]
    for i in range(len(basis)):
        weight, direction = weights[i], basis[i]
        for j in range(len(out)):
            out[j] += weight * direction[j]


@helper
def narrow(
    G: Objective,
    goal: Goal,
    field: Field,
    standing: Standing,
    side: int,
    precision: float,
    batch: Batch,
    size: int,
    rough: bool,
) -> None:
    """Cut each interval down to what its refit proves."""
    rows = len(field.coordinates)
    for i in range(size):
        c, error = batch.members[i], 0.0 if precision == EXACT else batch.errors[i]
        low = high = value = 0.0
        if goal.objective:
            objective = batch.losses[i] + inner(batch.weights[i], batch.weights[i]) / (2 * G.C)
            low = goal.objective * (objective - (error / G.longest) ** 2 / G.C)
            high = goal.objective * objective
        if goal.loss:
            value += goal.loss * batch.losses[i]
        if goal.entropy:
            value += goal.entropy * batch.entropies[i]
        negligible = 0.0
        if rough:
            fit = batch.inside[i], batch.factors[i], batch.x[i], batch.mean_lengths[i]
            error += single_error(rows, *fit, G.longest)
            negligible = goal.entropy * (rows + PANEL) * NEGLIGIBLE
        if error < 1:
            low, high = low + (value - negligible) * (1 - error), high + value / (1 - error)
        elif goal.loss or goal.entropy:
            high = inf
        share = standing.share[side, c]
        if precision == EXACT:
            standing.low[side, c] = standing.high[side, c] = share * low
        else:
            standing.low[side, c] = max(standing.low[side, c], share * low)
            standing.high[side, c] = min(standing.high[side, c], share * high)
        standing.reached[side, c] = precision


@helper
def drop_beaten(goal: Goal, standing: Standing, alive: Array) -> int:
    """Move those that may yet be among the `best` to the front of `alive`, and count them."""
    best = standing.best
    for place in range(len(best)):
        best[place] = inf
    for c in alive:
        cost, place = combined(goal, standing.high[0, c], standing.high[1, c]), len(best) - 1
        if cost < best[place]:
            while place and cost < best[place - 1]:
                best[place] = best[place - 1]
                place -= 1
            best[place] = cost
    kept = 0
    for c in alive:
        alive[kept] = c
        kept += combined(goal, standing.low[0, c], standing.low[1, c]) <= best[-1] * (1 + ROUNDING)
    return kept


@helper
def read_costs(goal: Goal, standing: Standing, alive: Array, costs: Array) -> None:
    for c in range(costs.shape[1]):
        costs[0, c] = costs[1, c] = inf
    for c in alive:
        costs[0, c] = combined(goal, standing.low[0, c], standing.low[1, c])
        costs[1, c] = combined(goal, standing.high[0, c], standing.high[1, c])
