"""Scoring one state, and running a strategy where all the labels are at hand."""

from collections import deque
from dataclasses import dataclass
from typing import Any

import numpy as np

from strategies.arrays import Floats, Indices, stacked
from strategies.catalogue import Defaults, get
from strategies.inputs import (
    as_classes,
    as_labels,
    as_matrix,
    as_positions,
    check_columns,
    columns_of,
)
from strategies.learner import Learner
from strategies.state import State


@dataclass(frozen=True, eq=False)
class Run:
    """`queried` holds row positions in X, in order, without the initial ones.

    `learner` is as the last label left it, and can predict or go on.
    """

    queried: Indices
    learner: Learner

    @property
    def weights(self) -> Floats:
        """The logistic model's, with the intercept last: a row for each class against the rest.

        Two classes have a single vector, which favours the later in sort order.
        """
        rows = np.array([state.weights for state in self.learner.state.binary])
        return rows[0] if len(rows) == 1 else rows


def score(
    strategy: Any,
    X_labeled: Any,
    y_labeled: Any,
    X_pool: Any,
    candidates: Any = None,
    C: float = 100.0,
    seed: int = 0,
    *,
    alpha: float = 1.0,
    classes: Any = None,
    model: Any = "logistic",
) -> Floats:
    """A strategy's scores in one state. The largest would be queried.

    Parameters
    ----------
    strategy : str or function
        A name such as "eer", "variance:weighted" or "ceer[alpha=2]".
    X_labeled, X_pool : lists, arrays, DataFrames or sparse matrices
        The rows that have a label, and those that have none.
    y_labeled : list or array
        Their labels, in any coding.
    candidates : table, optional
        Other points to score in place of the pool's, such as a grid.
    C : float
        The inverse strength of the logistic model's penalty.
    seed : int
        Of whatever the strategy draws at random.
    alpha : float
        The weight of the pool's entropy in `ceer` and the criterion `combined`.
    classes : list, optional
        Every class, if some have no labelled row yet.
    model : str or scikit-learn classifier

    Returns
    -------
    array with one score for each candidate, or for each pool row

    Examples
    --------
    >>> int(score("eer", [[-2.0], [2.0]], ["no", "yes"], [[-3.0], [0.1], [3.0]]).argmax())
    1
    """
    chosen = get(strategy, Defaults(model, C, alpha=alpha))
    for name, table in (("X_pool", X_pool), ("candidates", candidates)):
        check_columns(name, columns_of(table), "X_labeled", columns_of(X_labeled))
    check_columns("candidates", columns_of(candidates), "X_pool", columns_of(X_pool))
    labeled = as_matrix(X_labeled, "X_labeled")
    count, width = labeled.shape
    learner = Learner(
        stacked(labeled, as_matrix(X_pool, "X_pool", width)), chosen, classes, seed=seed
    )
    learner.tell(np.arange(count), as_labels(y_labeled, "y_labeled", count))
    return learner.strategy.scores(learner.state, candidates)


def run(
    strategy: Any,
    X: Any,
    y: Any,
    initial: Any,
    budget: int = 20,
    C: float = 100.0,
    seed: int = 0,
    *,
    alpha: float = 1.0,
    max_candidates: int | None = None,
    batch: int = 1,
    model: Any = "logistic",
) -> Run:
    """Run a strategy on rows whose labels are known. It sees a label only once it has asked.

    Parameters
    ----------
    strategy : str or function
        A name such as "eer", "variance:weighted" or "entropy[model=forest]".
    X : list, array, DataFrame or sparse matrix
    y : list or array
        A label for each row, in any coding and of any number of classes.
    initial : list of int
        The positions of the rows that are labelled from the start.
    budget : int
        The labels to ask for. A run also ends when the pool is empty.
    C, seed, alpha, model
        As in `score`.
    max_candidates : int, optional
        Score only so many random pool rows in each round.
    batch : int
        The labels that are asked for together, between two fits.

    Returns
    -------
    Run, with the rows `queried` and the final `learner`

    Examples
    --------
    >>> X, y = [[0.0], [1.0], [2.0], [3.0], [4.0]], [0, 0, 0, 1, 1]
    >>> run("entropy", X, y, initial=[0, 4], budget=2).queried
    array([2, 3])
    """
    chosen = get(strategy, Defaults(model, C, batch, alpha))
    learner, labels = start(chosen, X, y, initial, seed, max_candidates)
    deque(learner.rounds(labels.take, budget), maxlen=0)
    return Run(learner.state.labeled_rows[len(initial) :].copy(), learner)


def start(
    strategy: Any, X: Any, y: Any, initial: Any, seed: int = 0, max_candidates: int | None = None
) -> tuple[Learner, np.ndarray]:
    """A learner that knows all the classes of y and the labels of `initial`, and y as an array."""
    X = as_matrix(X, "X")
    labels = np.array(as_labels(y, "y", X.shape[0]), dtype=object)
    classes = as_classes(labels, "y")
    learner = Learner(
        X, strategy, classes if len(classes) > 1 else None, seed=seed, max_candidates=max_candidates
    )
    rows = as_positions(initial, "initial", len(labels))
    learner.tell(rows, labels[rows])
    return learner, labels


def state_of(
    X: Any, y: Any, labeled: Any, C: float = 100.0, seed: int = 0, *, model: Any = "logistic"
) -> State:
    """The state in which the rows at the positions `labeled` have their labels."""
    return start(get("random", Defaults(model, C)), X, y, labeled, seed)[0].state
