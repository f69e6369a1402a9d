"""The model, and its fit with two classes or with one class against the rest."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit, log_expit

from strategies.arrays import Floats, Indices, Matrix, lazy, read_only
from strategies.fitting import TIGHT, Fit, Model, normalised
from strategies.logistic.one_vs_rest import OneVsRestRefit
from strategies.logistic.plain import plain_fit
from strategies.logistic.refit import BinaryRefit
from strategies.logistic.solver import Solver
from strategies.logistic.space import Space
from strategies.problem import SIGNS, Labelling, Points

# In labelled rows × coordinates²: beyond this, a fit is quicker without the span.
MANY_LABELS = 30_000_000


@dataclass(frozen=True)
class Logistic(Model):
    """LIBLINEAR's logistic regression, in which the intercept is penalised like any weight."""

    C: float = 100.0
    name = "logistic"
    has_weights = True

    def fit(self, labelling: Labelling) -> Fit:
        space = Space(labelling, self.C)
        if len(labelling.labels) == 2:
            return BinaryFit.of(self, labelling, space)
        fits = [BinaryFit.of(self, part, space) for part in _against_the_rest(labelling)]
        return OneVsRestFit(self, labelling, fits)


def _against_the_rest(labelling: Labelling) -> list[Labelling]:
    signs = read_only(np.where(labelling.labels[:, None] == labelling.y, 1.0, -1.0))
    return [replace(labelling, labels=SIGNS, y=y) for y in signs]


class BinaryFit(Fit):
    """It is given its weights either as `fitted`, in the span, or as `plain`, in the features."""

    compiled = True

    def __init__(
        self,
        model: Model,
        labelling: Labelling,
        space: Space,
        fitted: Floats | None,
        plain: Floats | None = None,
    ) -> None:
        self.model, self.labelling, self.space = model, labelling, space
        self._fitted, self._plain = fitted, plain

    @classmethod
    def of(cls, model: Model, labelling: Labelling, space: Space) -> "BinaryFit":
        count, problem = len(labelling.y), labelling.problem
        if count * min(count, problem.rows.shape[1]) ** 2 > MANY_LABELS:
            plain = plain_fit(problem.rows[labelling.labeled_rows], labelling.y, space.C)
            if plain is not None:
                return cls(model, labelling, space, None, plain)
        span = space.span
        unfitted = Solver(space, labelling.y, np.zeros(span.size))
        # A row of zeros adds a constant to the objective, so its refit is the plain fit.
        fitted, _ = unfitted.fit(np.zeros((1, span.size)), TIGHT)
        return cls(model, labelling, space, fitted[0, : span.rank])

    def follows(self, labelling: Labelling) -> bool:
        """Whether the next fit is one of this one's refits."""
        return self._plain is None and len(labelling.y) == len(self.labelling.y) + 1

    def after(self, labelling: Labelling, space: Space | None = None) -> Fit:
        if not self.follows(labelling):
            return self.model.fit(labelling)
        added = labelling.y[-1] * self.space.span.place_row(labelling.labeled_rows[-1])
        fitted, _ = self.solver.fit(added, TIGHT)
        space = space or self.space.after(labelling)
        return BinaryFit(self.model, labelling, space, fitted[0, : space.span.rank])

    @property
    def binary(self) -> Sequence["BinaryFit"]:
        return [self]

    @lazy
    def solver(self) -> Solver:
        span, fitted = self.space.span, self._fitted
        if fitted is None:
            assert self._plain is not None
            fitted = self._plain if span.basis is None else span.basis @ self._plain
        start = np.concatenate([fitted, [0.0]]) if span.open else fitted
        return Solver(self.space, self.labelling.y, start)

    @lazy
    def weights(self) -> Floats:
        """One for each feature, and the intercept last."""
        narrow = self._plain if self._fitted is None else self.space.span.in_features(self._fitted)
        assert narrow is not None
        # A copy, since numba would compile again for a `fitted` that had become read-only.
        return read_only(self.labelling.problem.widened(narrow).copy())

    @lazy
    def _row_margins(self) -> Floats:
        if self._fitted is None:
            return self.labelling.problem.rows @ self._plain
        return self.space.span.inside @ self._fitted

    def margin_at(self, X: Matrix) -> Floats:
        return X @ self.weights[:-1] + self.weights[-1]

    def margin(self, points: Points) -> Floats:
        return self.margin_at(points.X) if points.rows is None else self._row_margins[points.rows]

    def log_P(self, points: Points) -> Floats:
        return log_expit(SIGNS[:, None] * self.margin(points))

    def P(self, points: Points) -> Floats:
        return expit(SIGNS[:, None] * self.margin(points))

    def entropy(self, points: Points) -> Floats:
        size = np.abs(self.margin(points))
        odds = np.exp(-size)
        return np.log1p(odds) + size * odds / (1 + odds)

    def support(self, X: Matrix) -> Floats:
        return SIGNS[::-1, None] * (self.margin_at(X) / 2)

    def predict(self, X: Matrix) -> Indices:
        return (self.margin_at(X) > 0).astype(np.intp)

    def variance(self, points: Points) -> Floats:
        """xᵀF⁻¹x. Outside the span, F is I/C."""
        placed = self.space.place(points).coordinates
        return np.einsum("ij,ij->i", placed @ self.solver.inverse_hessian, placed)

    def covariance(self, points: Points, others: Points) -> Floats:
        span = self.space.span
        a, b = (self.space.place(some).coordinates[:, : span.rank] for some in (points, others))
        inverse = self.solver.inverse_hessian[: span.rank, : span.rank]
        if not span.open:
            return a @ inverse @ b.T
        return a @ (inverse - span.C * np.eye(span.rank)) @ b.T + span.C * points.products(others)

    def refit(
        self, points: Points, labels: Floats | None, tolerance: Floats | float
    ) -> BinaryRefit:
        return BinaryRefit(self.space, self.solver, points, labels, tolerance)

    def work(self, refits: int) -> int:
        rows = 20 * len(self.labelling.y) + len(self.labelling.pool_rows)
        return refits * rows * self.space.span.size


