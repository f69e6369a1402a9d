"""What a strategy is given: the state of a run, and the candidates to score."""

from collections.abc import Callable, Iterator
from typing import Any, TypeVar

import numpy as np
from scipy import sparse

from strategies.arrays import (
    Floats,
    Indices,
    Matrix,
    dense,
    lazy,
    read_only,
    stacked,
    table_blocks,
)
from strategies.errors import InputError, for_two_classes
from strategies.fitting import FINE, Fit, Refit
from strategies.inputs import as_matrix, as_positions
from strategies.problem import Labelling, Points, Problem

Value = TypeVar("Value")


class State:
    """The labelled rows, the pool and the model fitted so far. It holds no label of the pool.

    `labeled_rows` and `pool_rows` are positions in `X`. `labels` name the rows of every table by
    label: +1 and −1 for two classes, and else 0, 1, 2, … `sizes` are the numbers of labelled rows
    at the start and after each round.
    """

    def __init__(self, fit: Fit, sizes: tuple[int, ...] = ()) -> None:
        self.fit, labelling = fit, fit.labelling
        self.problem, self.labels = labelling.problem, labelling.labels
        self.labeled_rows, self.pool_rows = labelling.labeled_rows, labelling.pool_rows
        self.sizes = (*sizes, len(self.labeled_rows))

    def after(self, position: int, label: float) -> "State":
        """The next state, once this position of the pool has been given one of `labels`."""
        positions = as_positions([position], "position", len(self.pool_rows))
        return self.after_round(positions, np.array([self._checked(label)]))

    def after_round(self, positions: Indices, y: Floats) -> "State":
        return State(self.fit.after(self.fit.labelling.plus(positions, y)), self.sizes)

    def supposing(self, point: Matrix, label: float) -> "State":
        """The state with one more labelled point, given as a table of one row."""
        old, added = self.problem, as_matrix(point, "point", self.problem.features)
        if added.shape[0] != 1:
            raise InputError(f"point must be a table of one row, not of {added.shape[0]}.")
        problem = Problem(stacked(old.X, added), old.seed)
        rows = np.append(self.labeled_rows, old.count)
        y = np.append(self.fit.labelling.y, self._checked(label))
        labelling = Labelling.of(problem, len(self.labels), rows, y)
        return State(self.fit.model.fit(labelling), self.sizes)

    def _checked(self, label: Any) -> float:
        if np.ndim(label) == 0 and label in self.labels.tolist():
            return float(label)
        if len(self.labels) > 2 and np.ndim(label) == 0 and label == -1:
            raise for_two_classes("the label −1", len(self.labels), "state.labels")
        known = "+1 or −1" if len(self.labels) == 2 else f"from 0 to {len(self.labels) - 1}"
        raise InputError(
            f"A state's labels are {known}, however the data names its classes, not {label!r}."
        )

    @property
    def X(self) -> Matrix:
        """All rows, labelled or not."""
        return self.problem.X

    @lazy
    def X_labeled(self) -> Matrix:
        return read_only(self.X[self.labeled_rows])

    @lazy
    def X_pool(self) -> Matrix:
        return read_only(self.X[self.pool_rows])

    @property
    def y_labeled(self) -> Floats:
        """±1 for each labelled row."""
        self.check_two_classes("state.y_labeled", "state.labeled_classes")
        return self.fit.labelling.y

    @lazy
    def labeled_classes(self) -> Indices:
        """For each labelled row, the row of its label in `labels`, P and V."""
        return read_only(self.fit.labelling.table_rows(self.fit.labelling.y))

    @property
    def binary(self) -> list["State"]:
        """A two-class state for each class against the rest, or just this one for two classes."""
        # Not kept, since a state that held itself would hold its run's tables after the run.
        return [self] if len(self.fit.binary) == 1 else self._against_the_rest

    @lazy
    def _against_the_rest(self) -> list["State"]:
        return [State(fit, self.sizes[:-1]) for fit in self.fit.binary]

    def check_two_classes(self, what: str, instead: str) -> None:
        if len(self.labels) > 2:
            raise for_two_classes(what, len(self.labels), instead)

    def logistic(self, what: str) -> Any:
        """The fit, for something that only the two-class logistic model has."""
        fits = self.fit.binary
        self.check_two_classes(what, what.partition(".")[0] + ".binary")
        return fits[0]

    @property
    def C(self) -> float:
        return float(self.binary[0].logistic("state.C").space.C)

    @property
    def weights(self) -> Floats:
        """One for each feature, and the intercept last."""
        return self.logistic("state.weights").weights

    def margin(self, X: Matrix) -> Floats:
        """w·x for each row."""
        return self.logistic("state.margin").margin_at(X)

    def once(self, compute: Callable[[Matrix], Value]) -> Value:
        """`compute(X)`, which is kept for the rest of the run."""
        return self.problem.once(compute)

    @lazy
    def rng(self) -> np.random.Generator:
        """Random numbers that depend on the seed and the step alone."""
        return np.random.default_rng([self.problem.seed, len(self.labeled_rows)])

    def rewind_rng(self) -> None:
        self.__dict__.pop("rng", None)

    def candidates(self, X: Any = None) -> "Candidates":
        """These points, or else the pool, ready to be scored."""
        problem = self.problem
        if X is None:
            return Candidates(self, Points(problem, self.pool_rows), np.arange(len(self.pool_rows)))
        points = as_matrix(X, "candidates", problem.features)
        like_rows = dense if problem.used is None else sparse.csr_array
        return Candidates(self, Points(problem, None, like_rows(points)), None)

    def rows(self, rows: Indices) -> "Candidates":
        """These rows of `X`, labelled or not, as points that have no `positions`."""
        return Candidates(self, Points(self.problem, np.arange(self.problem.count)[rows]), None)

    def refit(self, candidates: "Candidates", tolerance: float = FINE) -> Refit:
        """One block of refits: all candidates with the first of `labels`, then with the next."""
        return self.fit.refit(candidates.points, None, tolerance)

    def refits(
        self, candidates: "Candidates", label: float, tolerance: float = FINE
    ) -> Iterator[Refit]:
        """The models refitted with each candidate given `label`, a block at a time."""
        label = self._checked(label)
        blocks = (candidates.points[part] for part in self.refit_blocks(len(candidates), 1))
        return (self.fit.refit(some, np.full(len(some), label), tolerance) for some in blocks)

    def judge(
        self,
        criterion: Callable[[Refit], Floats],
        candidates: "Candidates",
        tolerance: float = FINE,
    ) -> Floats:
        """V(x, y): the criterion of each refitted model, with a row for each of `labels`."""
        count = len(self.labels)
        blocks = (candidates.points[part] for part in self.refit_blocks(len(candidates), count))
        refits = (self.fit.refit(some, None, tolerance) for some in blocks)
        values = (np.reshape(criterion(refit), len(refit)) for refit in refits)
        return np.hstack([np.empty((count, 0)), *(value.reshape(count, -1) for value in values)])

    def refit_blocks(self, candidates: int, labels: int) -> Iterator[slice]:
        """Few enough candidates at a time that their refits' probabilities can be held."""
        return table_blocks(candidates, labels * (len(self.labels) - 1) * self.problem.count)


