"""A block of refitted two-class models, seen through the quantities that criteria need."""

from collections.abc import Iterator

import numpy as np
from scipy.special import log_expit

from strategies.arrays import Floats, Indices, lazy, squared_norms, table_blocks
from strategies.errors import ConvergenceError
from strategies.fitting import Refit
from strategies.kernels.sums import sum_entropy, sum_loss
from strategies.kernels.variance import sum_variance
from strategies.kernels.variance_bound import bound_variance
from strategies.logistic.solver import Solver
from strategies.logistic.space import Space
from strategies.logistic.span import NO_OUTSIDE
from strategies.problem import SIGNS, Points
from strategies.state import Candidates

# The bound on the variance must take this many times fewer products than the variance itself.
BOUND_GAIN = 4

_NO_TABLE, _NO_ROWS = np.empty((0, 0)), np.empty(0, np.intp)


class BinaryRefit(Refit):
    """No margin of model i is off by more than `error[i]`."""

    entropy_slope = 1.0

    def __init__(
        self,
        space: Space,
        solver: Solver,
        added: Points,
        labels: Floats | None,
        tolerance: Floats | float,
    ) -> None:
        points = space.place(added)
        if labels is None:
            each = np.arange(len(added))
            points, labels = points[np.concatenate([each, each])], SIGNS.repeat(len(added))
        self.space, self.solver, self.points, self.labels = space, solver, points, labels
        self.C, self._added = space.C, added
        self.signed_points = points.coordinates * labels[:, None]
        self.fitted, self.error = solver.fit(self.signed_points, tolerance)

    @lazy
    def squared_norm(self) -> Floats:
        """‖w⁺‖²."""
        return squared_norms(self.fitted)

    @lazy
    def own_margin(self) -> Floats:
        """y w⁺·x, of the added point itself."""
        return np.einsum("ij,ij->i", self.signed_points, self.fitted)

    @lazy
    def labeled_loss(self) -> Floats:
        """Σ log(1 + exp(−y w⁺·x)), over the labelled rows and the added point."""
        total = np.empty(len(self))
        sum_loss(self.solver.rows, self.signed_points, self.fitted, np.arange(len(self)), total)
        return total

    @lazy
    def pool_entropy(self) -> Floats:
        total = np.empty(len(self))
        for part, fits in self._parts():
            weights, *table = self.in_kernel_form(self.fitted[part], part)
            sum_entropy(self.space.summed_pool, weights, fits, *table, total[part])
        return total

    @lazy
    def pool_variance(self) -> Floats:
        """Σ gᵀF⁻¹g over the pool, where g = v⁺(u) u and F = Σ v⁺ xxᵀ + I/C."""
        space, solver, total = self.space, self.solver, np.empty(len(self))
        pool_outside = space.span.coordinates[space.pool_rows, -1]
        for part, fits in self._parts():
            along = self._pool_along(part) if space.span.open else _NO_TABLE
            models = self.signed_points[part], self.fitted[part], fits
            pool = space.pool_inside, pool_outside, along
            sum_variance(solver.rows, solver.columns, self.C, *models, *pool, total[part])
        if np.isnan(total).any():
            raise ConvergenceError
        return total

    @lazy
    def variance_bound(self) -> Floats:
        """At most `pool_variance`, and quicker to have."""
        space, solver, total = self.space, self.solver, np.empty(len(self))
        n, k = solver.rows.shape
        if not space.span.well_conditioned or k * k / 2 < BOUND_GAIN * (2 * k + n):
            return self.pool_variance
        pool = space.pool_inside, space.pool_rows.copy(), solver.tangents
        for part, fits in self._parts():
            outside = (
                space.span.outside(self.points[part], for_margins=True)
                if space.span.open
                else NO_OUTSIDE
            )
            models = self.signed_points[part], self.fitted[part], fits
            bound_variance(
                solver.rows, solver.columns, self.C, *models, *pool, outside, total[part]
            )
        return total

    @lazy
    def pool_margins(self) -> Floats:
        """w⁺·u, with a row for each model and a column for each pool row."""
        return self.margins_of(slice(None))

    @lazy
    def pool_log_P(self) -> Floats:
        return log_expit(SIGNS[:, None, None] * self.pool_margins)

    def margins_at(self, candidates: Candidates) -> Floats:
        """w⁺·u, with a row for each model and a column for each of these candidates."""
        span, added, others = self.space.span, self._added, self.space.place(candidates.points)
        inside = others.coordinates[:, : span.rank]
        if not span.open or not len(added):
            return self.fitted[:, : span.rank] @ inside.T
        inner = added.products(candidates.points)
        scale, lean = span.outside_against(self.space.place(added), others, inner)
        weights, factors = _for_table(self.fitted.reshape(-1, len(added), span.size), scale, lean)
        margins = weights @ inside.T
        for own, factor in zip(margins, factors, strict=True):
            own += factor[:, None] * inner
        return margins.reshape(len(self), -1)

    def margins_of(self, models: Indices | slice) -> Floats:
        span, fitted = self.space.span, self.fitted[models]
        margins = fitted[:, : span.rank] @ self.space.pool_inside.T
        if span.open:
            margins += fitted[:, -1:] * self._pool_along(models)
        return margins

    def in_kernel_form(
        self, fitted: Floats, part: slice
    ) -> tuple[Floats, Floats, Indices, Indices, Floats]:
        """Fits of these points as the kernels take them: weights, and a table for the outside."""
        span = self.space.span
        if span.sums_in_features:
            along = fitted[..., -1:] * span.directions(self.points[part])
            fitted = span.in_features(fitted[..., :-1]) + along
        if span.sums_in_features or not span.open:
            no_factors = np.empty((0,) * (fitted.ndim - 1))
            return np.ascontiguousarray(fitted), _NO_TABLE, _NO_ROWS, _NO_ROWS, no_factors
        outside = span.outside(self.points[part], for_margins=True)
        weights, factors = _for_table(fitted, outside.scale, outside.lean)
        columns = self.space.pool_rows.copy()  # numba would compile again for a read-only array
        return weights, outside.table, outside.table_rows, columns, factors

    def _pool_along(self, models: Indices | slice) -> Floats:
        """The pool's coordinates along each added point's own direction outside the span."""
        outside = self.space.span.outside(self.points[models])
        along: Floats = np.asarray(outside.table.take(outside.table_rows, axis=0))
        along = np.asarray(along.take(self.space.pool_rows, axis=1))
        along -= outside.lean @ self.space.pool_inside.T
        along *= outside.scale[:, None]
        return along

    def _parts(self) -> Iterator[tuple[slice, Indices]]:
        width = self.space.problem.count if self.space.span.open else 1
        for part in table_blocks(len(self), width):
            yield part, np.arange(len(self.labels[part]))


def _for_table(fitted: Floats, scale: Floats, lean: Floats) -> tuple[Floats, Floats]:
    """Weights for what is inside the span, and factors for the table of an `Outside`."""
    factors = fitted[..., -1] * scale
    return fitted[..., :-1] - factors[..., None] * lean, factors
