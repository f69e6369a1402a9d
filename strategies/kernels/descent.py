"""The batched refit: for each candidate x, times its label, minimise

    G(w) = ‖w‖² / 2C + Σ_rows ℓ(row·w) + ℓ(x·w),    ℓ(m) = log(1 + exp(−m)).

A fit starts from the current model, or from a guess, and takes conjugate-gradient steps, which cost
a few products with matrices that all candidates share. If they are slow to arrive it goes on with
Newton's steps, which cost a Hessian each. Both use the one line search.

Each fit reports a bound ε on the error of any margin, and then G − G* ≤ ε²/(CR²), R being the
length of the longest row. There are two such bounds:

- G − ‖w‖²/2C is convex, so ‖w − w*‖ ≤ C‖∇G‖, and ε = RC‖∇G‖ will do.
- Take a whole Newton step, of H-norm λ, that moves the fitted margins by at most δ ≤ 0.1. Since
  |ℓ‴| ≤ ℓ″, the gradient left has H⁻¹-norm at most 0.52δλ, and within ε of that point the Hessian
  is at least exp(−δ − ε)H. With H ≥ I/C, ε = R√C δλ will do, if that is at most 0.1.

Where rounding error keeps both from being met, a fit ends on a Newton step so short that what is
left, about its square, is rounding error too.
"""

from typing import NamedTuple

from strategies.kernels.arithmetic import (
    SPARE,
    dot,
    factor_hessian,
    load_group,
    log1p,
    multiply,
    pull_and_curvature,
    solve_factored,
)
from strategies.kernels.lanes import (
    WIDTH,
    Array,
    LaneArray,
    Lanes,
    Mask,
    any_lane,
    gather,
    group_starts,
    helper,
    inlined,
    kernel,
    larger,
    magnitude,
    negated,
    numbers_of,
    release,
    reserve,
    smaller,
    splat,
    where,
)

MOST_NEWTON_STEPS = 400
MOST_TRIALS = 200
# A line search ends when the slope has shrunk to this share of what it was.
SLOPE_LEFT = 0.2
# Conjugate gradients leave any accuracy beyond this to Newton.
FINEST_CONJUGATE = 1e-9
LAST_STEP = 3e-7
INFINITY = float("inf")
# Where a fit begins: at `start`, at a guess in its `weights`, or beyond the last fits in its lane.
FROM_START, FROM_GUESS, FROM_NEIGHBOURS = range(3)
# Points are neighbours if their distance is below this share of their length.
NEAR = 0.25
# Beyond this margin a candidate all but leaves the model as it is, so `start` is the best guess.
IDLE_MARGIN = 20.0


class Objective(NamedTuple):
    """What all refits share. `rows` are times their labels, and `columns` the same transposed.

    The `shape` of `rows` is `FULL` or `LOWER`.
    `inverse` is the inverse Hessian at `start`, if there are to be `conjugate_steps`. No row whose
    margin matters is longer than `longest`, or has a coordinate j beyond ±`reach[j]`.
    """

    rows: Array
    columns: Array
    shape: int
    C: float
    start: Array
    inverse: Array
    conjugate_steps: int
    longest: float
    reach: Array


class DescentRoom(NamedTuple):
    """The arrays of a group of fits. Those by row have the candidate x last."""

    x: LaneArray
    inverse_x: LaneArray
    w: LaneArray
    gradient: LaneArray
    last_gradient: LaneArray
    step: LaneArray
    margins: LaneArray
    pull: LaneArray
    v: LaneArray
    change: LaneArray
    scratch: LaneArray
    factor: LaneArray
    # Of the fits before in the same lane: their weights' differences, and how many are in a line.
    last_x: LaneArray
    last_w: LaneArray
    last_change: LaneArray
    streak: LaneArray
    # Of the labelled rows at `start`, and so the same for every group.
    first_margins: LaneArray
    first_pull: LaneArray
    first_v: LaneArray
    first_gradient: LaneArray
    first_step: LaneArray