class Candidates:
    """Points to score, and what the model of `state` says of them. The arrays are read-only.

    `positions` are their places in the pool, or None if they are other points, such as a grid's.
    """

    def __init__(self, state: State, points: Points, positions: Indices | None) -> None:
        self.state, self.points = state, points
        self.positions: Indices | None = None if positions is None else read_only(positions)

    def __len__(self) -> int:
        return len(self.points)

    def __getitem__(self, which: Any) -> "Candidates":
        which = which if isinstance(which, slice) else np.arange(len(self))[which].ravel()
        positions = None if self.positions is None else self.positions[which]
        return Candidates(self.state, self.points[which], positions)

    @property
    def X(self) -> Matrix:
        return read_only(self.points.X)

    @property
    def squared_norm(self) -> Floats:
        """‖x‖², the constant feature included."""
        return self.points.squared_norms

    def products(self, others: "Candidates") -> Floats:
        """x·u with the constant feature, in a row for each x here and a column for each other."""
        return self.points.products(others.points)

    @lazy
    def P(self) -> Floats:
        """P(y|x), with a row for each of the state's `labels`."""
        return read_only(self.state.fit.P(self.points))

    @lazy
    def log_P(self) -> Floats:
        return read_only(self.state.fit.log_P(self.points))

    @property
    def entropy(self) -> Floats:
        """H(x), in nats."""
        return self.state.fit.entropy(self.points)

    @property
    def p(self) -> Floats:
        """P(+1|x)."""
        self.state.check_two_classes("candidates.p", "candidates.P")
        return self.P[0]

    @property
    def v(self) -> Floats:
        """p (1 − p)."""
        self.state.check_two_classes("candidates.v", "candidates.P")
        return self.P[0] * self.P[1]

    @property
    def binary(self) -> list["Candidates"]:
        """The same points in each of the states `state.binary`."""
        return [self] if len(self.state.binary) == 1 else self._against_the_rest

    @lazy
    def _against_the_rest(self) -> list["Candidates"]:
        return [Candidates(state, self.points, self.positions) for state in self.state.binary]

    @lazy
    def margin(self) -> Floats:
        """w·x."""
        return read_only(self.state.logistic("candidates.margin").margin(self.points))

    @lazy
    def margin_variance(self) -> Floats:
        """xᵀF⁻¹x: the variance of the margin under the Laplace posterior N(w, F⁻¹)."""
        return read_only(self.state.logistic("candidates.margin_variance").variance(self.points))

    def margin_covariance(self, others: "Candidates") -> Floats:
        """xᵀF⁻¹u, in a row for each x here and a column for each of the others."""
        fit = self.state.logistic("candidates.margin_covariance")
        return fit.covariance(self.points, others.points)
