"""The batched refit: for each candidate x, times its label, minimise

    G(w) = ‖w‖² / 2C + Σ_rows ℓ(row·w) + ℓ(x·w),    ℓ(m) = log(1 + exp(−m)).

A fit starts from the current model and takes conjugate-gradient steps, which cost a few products
with matrices that all candidates share. If they are slow to arrive it goes on with Newton's steps,
which cost a Hessian each. Both use the one line search.

Each fit reports a bound ε on the error of any margin, and then G − G* ≤ ε²/(CR²), R being the
length of the longest row. There are two such bounds:

- G − ‖w‖²/2C is convex, so ‖w − w*‖ ≤ C‖∇G‖, and ε = RC‖∇G‖ will do.
- Take a whole Newton step, of H-norm λ, that moves the fitted margins by at most δ ≤ 0.1. Since
  |ℓ‴| ≤ ℓ″, the gradient left has H⁻¹-norm at most 0.52δλ, and within ε of that point the Hessian
  is at least exp(−δ − ε)H. With H ≥ I/C, ε = R√C δλ will do, if that is at most 0.1.

Where rounding error keeps both from being met, a fit ends on a Newton step so short that what is
left, about its square, is rounding error too.
"""

from strategies.kernels.arithmetic import (
    SPARE,
    dot,
    factor_hessian,
    group_starts,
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
    helper,
    inlined,
    kernel,
    lane,
    lane_array,
    larger,
    magnitude,
    negated,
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


def descent_room(n: int, k: int) -> int:
    """The workspace that `descend` needs."""
    return 6 * (k + SPARE) + 8 * (max(n, k) + 1 + SPARE) + k * k + SPARE


@helper
def search_line(
    count: int,
    margins: LaneArray,
    change: LaneArray,
    pull: LaneArray,
    v: LaneArray,
    penalty_slope: Lanes,
    penalty_curvature: Lanes,
    slope_at_start: Lanes,
    active: Mask,
) -> Lanes:
    """Move the margins along `change` to near the least G, and return the step's length t.

    G is convex along the line, so this is Newton's method on its slope, kept inside a bracket.
    """
    curvature, widest = penalty_curvature, splat(0.0)
    for i in range(count):
        curvature += v[i] * change[i] * change[i]
        widest = larger(widest, magnitude(change[i]))
    t = where(active, (0.0 - slope_at_start) / curvature, 0.0)
    low, high, wanted = splat(0.0), splat(INFINITY), SLOPE_LEFT * slope_at_start
    for trial in range(MOST_TRIALS):
        slope, curvature = penalty_slope + t * penalty_curvature, penalty_curvature
        for i in range(count):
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
    for i in range(count):
        margins[i] += t * change[i]
    return t


@inlined
def conjugate_step(
    inverse: Array,
    x: LaneArray,
    inverse_x: LaneArray,
    own_curvature: Lanes,
    gradient: LaneArray,
    last_gradient: LaneArray,
    scratch: LaneArray,
    step: LaneArray,
    restart: bool,
) -> None:
    """The next direction, by Hestenes and Stiefel's rule. The weights move against `step`.

    The preconditioner is the current model's Hessian plus the candidate's own rank-one term.
    """
    k = len(inverse)
    multiply(inverse, 0, k, gradient, scratch)
    share = own_curvature * dot(x, scratch, k) / (1.0 + own_curvature * dot(x, inverse_x, k))
    above = below = fresh = carried = splat(0.0)
    for j in range(k):
        scratch[j] -= share * inverse_x[j]
        if not restart:
            growth = gradient[j] - last_gradient[j]
            above += scratch[j] * growth
            below -= step[j] * growth
            fresh += scratch[j] * gradient[j]
            carried += step[j] * gradient[j]
        last_gradient[j] = gradient[j]
    beta = above / below
    keep = (beta > 0.0) & (fresh + beta * carried > 0.1 * fresh)
    for j in range(k):
        step[j] = where(keep, scratch[j] + beta * step[j], scratch[j])


@kernel
def descend(
    rows: Array,
    columns: Array,
    start: Array,
    inverse: Array,
    reach: Array,
    longest: float,
    C: float,
    candidates: Array,
    order: Array,
    tolerance: float,
    conjugate_steps: int,
    memory: Array,
    weights: Array,
    errors: Array,
) -> bool:
    """Fit each row of `candidates` into `weights` and `errors`, and say whether all converged.

    `columns` is `rows` transposed, and `inverse` the inverse Hessian at `start`. No row whose
    margin matters is longer than `longest`, or has a coordinate j beyond ±`reach[j]`. Fits run
    eight at a time in `order`, each group for as long as its slowest member needs.
    """
    n, k = rows.shape
    short, long = k + SPARE, max(n, k) + 1 + SPARE
    x = lane_array(memory)
    w, gradient, last_gradient = x + short, x + 2 * short, x + 3 * short
    step, inverse_x = x + 4 * short, x + 5 * short
    margins = x + 6 * short
    pull, v, change, scratch = (
        margins + long,
        margins + 2 * long,
        margins + 3 * long,
        margins + 4 * long,
    )
    first_margins, first_pull, first_v = margins + 5 * long, margins + 6 * long, margins + 7 * long
    factor = margins + 8 * long

    for j in range(k):
        w[j] = splat(start[j])
    multiply(rows, 0, n, w, first_margins)
    for i in range(n):
        first_pull[i], first_v[i] = pull_and_curvature(first_margins[i])

    for first in range(0, len(order), WIDTH):
        starts = group_starts(order, first, k)
        for j in range(k):
            x[j], w[j] = gather(candidates, starts, j), splat(start[j])
        for i in range(n):
            margins[i], pull[i], v[i] = first_margins[i], first_pull[i], first_v[i]
        margins[n] = dot(x, w, k)
        pull[n], v[n] = pull_and_curvature(margins[n])
        sensitivity = C * C * larger(longest * longest, dot(x, x, k))
        conjugate, active = conjugate_steps > 0, splat(1.0) > 0.0
        squared_bound = splat(INFINITY)
        if conjugate:
            multiply(inverse, 0, k, x, inverse_x)

        for iteration in range(conjugate_steps + MOST_NEWTON_STEPS):
            multiply(columns, 0, k, pull, gradient)
            for j in range(k):
                gradient[j] = w[j] * (1.0 / C) - gradient[j] - pull[n] * x[j]
            squared_error = sensitivity * dot(gradient, gradient, k)
            squared_bound = where(active, squared_error, squared_bound)
            # The first step is always taken: it is Newton's, and earns the sharper bound.
            active &= negated(squared_error <= (tolerance * tolerance if iteration else 0.0))
            if not any_lane(active):
                break

            far = active & (squared_error > FINEST_CONJUGATE**2)
            conjugate = conjugate and any_lane(far) and iteration < conjugate_steps
            # A fit that is nearly there waits for Newton: its conjugate direction would be noise.
            moving = far if conjugate and iteration else active
            sound = active
            if conjugate:
                own = x, inverse_x, v[n]
                conjugate_step(inverse, *own, gradient, last_gradient, scratch, step, not iteration)
            else:
                sound &= factor_hessian(columns, x, v, C, scratch, factor)
                for j in range(k):
                    step[j] = gradient[j]
                solve_factored(factor, k, step)

            for j in range(k):
                scratch[j] = where(moving, 0.0 - step[j], 0.0)
            multiply(rows, 0, n, scratch, change)
            change[n] = dot(x, scratch, k)
            slope = dot(gradient, scratch, k)

            if iteration == 0 or not conjugate:
                moved = reached = splat(0.0)
                for i in range(n + 1):
                    moved = larger(moved, magnitude(change[i]))
                for j in range(k):
                    reached += magnitude(step[j]) * larger(reach[j], magnitude(x[j]))
                left = sensitivity * (1.0 / C) * moved * moved * magnitude(slope)
                proved = (moved <= 0.1) & (left <= min(tolerance, 0.1) ** 2)
                arrived = sound & (proved | (reached <= LAST_STEP))
                squared_bound = where(arrived, where(left <= 0.01, left, INFINITY), squared_bound)
                for j in range(k):
                    w[j] = where(arrived, w[j] - step[j], w[j])
                active &= negated(arrived)
                if not any_lane(active):
                    break

            t = search_line(
                n + 1,
                margins,
                change,
                pull,
                v,
                dot(w, scratch, k) * (1.0 / C),
                dot(scratch, scratch, k) * (1.0 / C),
                slope,
                moving & active,
            )
            for j in range(k):
                w[j] += t * scratch[j]

        if any_lane(active):
            return False
        for i in range(min(WIDTH, len(order) - first)):
            for j in range(k):
                weights[order[first + i], j] = lane(w[j], i)
            errors[order[first + i]] = lane(squared_bound, i) ** 0.5
    return True
