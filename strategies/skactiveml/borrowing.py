"""A strategy of scikit-activeml as a function from a state and candidates to scores."""

import inspect
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import skactiveml
import skactiveml.pool
from scipy.special import expit
from skactiveml.base import SkactivemlClassifier
from sklearn.metrics.pairwise import rbf_kernel

from strategies.arrays import Floats, Matrix, dense, table_blocks
from strategies.errors import InputError
from strategies.problem import MOST_GRAM_ROWS, Labelling, Problem
from strategies.scoring import Strategy
from strategies.skactiveml.offers import PREFIX, Offer
from strategies.state import Candidates, State

COMMITTEE_SIZE = 10
MOST_DENSE_VALUES = 50_000_000
CLASSES = (0, 1)


class FittedModel(SkactivemlClassifier):
    """Our logistic model, already fitted. The library's own wrapper cannot fit a single class."""

    def __init__(self, weights: Floats) -> None:
        super().__init__(classes=list(CLASSES))
        self.weights, self.classes_ = weights, np.array(CLASSES)

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> "FittedModel":
        raise TypeError("This model comes fitted: pass fit_clf=False.")

    def predict_proba(self, X: Floats) -> Floats:
        margin = X @ self.weights[:-1] + self.weights[-1]
        return expit(np.column_stack([-margin, margin]))


def _rows(X: Matrix) -> Floats:
    return dense(X)


def _gamma(X: Matrix) -> float:
    """For the kernel exp(−‖a − b‖² / s), where s is the sum of the features' variances."""
    return 1 / (float(dense(X).var(axis=0).sum()) or 1.0)


def _density_at(problem: Problem, points: Floats) -> Floats:
    rows, gamma = problem.once(_rows), problem.once(_gamma)
    blocks = table_blocks(len(points), len(rows))
    return np.concatenate([rbf_kernel(points[part], rows, gamma).mean(axis=1) for part in blocks])


def _row_densities(X: Matrix) -> Floats:
    return _density_at(Problem(X), dense(X))


def _density(state: State, candidates: Candidates) -> Floats:
    """The library wants a weight for every row of the data, unless it scores other points."""
    if candidates.positions is None:
        return _density_at(state.problem, dense(candidates.X))
    return state.problem.once(_row_densities)


def _committee(state: State, candidates: Candidates) -> list[FittedModel]:
    """Models fitted to bootstrap samples of the labelled rows."""
    count, old = len(state.y_labeled), state.problem
    members = []
    for drawn in state.rng.integers(max(count, 1), size=(COMMITTEE_SIZE, count)):
        sample = Problem(state.X_labeled[drawn], old.seed)
        labelling = Labelling.of(sample, 2, np.arange(count), state.y_labeled[drawn])
        fitted = State(state.fit.model.fit(labelling)) if count else state
        members.append(FittedModel(fitted.weights))
    return members


SUPPLIES: dict[str, Callable[[State, Candidates], Any]] = {
    "classes": lambda state, _: list(CLASSES),
    "clf": lambda state, _: FittedModel(state.weights),
    "ensemble": _committee,
    "fit_clf": lambda state, _: False,
    "fit_ensemble": lambda state, _: False,
    "metric_dict": lambda state, _: {"gamma": state.problem.once(_gamma)},
    "utility_weight": _density,
}


def as_strategy(offer: Offer) -> Strategy:
    # Another version of the library may ask elsewhere, so its results must not be resumed.
    return Strategy(
        name=PREFIX + offer.name,
        function=partial(_scores, offer),
        family="scikit-activeml",
        summary=offer.summary,
        formula=offer.formula,
        version=f"{skactiveml.__version__} {offer}",
        flat=offer.flat,
        pool_only=offer.pool_only,
    )


def _scores(offer: Offer, state: State, candidates: Candidates) -> Floats:
    _check_size(offer, state.problem)
    kind = getattr(skactiveml.pool, offer.of_class or offer.name)
    supplied = {need: SUPPLIES[need](state, candidates) for need in offer.needs}
    at_start = {k: supplied.pop(k) for k in inspect.signature(kind).parameters if k in supplied}
    asker = kind(random_state=int(state.rng.integers(2**31)), **offer.options, **at_start)

    y = np.full(state.problem.count, np.nan)
    y[state.labeled_rows] = state.y_labeled > 0
    rows = None if candidates.positions is None else state.pool_rows[candidates.positions]
    (chosen,), (utilities,) = asker.query(
        state.problem.once(_rows),
        y,
        candidates=dense(candidates.X) if rows is None else rows,
        return_utilities=True,
        **supplied,
    )
    scores = _finite(utilities if rows is None else utilities[rows])
    if rows is not None and np.ptp(scores) == 0:
        # The library draws among equals, where the core would always take the first.
        scores += rows == chosen
    return scores


def _finite(utilities: Floats) -> Floats:
    """The library gives −∞ to points that it rules out. They go below all others."""
    ruled_out = np.isneginf(utilities)
    return np.where(ruled_out, utilities[~ruled_out].min(initial=0.0) - 1, utilities)


def _check_size(offer: Offer, problem: Problem) -> None:
    if offer.pairwise and problem.count > MOST_GRAM_ROWS:
        limit = f"{MOST_GRAM_ROWS:,} rows"
    elif problem.used is not None and problem.count * problem.features > MOST_DENSE_VALUES:
        limit = f"{MOST_DENSE_VALUES:,} values, as it makes sparse data dense"
    else:
        return
    raise InputError(
        f"{PREFIX}{offer.name} takes a pool of at most {limit}, but this one is "
        f"{problem.count:,} × {problem.features:,}. Use a sample of it."
    )
