"""Fitting the labelled rows plus one more, for many such rows at once."""

import numpy as np
from scipy.special import expit

from strategies.arrays import Floats, lazy
from strategies.errors import ConvergenceError
from strategies.fitting import TIGHT
from strategies.kernels.descent import Objective, descend
from strategies.kernels.lanes import WIDTH
from strategies.logistic.span import Span

# With so few coordinates a Hessian costs no more than a step without one.
NEWTON_SIZE = 4

_NO_INVERSE = np.empty((0, 0))


class Solver:
    """`rows` are the labelled rows times their labels, in the span's coordinates."""

    def __init__(self, span: Span, rows: Floats, start: Floats) -> None:
        self.span, self.rows, self.start = span, rows, start
        self.columns = np.ascontiguousarray(rows.T)

    @lazy
    def curvatures(self) -> Floats:
        margins = self.rows @ self.start
        return expit(margins) * expit(-margins)

    @lazy
    def inverse_hessian(self) -> Floats:
        penalty = np.eye(self.span.size) / self.span.C
        return np.linalg.inv((self.columns * self.curvatures) @ self.rows + penalty).astype(float)

    @lazy
    def objective(self) -> Objective:
        span, k = self.span, self.span.size
        # A Hessian costs about k/4 steps without one, and Newton needs several.
        steps = 0 if k <= NEWTON_SIZE or not span.well_conditioned else 8 + 2 * k
        inverse = self.inverse_hessian if steps else _NO_INVERSE
        bounds = span.problem.longest, span.reach
        return Objective(self.rows, self.columns, span.C, self.start, inverse, steps, *bounds)

    def fit(self, candidates: Floats, tolerance: float) -> tuple[Floats, Floats]:
        """For each candidate (times its label too): weights, and a bound on any margin's error."""
        count = len(candidates)
        # Fits of like difficulty share a group. The worse its margin, the further a fit must go.
        order = np.argsort(candidates @ self.start) if count > WIDTH else np.arange(count)
        weights, errors = np.empty(candidates.shape), np.empty(count)
        tolerances = np.full(count, tolerance if self.span.well_conditioned else TIGHT)
        if not descend(self.objective, candidates, order, tolerances, False, weights, errors):
            raise ConvergenceError
        return weights, errors
