"""A strategy of scikit-activeml as one of ours."""

import inspect
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import skactiveml
import skactiveml.pool
from skactiveml.base import SkactivemlClassifier
from sklearn.metrics.pairwise import rbf_kernel

from strategies.arrays import Floats, Indices, Matrix, dense, table_blocks
from strategies.batches import copy_numbers, first_best
from strategies.errors import InputError
from strategies.from_skactiveml.setups import PREFIX, Setup
from strategies.problem import MOST_GRAM_ROWS, Labelling, Problem
from strategies.scoring import Strategy
from strategies.state import Candidates, State

COMMITTEE_SIZE = 10
MOST_DENSE_VALUES = 50_000_000
RADII = np.linspace(0.05, 1, 10)  # in square roots of the total variance


class FittedModel(SkactivemlClassifier):
    """A state's model, already fitted. The library's own wrapper cannot fit a single class."""

    def __init__(self, state: State) -> None:
        super().__init__(classes=list(range(len(state.labels))))
        self.state, self.classes_ = state, np.arange(len(state.labels))

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> "FittedModel":
        raise TypeError("This model comes fitted: pass fit_clf=False.")

    def predict_proba(self, X: Floats) -> Floats:
        return np.array(self.state.candidates(X).P[np.argsort(self.state.labels)].T)


def _gamma(X: Matrix) -> float:
    """For the kernel exp(−‖a − b‖² / s), where s is the sum of the features' variances."""
    return 1 / (float(dense(X).var(axis=0).sum()) or 1.0)


def _density(X: Matrix, points: Floats | None = None) -> Floats:
    rows, gamma = dense(X), _gamma(X)
    points = rows if points is None else points
    blocks = table_blocks(len(points), len(rows))
    return np.concatenate([rbf_kernel(points[part], rows, gamma).mean(axis=1) for part in blocks])


def _committee(state: State) -> list[FittedModel]:
    """Models fitted to bootstrap samples of the labelled rows."""
    y, members = state.fit.labelling.y, []
    if not len(y):
        return [FittedModel(state)] * COMMITTEE_SIZE
    for drawn in state.rng.integers(len(y), size=(COMMITTEE_SIZE, len(y))):
        sample = Problem(state.X_labeled[drawn], state.problem.seed)
        labelling = Labelling.of(sample, len(state.labels), np.arange(len(y)), y[drawn])
        members.append(FittedModel(State(state.fit.model.fit(labelling))))
    return members


SUPPLIES: dict[str, Callable[[State], Any]] = {
    "classes": lambda state: list(range(len(state.labels))),
    "n_classes": lambda state: len(state.labels),
    "clf": FittedModel,
    "estimator": FittedModel,
    "ensemble": _committee,
    "metric_dict": lambda state: {"gamma": state.once(_gamma)},
    "deltas": lambda state: RADII / np.sqrt(state.once(_gamma)),
    "cluster_algo_dict": lambda state: {"random_state": int(state.rng.integers(2**31))},
}


def as_strategy(setup: Setup) -> Strategy:
    return Strategy(
        name=PREFIX + setup.name,
        function=partial(_scores, setup),
        family="scikit-activeml",
        summary=setup.summary,
        formula=setup.formula,
        # Another version of the library may ask elsewhere, so its results must not be resumed.
        # They hold a hash of this text, in which the names of `Setup` and its fields appear.
        version=f"{skactiveml.__version__} {setup}",
        flat=setup.flat,
        pool_only=setup.pool_only,
        choose=partial(_choose, setup) if setup.own_batch else None,
    )


def _query(setup: Setup, state: State, rows: Any, asked: Any, count: int = 1) -> tuple[Any, Floats]:
    """The library's picks and first utilities, among the rows or points `asked`.

    It takes these `rows` of the state for all the data.
    """
    _check_size(setup, state.problem)
    kind = getattr(skactiveml.pool, setup.of_class or setup.name)
    given = {need: SUPPLIES[need](state) for need in setup.needs}
    given |= {f"fit_{model}": False for model in given.keys() & {"clf", "estimator", "ensemble"}}
    if setup.by_density:  # it wants a weight for every row, unless it scores other points
        given["utility_weight"] = (
            _density(state.X, asked) if asked.ndim > 1 else state.once(_density)
        )
    at_start = {k: given.pop(k) for k in inspect.signature(kind).parameters if k in given}
    asker = kind(random_state=int(state.rng.integers(2**31)), **setup.options, **at_start)

    y = np.full(state.problem.count, np.nan)
    y[state.labeled_rows] = np.sort(state.labels).searchsorted(state.fit.labelling.y)
    X, y = state.once(dense)[rows], y[rows]
    with warnings.catch_warnings(action="ignore"):  # about few clusters, in every round
        picks, utilities = asker.query(
            X, y, candidates=asked, batch_size=count, return_utilities=True, **given
        )
    return picks, utilities[0]


def _scores(setup: Setup, state: State, candidates: Candidates) -> Floats:
    """Where a utility depends on the other candidates, those are always the whole pool."""
    everything, pool = slice(None), state.pool_rows
    if setup.flat or _is_covered(setup, state, pool):
        return np.ones(len(candidates))
    if candidates.positions is None:
        beside = dense(state.X_pool[: len(pool) * setup.shares])
        _, utilities = _query(setup, state, everything, np.vstack([beside, dense(candidates.X)]))
        return utilities[len(beside) :] / (utilities[: len(beside)].sum() or 1.0)
    rows = pool[candidates.positions]
    asked = pool if setup.pool_only or setup.shares else rows
    _, utilities = _query(setup, state, everything, asked)
    # The library gives −∞ to points that it rules out. They go below all others.
    least = utilities[np.isfinite(utilities)].min(initial=0.0)
    return np.where(np.isneginf(utilities), least - 1, utilities)[rows]


def _choose(setup: Setup, state: State, candidates: Candidates, count: int) -> Indices:
    """The library's own batch. If the candidates are a sample, it sees no other pool rows."""
    asked, picks = state.pool_rows[candidates.positions], []
    if count == 1 and not setup.draws:
        scores = _scores(setup, state, candidates)
        picks = [first_best(scores)] if np.ptp(scores) else []
    elif not _is_covered(setup, state, asked):
        rows = np.union1d(state.labeled_rows, asked)
        chosen = rows[_query(setup, state, rows, rows.searchsorted(asked), count)[0]]
        picks = [int(np.argmax(asked == row)) for row in chosen]
    # Among equals it draws, and where distinct rows run out it may name one twice.
    return np.array([*dict.fromkeys([*picks, *state.rng.permutation(len(asked))])][:count])


def _is_covered(setup: Setup, state: State, rows: Indices) -> bool:
    """TypiClust fails once every row has a labelled copy, and so every cluster a label."""
    if setup.name != "TypiClust":
        return False
    copies = state.once(copy_numbers)
    return bool(np.isin(copies[rows], copies[state.labeled_rows]).all())


def _check_size(setup: Setup, problem: Problem) -> None:
    if setup.pairwise and problem.count > MOST_GRAM_ROWS:
        limit = f"{MOST_GRAM_ROWS:,} rows"
    elif problem.used is not None and problem.count * problem.features > MOST_DENSE_VALUES:
        limit = f"{MOST_DENSE_VALUES:,} values, as it makes sparse data dense"
    else:
        return
    raise InputError(
        f"{PREFIX}{setup.name} takes a pool of at most {limit}, but this one is "
        f"{problem.count:,} × {problem.features:,}. Use a sample of it."
    )