@kernel
def descend(
    G: Objective,
    candidates: Array,
    order: Array,
    tolerances: Array,
    origin: int,
    weights: Array,
    errors: Array,
) -> bool:
    """Fit the `candidates` in `order` into `weights` and `errors`, and say whether all converged.

    A group of `WIDTH` runs for as long as its slowest member needs.
    """
    n, k = G.rows.shape
    short, long = k + SPARE, max(n, k) + 1 + SPARE
    memory, room = reserve(
        DescentRoom(
            x=short,
            inverse_x=short,
            w=short,
            gradient=short,
            last_gradient=short,
            step=short,
            margins=long,
            pull=long,
            v=long,
            change=long,
            scratch=long,
            factor=k * k + SPARE,
            last_x=k,
            last_w=k,
            last_change=k,
            streak=1,
            first_margins=long,
            first_pull=long,
            first_v=long,
            first_gradient=short,
            first_step=short,
        )
    )
    guessed, converged = origin != FROM_START, True
    if not guessed:
        weigh_start(G, room)
    for first in range(0, len(order), WIDTH):
        load_group(candidates, order, first, room.x)
        if origin == FROM_GUESS:
            load_group(weights, order, first, room.w)
        elif origin == FROM_NEIGHBOURS:
            extrapolate(G, room, first)
        tolerance = gather(tolerances, group_starts(order, first, 1), 0)
        converged &= fit_group(G, room, tolerance, guessed)
        for i in range(min(WIDTH, len(order) - first)):
            fitted = weights[order[first + i]]
            for j in range(k):
                fitted[j] = numbers_of(room.w + j)[i]
            errors[order[first + i]] = numbers_of(room.scratch)[i] ** 0.5
    release(memory)
    return converged


@helper
def weigh(G: Objective, w: LaneArray, margins: LaneArray, pull: LaneArray, v: LaneArray) -> None:
    times_rows(G, w, margins)
    for i in range(len(G.rows)):
        pull[i], v[i] = pull_and_curvature(margins[i])


@helper
def labeled_gradient(G: Objective, w: LaneArray, pull: LaneArray, out: LaneArray) -> None:
    multiply(G.columns, 0, len(G.start), pull, out, -G.shape)
    for j in range(len(G.start)):
        out[j] = w[j] * (1.0 / G.C) - out[j]


@inlined
def times_rows(G: Objective, x: LaneArray, out: LaneArray) -> None:
    multiply(G.rows, 0, len(G.rows), x, out, G.shape)


@helper
def times_inverse(G: Objective, x: LaneArray, out: LaneArray) -> None:
    multiply(G.inverse, 0, len(G.inverse), x, out)


@inlined
def weigh_start(G: Objective, room: DescentRoom) -> None:
    for j in range(len(G.start)):
        room.w[j] = splat(G.start[j])
    weigh(G, room.w, room.first_margins, room.first_pull, room.first_v)
    labeled_gradient(G, room.w, room.first_pull, room.first_gradient)
    times_inverse(G, room.first_gradient, room.first_step)


@inlined
def extrapolate(G: Objective, room: DescentRoom, first: int) -> None:
    """Guess the weights from the last three in each lane, as far as those were of neighbours."""
    k, gap, margin = len(G.start), splat(0.0), splat(0.0)
    for j in range(k):
        gap += (room.x[j] - room.last_x[j]) * (room.x[j] - room.last_x[j])
        margin += room.x[j] * G.start[j]
        room.last_x[j] = room.x[j]
    near = (splat(first) > 0.0) & (margin < IDLE_MARGIN) & (gap < NEAR**2 * dot(room.x, room.x, k))
    streak = room.streak[0] = where(near, room.streak[0] + 1.0, 0.0)
    for j in range(k):
        w = where(near, room.w[j], G.start[j])
        change = where(streak > 1.0, w - room.last_w[j], 0.0)
        bend = where(streak > 2.0, change - room.last_change[j], 0.0)
        room.w[j], room.last_w[j], room.last_change[j] = w + change + bend, w, change


@inlined
def begin(G: Objective, room: DescentRoom, guessed: bool) -> None:
    n, k = G.rows.shape
    if guessed:
        weigh(G, room.w, room.margins, room.pull, room.v)
    else:
        for j in range(k):
            room.w[j], room.gradient[j] = splat(G.start[j]), room.first_gradient[j]
        for i in range(n):
            room.margins[i] = room.first_margins[i]
            room.pull[i], room.v[i] = room.first_pull[i], room.first_v[i]
    room.margins[n] = dot(room.x, room.w, k)
    room.pull[n], room.v[n] = pull_and_curvature(room.margins[n])


