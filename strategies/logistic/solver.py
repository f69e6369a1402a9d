"""Fitting the labelled rows plus one more, for many such rows at once."""

import numpy as np
from scipy.special import expit

from strategies.arrays import Floats, Indices, lazy, squared_norms
from strategies.errors import ConvergenceError
from strategies.fitting import TIGHT
from strategies.kernels.arithmetic import FULL, LOWER
from strategies.kernels.descent import FROM_NEIGHBOURS, FROM_START, NEAR, Objective, descend
from strategies.kernels.lanes import WIDTH
from strategies.kernels.variance_bound import Tangents
from strategies.logistic.space import Space

# With so few coordinates a Hessian costs no more than a step without one.
NEWTON_SIZE = 4

_NO_INVERSE = np.empty((0, 0))


class Solver:
    """`rows` are the labelled rows times their labels, in the span's coordinates."""

    def __init__(self, space: Space, y: Floats, start: Floats) -> None:
        self.space, self.span, self.start = space, space.span, start
        self.rows = space.labeled * y[:, None]
        self.columns = np.ascontiguousarray(self.rows.T)

    @lazy
    def curvatures(self) -> Floats:
        margins = self.rows @ self.start
        return expit(margins) * expit(-margins)

    @lazy
    def inverse_hessian(self) -> Floats:
        hessian = (self.columns * self.curvatures) @ self.rows
        hessian.ravel()[:: len(hessian) + 1] += 1 / self.span.C
        return np.asarray(np.linalg.inv(hessian))

    @lazy
    def objective(self) -> Objective:
        span, k = self.span, self.span.size
        # A Hessian costs about k/4 steps without one, and Newton needs several.
        steps = 0 if k <= NEWTON_SIZE or not span.well_conditioned else 8 + 2 * k
        inverse = self.inverse_hessian if steps else _NO_INVERSE
        bounds = span.problem.longest, span.reach
        # A basis grows with the labelled rows, so none reaches into the directions of later ones.
        shape = LOWER if span.basis is not None and span.well_conditioned else FULL
        return Objective(
            self.rows, self.columns, shape, span.C, self.start, inverse, steps, *bounds
        )

    @lazy
    def tangents(self) -> Tangents:
        span, space, pool = self.span, self.space, self.space.pool_inside
        z = pool @ self.inverse_hessian[: span.rank, : span.rank]
        outside = span.coordinates[space.pool_rows, -1] * span.open
        above, squares = np.einsum("ij,ij->i", z, pool) ** 2, (z @ self.columns[: span.rank]) ** 2
        return Tangents(above, squared_norms(z) / span.C, squares, span.C * outside**2)

    def fit(self, candidates: Floats, tolerance: Floats | float) -> tuple[Floats, Floats]:
        """For each candidate (times its label too): weights, and a bound on any margin's error."""
        count = len(candidates)
        tolerances = np.full(count, tolerance if self.span.well_conditioned else TIGHT)
        order, origin = self._plan(candidates, tolerances)
        weights, errors = np.empty(candidates.shape), np.empty(count)
        if not descend(self.objective, candidates, order, tolerances, origin, weights, errors):
            raise ConvergenceError
        return weights, errors

    def _plan(self, candidates: Floats, tolerances: Floats) -> tuple[Indices, int]:
        """The order of the fits, and where they begin."""
        count = len(candidates)
        if count <= WIDTH:
            return np.arange(count), FROM_START
        if count >= 32 * WIDTH and self.span.well_conditioned and _on_a_path(candidates):
            # Each lane takes one stretch of the path. The last may be short, and repeats its end.
            stretches = np.arange(-(-count // WIDTH) * WIDTH).reshape(WIDTH, -1)
            return np.minimum(stretches.T.ravel(), count - 1), FROM_NEIGHBOURS
        # Fits of like difficulty share a group. The worse its margin, the further a fit must go.
        # Those with an infinite tolerance go nowhere, and come last.
        return np.argsort(candidates @ self.start + tolerances), FROM_START


def _on_a_path(points: Floats) -> bool:
    """Whether the first few are each near the one before, as those of a grid are."""
    return bool(
        (squared_norms(points[1:9] - points[:8]) < NEAR**2 * squared_norms(points[:8])).all()
    )
