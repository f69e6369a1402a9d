"""What a strategy is given: the state of a run, and the candidates to score."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import expit

from strategies.arrays import (
    Floats,
    Indices,
    Matrix,
    dense,
    lazy,
    read_only,
    squared_norms,
    stacked,
    table_blocks,
)
from strategies.inputs import as_matrix
from strategies.problem import Problem
from strategies.refit import LABELS, Refit
from strategies.solver import FINE, TIGHT, Solver
from strategies.span import Placed, Span


class State:
    """The labelled rows, the pool and the model fitted so far. It holds no label of the pool.

    `labeled_rows` and `pool_rows` are positions in the data of the run. `y_labeled` is ±1.
    """

    def __init__(
        self, span: Span, labeled: Indices, y: Floats, pool: Indices, fitted: Floats
    ) -> None:
        self.span, self.problem, self.fitted = span, span.problem, fitted
        self.labeled_rows, self.y_labeled = read_only(labeled), read_only(y)
        self.pool_rows = read_only(pool)
        self.C, self.alpha = span.problem.C, span.problem.alpha

    @classmethod
    def fit(cls, problem: Problem, labeled: Indices, y: Floats) -> "State":
        span, pool = Span.of(problem, labeled), np.delete(np.arange(problem.count), labeled)
        unfitted = cls(span, labeled, y, pool, np.zeros(span.rank))
        # A row of zeros adds a constant to the objective, so its refit is the plain fit.
        fitted, _ = unfitted.solver.fit(np.zeros((1, span.size)), TIGHT)
        return cls(span, labeled, y, pool, fitted[0, : span.rank])

    def after(self, position: int, label: float) -> "State":
        """The next state, once this position of the pool has been given its label."""
        row = self.pool_rows[position]
        fitted, _ = self.solver.fit(label * self.span.place_row(row), TIGHT)
        span = self.span.including(row)
        return State(
            span,
            np.concatenate([self.labeled_rows, [row]]),
            np.concatenate([self.y_labeled, [label]]),
            np.concatenate([self.pool_rows[:position], self.pool_rows[position + 1 :]]),
            fitted[0, : span.rank],
        )

    def supposing(self, point: Matrix, label: float) -> "State":
        """The state with one more labelled point, given as a table of one row."""
        old = self.problem
        X = stacked(old.X, as_matrix(point, "point", old.features))
        labeled, y = np.append(self.labeled_rows, old.count), np.append(self.y_labeled, label)
        return State.fit(Problem(X, old.C, old.alpha, old.seed), labeled, y)

    @lazy
    def X_labeled(self) -> Matrix:
        return read_only(self.problem.X[self.labeled_rows])

    @lazy
    def X_pool(self) -> Matrix:
        return read_only(self.problem.X[self.pool_rows])

    @lazy
    def weights(self) -> Floats:
        """One for each feature, and the intercept last."""
        # A copy, since numba would compile again for a `fitted` that had become read-only.
        return read_only(self.span.in_features(self.fitted).copy())

    def margin(self, X: Matrix) -> Floats:
        """w·x for each row."""
        return X @ self.weights[:-1] + self.weights[-1]

    @lazy
    def rng(self) -> np.random.Generator:
        """Random numbers that depend on the seed and the step alone."""
        return np.random.default_rng([self.problem.seed, len(self.labeled_rows)])

    def rewind_rng(self) -> None:
        self.__dict__.pop("rng", None)

    def candidates(self, X: Any = None) -> "Candidates":
        """These points, or else the pool, ready to be scored."""
        if X is None:
            return Candidates(self, np.arange(len(self.pool_rows)), None)
        points = as_matrix(X, "candidates", self.problem.features)
        like_rows = dense if self.problem.used is None else sparse.csr_array
        return Candidates(self, None, like_rows(points))

    def refits(
        self, candidates: "Candidates", label: int, tolerance: float = FINE
    ) -> Iterator[Refit]:
        """The models refitted with each candidate given `label`, a block at a time."""
        for part in table_blocks(len(candidates), self.problem.count):
            block = candidates.placed[part]
            yield Refit(self, block, np.full(len(block.coordinates), float(label)), tolerance)

    def judge(
        self,
        criterion: Callable[[Refit], Floats],
        candidates: "Candidates",
        tolerance: float = FINE,
    ) -> Floats:
        """V(x, y): the criterion of each refitted model, in rows for y = +1 and y = −1."""
        rows = [list(map(criterion, self.refits(candidates, y, tolerance))) for y in LABELS]
        return np.array([np.concatenate(row) for row in rows])

    @lazy
    def solver(self) -> Solver:
        rows = self.span.inside.take(self.labeled_rows, axis=0) * self.y_labeled[:, None]
        if not self.span.open:
            return Solver(self.span, rows, self.fitted)
        outside = np.zeros(len(rows))
        return Solver(self.span, np.column_stack([rows, outside]), np.append(self.fitted, 0.0))

    @lazy
    def pool_inside(self) -> Floats:
        return np.asarray(self.span.inside.take(self.pool_rows, axis=0))


class Candidates:
    """Points to score, and what the current model says of them. The arrays are read-only.

    `positions` are their places in the pool, or None if they are other points, such as a grid's.
    """

    def __init__(self, state: State, positions: Indices | None, points: Matrix) -> None:
        self._state, self._points = state, points
        self.positions: Indices | None = None if positions is None else read_only(positions)

    def __len__(self) -> int:
        return int(self._points.shape[0] if self.positions is None else len(self.positions))

    def __getitem__(self, which: Any) -> "Candidates":
        if self.positions is None:
            return Candidates(self._state, None, self._points[which])
        return Candidates(self._state, self.positions[which], None)

    @lazy
    def X(self) -> Matrix:
        if self.positions is None:
            return read_only(self._points)
        return read_only(self._state.problem.X[self._state.pool_rows[self.positions]])

    @lazy
    def margin(self) -> Floats:
        """w·x."""
        state = self._state
        if self.positions is None:
            return read_only(state.margin(self._points))
        return read_only((state.pool_inside @ state.fitted)[self.positions])

    @lazy
    def P(self) -> Floats:
        """P(y|x), in rows for y = +1 and y = −1."""
        return read_only(expit(LABELS[:, None] * self.margin))

    @property
    def p(self) -> Floats:
        """P(+1|x)."""
        return self.P[0]

    @property
    def v(self) -> Floats:
        """p (1 − p)."""
        return self.P[0] * self.P[1]

    @property
    def entropy(self) -> Floats:
        """H(x), in nats."""
        size = np.abs(self.margin)
        odds = np.exp(-size)
        return np.log1p(odds) + size * odds / (1 + odds)

    @property
    def squared_norm(self) -> Floats:
        """‖x‖², the constant feature included."""
        if self.positions is None:
            return squared_norms(self._points) + 1
        return self._state.problem.squared_norms[self._state.pool_rows[self.positions]]

    @lazy
    def placed(self) -> Placed:
        if self.positions is None:
            return self._state.span.place_points(self._points)
        return self._state.span.place_rows(self._state.pool_rows[self.positions])