@helper
def fit_group(G: Objective, room: DescentRoom, tolerance: Lanes, guessed: bool) -> bool:
    """Leaves the weights in `room.w`, and ε² in `room.scratch[0]`."""
    k = len(G.start)
    begin(G, room, guessed)
    sensitivity = G.C * G.C * larger(G.longest * G.longest, dot(room.x, room.x, k))
    conjugate, active = G.conjugate_steps > 0, splat(1.0) > 0.0
    squared_bound = splat(INFINITY)

    for iteration in range(G.conjugate_steps + MOST_NEWTON_STEPS):
        at_start = iteration == 0 and not guessed
        squared_error = sensitivity * find_gradient(G, room, at_start)
        squared_bound = where(active, squared_error, squared_bound)
        # Any finite tolerance gets a first step. From the start it earns the sharper bound, and
        # from neighbours it keeps their errors from adding up to ripples on a map's plateau.
        enough = tolerance * tolerance if iteration else where(tolerance < INFINITY, 0.0, INFINITY)
        active &= negated(squared_error <= enough)
        if not any_lane(active):
            break

        far = active & (squared_error > FINEST_CONJUGATE**2)
        conjugate = conjugate and any_lane(far) and iteration < G.conjugate_steps
        # A fit that is nearly there waits for Newton: its conjugate direction would be noise.
        moving = far if conjugate and not at_start else active
        sound = active
        if conjugate:
            conjugate_step(G, room, iteration == 0, at_start)
        else:
            sound &= newton_step(G, room)
        slope = aim(G, room, moving)

        if at_start or not conjugate:
            arrived, left = arrive(G, room, sensitivity * magnitude(slope), tolerance, sound)
            squared_bound = where(arrived, left, squared_bound)
            active &= negated(arrived)
            if not any_lane(active):
                break
        search_line(G, room, slope, moving & active, at_start)

    room.scratch[0] = squared_bound
    return not any_lane(active)


@inlined
def find_gradient(G: Objective, room: DescentRoom, at_start: bool) -> Lanes:
    """Returns its squared length."""
    n, k = G.rows.shape
    if not at_start:
        labeled_gradient(G, room.w, room.pull, room.gradient)
    for j in range(k):
        room.gradient[j] -= room.pull[n] * room.x[j]
    return dot(room.gradient, room.gradient, k)


@inlined
def newton_step(G: Objective, room: DescentRoom) -> Mask:
    """The weights move against `step`. The result marks the lanes in which it can be trusted."""
    sound = factor_hessian(G.columns, room.x, room.v, G.C, room.scratch, room.factor)
    for j in range(len(G.start)):
        room.step[j] = room.gradient[j]
    solve_factored(room.factor, len(G.start), room.step)
    return sound


@inlined
def conjugate_step(G: Objective, room: DescentRoom, restart: bool, at_start: bool) -> None:
    """The next `step`, by Hestenes and Stiefel's rule.

    The preconditioner is the current model's Hessian plus the candidate's own rank-one term.
    """
    n, k = G.rows.shape
    x, inverse_x, gradient, step, plain = (
        room.x,
        room.inverse_x,
        room.gradient,
        room.step,
        room.scratch,
    )
    if restart:
        times_inverse(G, x, inverse_x)
    if at_start:
        for j in range(k):
            plain[j] = room.first_step[j] - room.pull[n] * inverse_x[j]
    else:
        times_inverse(G, gradient, plain)
    share = room.v[n] * dot(x, plain, k) / (1.0 + room.v[n] * dot(x, inverse_x, k))
    above = below = fresh = carried = splat(0.0)
    for j in range(k):
        plain[j] -= share * inverse_x[j]
        if not restart:
            growth = gradient[j] - room.last_gradient[j]
            above += plain[j] * growth
            below -= step[j] * growth
            fresh += plain[j] * gradient[j]
            carried += step[j] * gradient[j]
        room.last_gradient[j] = gradient[j]
    beta = above / below
    keep = (beta > 0.0) & (fresh + beta * carried > 0.1 * fresh)
    for j in range(k):
        step[j] = where(keep, plain[j] + beta * step[j], plain[j])