class OneVsRestFit(Fit):
    """A two-class model for each class, on one span. P(k|x) is q_k / Σ q, with q_k = σ(w_k·x)."""

    compiled = True

    def __init__(self, model: Model, labelling: Labelling, fits: Sequence[BinaryFit]) -> None:
        self.model, self.labelling, self._fits = model, labelling, fits

    @property
    def binary(self) -> Sequence[BinaryFit]:
        return self._fits

    def after(self, labelling: Labelling) -> Fit:
        if not all(fit.follows(labelling) for fit in self._fits):
            return self.model.fit(labelling)
        space = self._fits[0].space.after(labelling)
        parts = zip(self._fits, _against_the_rest(labelling), strict=True)
        fits = [fit.after(part, space) for fit, part in parts]
        return OneVsRestFit(self.model, labelling, fits)  # type: ignore[arg-type]

    def _margins_at(self, X: Matrix) -> Floats:
        weights = np.array([fit.weights for fit in self._fits])
        return (X @ weights[:, :-1].T + weights[:, -1]).T

    def log_P(self, points: Points) -> Floats:
        if points.rows is None:
            return normalised(log_expit(np.ascontiguousarray(self._margins_at(points.X))))
        return normalised(log_expit([fit.margin(points) for fit in self._fits]))

    def predict(self, X: Matrix) -> Indices:
        return self._margins_at(X).argmax(axis=0)

    def refit(
        self, points: Points, labels: Floats | None, tolerance: Floats | float
    ) -> OneVsRestRefit:
        """`tolerance` may be a table by label and point. The refits as − serve every label."""
        as_plus = np.broadcast_to(tolerance, (len(self._fits), len(points)))
        as_minus = as_plus.min(axis=0)
        parts = zip(self._fits, as_plus, strict=True)
        refits = [fit.refit(points, None, np.concatenate([own, as_minus])) for fit, own in parts]
        return OneVsRestRefit(refits, labels)

    def work(self, refits: int) -> int:
        return self._fits[0].work(2 * refits)
