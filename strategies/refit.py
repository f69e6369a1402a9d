"""A block of refitted models, seen through the quantities that criteria need."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from strategies.arrays import Floats, Indices, lazy, squared_norms, table_blocks
from strategies.errors import ConvergenceError
from strategies.kernels.lanes import workspace
from strategies.kernels.sums import sum_entropy, sum_loss, sum_room
from strategies.kernels.variance import sum_variance, variance_room
from strategies.span import Placed

if TYPE_CHECKING:
    from strategies.state import State

# The order of the two rows in every table of P(y|x) or V(x, y).
LABELS = np.array([1.0, -1.0])

_NO_TABLE, _NO_VALUES, _NO_ROWS = np.empty((0, 0)), np.empty(0), np.empty(0, np.intp)


class Refit:
    """Model i is fitted on the labelled rows plus point i with `labels[i]`.

    Each quantity has one value for each model, and is computed when first asked for.
    """

    def __init__(self, state: "State", points: Placed, labels: Floats, tolerance: float) -> None:
        self.state, self.points, self.labels = state, points, labels
        self.C, self.alpha = state.C, state.alpha
        self.signed_points = points.coordinates * labels[:, None]
        self.fitted, self.error = state.solver.fit(self.signed_points, tolerance)

    def __len__(self) -> int:
        return len(self.labels)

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
        total, memory = np.empty(len(self)), workspace(sum_room(self.state.span.size))
        sum_loss(self.state.solver.rows, self.fitted, np.arange(len(self)), memory, total)
        return total + np.logaddexp(0, -self.own_margin)

    @lazy
    def pool_entropy(self) -> Floats:
        """Σ H⁺(u), over the pool."""
        state, total = self.state, np.empty(len(self))
        pool, memory = state.pool_inside, workspace(sum_room(state.span.size))
        if not state.span.open:
            no_table = _NO_TABLE, _NO_ROWS, _NO_ROWS, _NO_VALUES
            sum_entropy(pool, self.fitted, np.arange(len(self)), *no_table, memory, total)
            return total
        pool_rows = state.pool_rows.copy()  # numba would compile again for read-only arrays
        for part, fits in self._parts():
            outside = state.span.outside(self.points[part])
            factor = self.fitted[part, -1] * outside.scale
            weights = self.fitted[part, :-1] - factor[:, None] * outside.lean
            table = outside.table, outside.table_rows, pool_rows, factor
            sum_entropy(pool, weights, fits, *table, memory, total[part])
        return total

    @lazy
    def pool_variance(self) -> Floats:
        """Σ gᵀF⁻¹g over the pool, where g = v⁺(u) u and F = Σ v⁺ xxᵀ + I/C."""
        state, solver, total = self.state, self.state.solver, np.empty(len(self))
        pool_outside = state.span.coordinates[state.pool_rows, -1]
        memory = workspace(variance_room(*solver.rows.shape))
        for part, fits in self._parts():
            along = self.pool_along(part) if state.span.open else _NO_TABLE
            models = self.signed_points[part], self.fitted[part], fits
            pool = state.pool_inside, pool_outside, along
            sum_variance(solver.rows, solver.columns, self.C, *models, *pool, memory, total[part])
        if np.isnan(total).any():
            raise ConvergenceError
        return total

    @lazy
    def pool_margins(self) -> Floats:
        """w⁺·u, with a row for each model and a column for each pool row."""
        span = self.state.span
        margins = self.fitted[:, : span.rank] @ self.state.pool_inside.T
        if span.open:
            margins += self.fitted[:, -1:] * self.pool_along(slice(None))
        return margins

    def pool_along(self, part: slice) -> Floats:
        """The pool's coordinates along each added point's own direction outside the span."""
        outside = self.state.span.outside(self.points[part])
        along: Floats = np.asarray(outside.table.take(outside.table_rows, axis=0))
        along = np.asarray(along.take(self.state.pool_rows, axis=1))
        along -= outside.lean @ self.state.pool_inside.T
        along *= outside.scale[:, None]
        return along

    def _parts(self) -> Iterator[tuple[slice, Indices]]:
        for part in table_blocks(
            len(self), self.state.problem.count if self.state.span.open else 1
        ):
            yield part, np.arange(len(self.labels[part]))