@inlined
def aim(G: Objective, room: DescentRoom, moving: Mask) -> Lanes:
    """Put the direction in `scratch` and its effect on the margins in `change`. Returns G′."""
    n, k = G.rows.shape
    for j in range(k):
        room.scratch[j] = where(moving, 0.0 - room.step[j], 0.0)
    times_rows(G, room.scratch, room.change)
    room.change[n] = dot(room.x, room.scratch, k)
    return dot(room.gradient, room.scratch, k)


@inlined
def arrive(
    G: Objective, room: DescentRoom, decrement: Lanes, tolerance: Lanes, sound: Mask
) -> tuple[Mask, Lanes]:
    """Take the whole Newton step where that ends a fit, and give ε². `decrement` is (RCλ)²."""
    n, k = G.rows.shape
    moved = reached = splat(0.0)
    for i in range(n + 1):
        moved = larger(moved, magnitude(room.change[i]))
    for j in range(k):
        reached += magnitude(room.step[j]) * larger(G.reach[j], magnitude(room.x[j]))
    left = decrement * (1.0 / G.C) * moved * moved
    proved = (moved <= 0.1) & (left <= smaller(tolerance * tolerance, 0.01))
    arrived = sound & (proved | (reached <= LAST_STEP))
    for j in range(k):
        room.w[j] = where(arrived, room.w[j] - room.step[j], room.w[j])
    return arrived, where(left <= 0.01, left, INFINITY)


@inlined
def first_length(room: DescentRoom, n: int, curvature: Lanes, newton: Lanes) -> Lanes:
    """A better t than Newton's where the candidate's margin m moves far, and its loss bends.

    With the rest of G taken as quadratic, m moves by z = c σ(−m − z). Lambert's W(c e⁻ᵐ) is near.
    """
    change, pull, v = room.change[n], room.pull[n], room.v[n]
    c = change * change / (curvature - v * change * change)
    log = log1p(smaller(c * pull * pull / v, 1e300))
    z = smaller(log * (1.0 - log1p(log) / (2.0 + log)), c * pull)
    pull, v = pull_and_curvature(room.margins[n] + z)
    z -= (z - c * pull) / (1.0 + c * v)
    return where((newton * change > 0.2) & (z > 0.1), z / change, newton)


@inlined
def search_line(
    G: Objective, room: DescentRoom, slope_at_start: Lanes, active: Mask, at_start: bool
) -> None:
    """Move the weights and the margins along the direction to near the least G.

    G is convex along the line, so this is Newton's method on its slope, kept inside a bracket.
    """
    n, k = G.rows.shape
    margins, change, pull, v, direction = room.margins, room.change, room.pull, room.v, room.scratch
    penalty_slope = dot(room.w, direction, k) * (1.0 / G.C)
    penalty_curvature = dot(direction, direction, k) * (1.0 / G.C)
    curvature, widest = penalty_curvature, splat(0.0)
    for i in range(n + 1):
        curvature += v[i] * change[i] * change[i]
        widest = larger(widest, magnitude(change[i]))
    t = where(active, (0.0 - slope_at_start) / curvature, 0.0)
    if at_start:
        t = first_length(room, n, curvature, t)
    low, high, wanted = splat(0.0), splat(INFINITY), SLOPE_LEFT * slope_at_start
    for trial in range(MOST_TRIALS):
        slope, curvature = penalty_slope + t * penalty_curvature, penalty_curvature
        for i in range(n + 1):
            pull[i], v[i] = pull_and_curvature(margins[i] + t * change[i])
            slope -= pull[i] * change[i]
            curvature += v[i] * change[i] * change[i]
        # After a long step even a gentle rise may have undone the descent, so less is allowed.
        moved = t * widest
        settled = (wanted <= slope) & (slope * larger(1.0, moved) + wanted <= 0.0)
        active &= negated(settled | ((moved < 1e-3) & (splat(trial) < 1.0)))
        if not any_lane(active) or trial == MOST_TRIALS - 1:
            break
        low, high = where(slope < 0.0, t, low), where(slope < 0.0, high, t)
        newton, width = t - slope / curvature, high - low
        inside = (low < newton) & (newton < high)
        fallback = where(high < INFINITY, low + where(low > 0.0, 0.5, 0.2) * width, 2.0 * t)
        t = where(active, where(inside, newton, fallback), t)
    for i in range(n + 1):
        margins[i] += t * change[i]
    for j in range(k):
        room.w[j] += t * direction[j]
