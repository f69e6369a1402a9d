"""Coordinates in which a refit is small, however many features there are.

At the optimum w = C Σ σ(−y w·x) y x, so the weights lie in the span of the labelled rows. A
candidate adds one direction: its part outside that span. In an orthonormal basis the penalty keeps
its form, so the refit is the same problem in at most |L| + 1 coordinates, and is exact.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from strategies.arrays import (
    Floats,
    Indices,
    Matrix,
    dense,
    lazy,
    products,
    squared_norms,
    table_blocks,
    take,
)
from strategies.problem import MOST_GRAM_ROWS, Problem

# Rows this narrow keep their own coordinates.
NARROW = 12
# Below this share of a row's length, Pythagoras loses digits and the part outside is formed whole.
CLOSE = 1e-2
# Below this share, the part outside is rounding error.
INSIDE = 1e-14
# Beyond this C‖x‖², rounding error in the plain coordinates starts to show in the margins.
WELL_CONDITIONED = 1e8
# A weight outside is at most C times the length outside. So up to this C‖x‖², the digits that a
# close point loses do not show in the margins.
MILD = 1e4
# The widest rows that are quicker to sum over than a table: one made anew, and the Gram matrix.
WIDEST_SUMMED, WIDEST_SUMMED_BESIDE_GRAM = 800, 48


@dataclass
class Placed:
    """Points in a span's coordinates. In an open span the last is the length of the part outside.

    `rows` are the points' numbers in the problem; other points have `narrowed` features instead.
    """

    coordinates: Floats
    rows: Indices | None
    narrowed: Matrix = None

    def __getitem__(self, which: Indices | slice) -> "Placed":
        if self.rows is None:
            return Placed(take(self.coordinates, which), None, take(self.narrowed, which))
        return Placed(take(self.coordinates, which), self.rows[which])


class Outside(NamedTuple):
    """How far row u reaches along point c's own direction outside the span:

    scale[c] · (table[table_rows[c], u] − inside[u] · lean[c])
    """

    table: Floats
    table_rows: Indices
    scale: Floats
    lean: Floats


NO_OUTSIDE = Outside(np.empty((0, 0)), np.empty(0, np.intp), np.empty(0), np.empty((0, 0)))


class Span:
    """An orthonormal `basis` (None for the features' own axes), and every row `inside` it.

    `members` are rows known to have no part outside it, such as those that it was built from.
    """

    def __init__(
        self, problem: Problem, C: float, basis: Floats | None, inside: Floats, members: Indices
    ) -> None:
        self.problem, self.basis, self.inside, self.members = problem, basis, inside, members
        self.C, self.well_conditioned = C, C * problem.longest**2 <= WELL_CONDITIONED
        self.mild = C * problem.longest**2 <= MILD
        self.rank = inside.shape[1]
        self.open = self.rank < problem.features + 1
        self.size = self.rank + self.open
        self.sums_in_features = self.open and self.well_conditioned and _is_long_and_narrow(problem)

    @classmethod
    def of(cls, problem: Problem, C: float, labeled: Indices) -> "Span":
        width = problem.features + 1
        own_axes = cls(problem, C, None, problem.rows, labeled)
        narrow = problem.used is None and width <= max(NARROW, len(labeled))
        if narrow and own_axes.well_conditioned:
            return own_axes
        basis = np.empty((min(len(labeled), width), problem.rows.shape[1]))
        rank = 0
        for row in labeled:
            direction = _new_direction(basis[:rank], problem, row)
            if direction is not None:
                basis[rank] = direction
                rank += 1
        return cls(problem, C, basis[:rank], products(problem.rows, basis[:rank]), labeled)

    def including(self, row: int) -> "Span":
        if self.basis is None or not self.open:
            return self
        direction = _new_direction(self.basis, self.problem, row, self.inside[row : row + 1])
        if direction is None:
            return self
        # A wide basis is costly to copy, so the first span to follow this one takes its spare rows.
        room = vars(self).pop("_room", None)
        if room is None or len(room) == self.rank:
            room = np.empty((2 * self.rank + 1, len(direction)))
            room[: self.rank] = self.basis
        room[self.rank] = direction
        along = self.problem.rows @ direction
        inside = with_column(self.inside, along)
        known = (self.coordinates[:, -1] == 0).nonzero()[0] if self._placed else self.members
        members = np.concatenate([known, [row]])
        larger = Span(self.problem, self.C, room[: self.rank + 1], inside, members)
        reach = np.concatenate([self.reach[:-1], [np.abs(along).max()]])
        vars(larger).update(_room=room, reach=larger._with_outside(reach))
        return larger

    def in_features(self, weights: Floats) -> Floats:
        """In the problem's narrowed features."""
        return weights if self.basis is None else weights @ self.basis

    @lazy
    def coordinates(self) -> Floats:
        """Of every row of the problem."""
        squares = self.problem.squared_norms.copy()
        squares[self.members] = 0  # so that nothing is sought outside
        return self._completed(self.inside, self.problem.rows, squares, 0.0)

    @property
    def _placed(self) -> bool:
        return "coordinates" in vars(self)

    @lazy
    def reach(self) -> Floats:
        """A bound on each coordinate of any row, also along any direction outside."""
        bounds = np.abs(self.inside).max(axis=0, initial=0.0)
        return self._with_outside(bounds)

    def _with_outside(self, bounds: Floats) -> Floats:
        return np.concatenate([bounds, [self.problem.longest]]) if self.open else bounds

    @lazy
    def guesses(self) -> tuple[Floats, Floats]:
        """Weights and a label for each row, which `contest` keeps as a hint for later steps."""
        return np.zeros((self.problem.count, self.size)), np.zeros(self.problem.count)

    def place_rows(self, rows: Indices) -> Placed:
        return Placed(self.coordinates.take(rows, axis=0), rows)

    def place_row(self, row: int) -> Floats:
        """One row's coordinates, without the cost of all the others'."""
        one, problem = slice(row, row + 1), self.problem
        if not self.open:
            return self.inside[one]
        if self._placed:
            return self.coordinates[one]
        return self._completed(self.inside[one], problem.rows[one], problem.squared_norms[one], 0.0)

    def place_points(self, X: Matrix) -> Placed:
        narrowed, left_out = self.problem.narrowed(X)
        if self.basis is None:
            return Placed(narrowed, None, narrowed)
        inside, squares = products(narrowed, self.basis), squared_norms(narrowed) + left_out
        return Placed(self._completed(inside, narrowed, squares, left_out), None, narrowed)

    def directions(self, points: Placed) -> Floats:
        """In an open span, the unit vector along each point's part outside, or 0."""
        assert self.basis is not None
        inside, scale, _ = _split(points, careless=True)
        return _residuals(self.basis, self._narrowed(points), inside) * scale[:, None]

    def outside(self, points: Placed, for_margins: bool = False) -> Outside:
        """For an open span. Unless the problem keeps its Gram matrix, this makes points × rows."""
        assert self.basis is not None
        lean, scale, close = _split(points, for_margins and self.mild)
        gram = None if points.rows is None else self.problem.gram
        if gram is not None and points.rows is not None and not len(close):
            return Outside(gram, points.rows.copy(), scale, lean)

        if gram is None:
            table = products(self._narrowed(points), self.problem.rows)
        else:
            table = gram[points.rows]
        self._redo_close(points, close, self.problem.rows, table, lean)
        return Outside(table, np.arange(len(table)), scale, lean)

    def outside_against(
        self, points: Placed, others: Placed, inner: Floats
    ) -> tuple[Floats, Floats]:
        """`scale` and `lean` as in `Outside`, for the table of `inner` products with the others.

        It redoes the rows of that table in which a close point would lose digits.
        """
        assert self.basis is not None
        # Two points from elsewhere may also meet in columns that no row uses.
        unseen = points.rows is None and others.rows is None and self.problem.used is not None
        lean, scale, close = _split(points, self.mild or unseen)
        self._redo_close(points, close, self._narrowed(others) if len(close) else None, inner, lean)
        return scale, lean

    def _redo_close(
        self, points: Placed, close: Indices, others: Matrix, table: Floats, lean: Floats
    ) -> None:
        """For the close points, put the products of their parts outside in the table."""
        assert self.basis is not None
        for part in table_blocks(len(close), self.basis.shape[1]):
            which = close[part]
            residuals = _residuals(self.basis, self._narrowed(points[which]), lean[which])
            table[which], lean[which] = products(residuals, others), 0

    def _narrowed(self, points: Placed) -> Matrix:
        return points.narrowed if points.rows is None else self.problem.rows[points.rows]

    def _completed(
        self, inside: Floats, narrowed: Matrix, squares: Floats, left_out: Floats | float
    ) -> Floats:
        if self.basis is None or not self.open:
            return inside
        outside = np.maximum(squares - squared_norms(inside), 0)
        (close,) = (outside < CLOSE**2 * squares).nonzero()
        for part in table_blocks(len(close), narrowed.shape[1]):
            which = close[part]
            outside[which] = squared_norms(_residuals(self.basis, narrowed[which], inside[which]))
            outside[which] += left_out[which] if isinstance(left_out, np.ndarray) else left_out
        return with_column(inside, np.sqrt(outside * (outside > INSIDE**2 * squares)))


def _is_long_and_narrow(problem: Problem) -> bool:
    """Whether a sum over the pool is quicker with each refit's weights taken back to features."""
    widest = WIDEST_SUMMED if problem.count > MOST_GRAM_ROWS else WIDEST_SUMMED_BESIDE_GRAM
    return problem.used is None and problem.features <= min(widest, problem.count // 40)


def _split(points: Placed, careless: bool = False) -> tuple[Floats, Floats, Indices]:
    """The parts inside an open span, 1 / the lengths outside, and where those are very short."""
    inside, length = points.coordinates[:, :-1].copy(), points.coordinates[:, -1]
    scale = np.divide(1.0, length, out=np.zeros(len(length)), where=length > 0)
    if careless:
        return inside, scale, np.empty(0, np.intp)
    (close,) = ((length > 0) & (length**2 < CLOSE**2 * squared_norms(inside))).nonzero()
    return inside, scale, close


def with_column(table: Floats, column: Floats | float) -> Floats:
    wider = np.empty((len(table), table.shape[1] + 1))
    wider[:, :-1], wider[:, -1] = table, column
    return wider


def _residuals(basis: Floats, narrowed: Matrix, inside: Floats) -> Floats:
    residuals = dense(narrowed) - inside @ basis
    return residuals - (residuals @ basis.T) @ basis  # removes the rounding error of the first


def _new_direction(
    basis: Floats, problem: Problem, row: int, inside: Floats | None = None
) -> Floats | None:
    if len(basis) == basis.shape[1]:
        return None
    one = dense(problem.rows[row : row + 1])
    residual = _residuals(basis, one, one @ basis.T if inside is None else inside)[0]
    square = residual @ residual
    if square <= INSIDE**2 * problem.squared_norms[row]:
        return None
    return residual / np.sqrt(square)
