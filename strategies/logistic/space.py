"""One labelling in its span's coordinates. The two-class models of all classes share it."""

import numpy as np

from strategies.arrays import Floats, lazy
from strategies.logistic.span import Placed, Span, with_column
from strategies.problem import Labelling, Points


class Space:
    def __init__(self, labelling: Labelling, C: float, span: Span | None = None) -> None:
        self.problem, self.C, self._span = labelling.problem, C, span
        self.labeled_rows, self.pool_rows = labelling.labeled_rows, labelling.pool_rows

    @lazy
    def span(self) -> Span:
        return self._span or Span.of(self.problem, self.C, self.labeled_rows)

    def after(self, labelling: Labelling) -> "Space":
        """With one more labelled row."""
        return Space(labelling, self.C, self.span.including(labelling.labeled_rows[-1]))

    @lazy
    def labeled(self) -> Floats:
        rows = np.asarray(self.span.inside.take(self.labeled_rows, axis=0))
        return with_column(rows, 0.0) if self.span.open else rows

    @lazy
    def pool_inside(self) -> Floats:
        return np.asarray(self.span.inside.take(self.pool_rows, axis=0))

    @lazy
    def summed_pool(self) -> Floats:
        """The pool as the kernels that sum its entropy take it."""
        if self.span.sums_in_features:
            return np.asarray(self.problem.rows.take(self.pool_rows, axis=0))
        return self.pool_inside

    def place(self, points: Points) -> Placed:
        if points.placed is None:
            span, rows = self.span, points.rows
            points.placed = span.place_points(points.X) if rows is None else span.place_rows(rows)
        placed: Placed = points.placed
        return placed
