"""Scoring one state, and running a strategy query after query."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from strategies.arrays import Floats, Indices, stacked
from strategies.catalogue import get
from strategies.inputs import (
    as_count,
    as_matrix,
    as_positions,
    as_signs,
    as_strengths,
    check_same_columns,
)
from strategies.problem import Problem
from strategies.scoring import Strategy
from strategies.state import State


@dataclass(frozen=True, eq=False)
class Run:
    """`queried` holds row positions in X, in order, without the initial ones.

    `weights` are the last model's, with the intercept last. They favour the later class in sort
    order.
    """

    queried: Indices
    weights: Floats


def score(
    strategy: str | Strategy,
    X_labeled: Any,
    y_labeled: Any,
    X_pool: Any,
    candidates: Any = None,
    C: float = 100.0,
    seed: int = 0,
    *,
    alpha: float = 1.0,
) -> Floats:
    """One score for each candidate, or for each pool row if there are none. Larger goes first.

    The tables may be lists, arrays, DataFrames or sparse matrices, and the labels any two values.
    """
    chosen = get(strategy)
    check_same_columns(X_labeled=X_labeled, X_pool=X_pool, candidates=candidates)
    labeled = as_matrix(X_labeled, "X_labeled")
    count, width = labeled.shape
    y = as_signs(y_labeled, "y_labeled", count)
    problem = _problem(stacked(labeled, as_matrix(X_pool, "X_pool", width)), C, alpha, seed)
    return chosen.scores(State.fit(problem, np.arange(count), y), candidates)


def run(
    strategy: str | Strategy,
    X: Any,
    y: Any,
    initial: Any,
    budget: int = 20,
    C: float = 100.0,
    seed: int = 0,
    *,
    alpha: float = 1.0,
    max_candidates: int | None = None,
) -> Run:
    """Query `budget` rows of X one by one, or as many as there are, starting from `initial`.

    A label in `y` is read only when its row is queried. With `max_candidates`, each query is the
    best of that many pool rows drawn at random.
    """
    states = steps(
        strategy, X, y, initial, budget, C, seed, alpha=alpha, max_candidates=max_candidates
    )
    (state,) = deque(states, maxlen=1)
    return Run(state.labeled_rows[len(initial) :].copy(), state.weights.copy())


def steps(
    strategy: str | Strategy,
    X: Any,
    y: Any,
    initial: Any,
    budget: int = 20,
    C: float = 100.0,
    seed: int = 0,
    *,
    alpha: float = 1.0,
    max_candidates: int | None = None,
) -> Iterator[State]:
    """Like `run`, but yields the state before the first query and after each."""
    chosen, budget = get(strategy), as_count(budget, "budget")
    if max_candidates is not None:
        as_count(max_candidates, "max_candidates", least=1)
    state, signs = _start(X, y, initial, C, alpha, seed)
    yield state
    for _ in range(min(budget, len(state.pool_rows))):
        position = chosen.pick(state, max_candidates)
        state = state.after(position, signs[state.pool_rows[position]])
        yield state


def state_of(
    X: Any, y: Any, labeled: Any, C: float = 100.0, seed: int = 0, *, alpha: float = 1.0
) -> State:
    """The state in which the rows at the positions `labeled` have their labels."""
    return _start(X, y, labeled, C, alpha, seed)[0]


def _start(X: Any, y: Any, initial: Any, C: float, alpha: float, seed: int) -> tuple[State, Floats]:
    problem = _problem(as_matrix(X, "X"), C, alpha, seed)
    signs, labeled = (
        as_signs(y, "y", problem.count),
        as_positions(initial, "initial", problem.count),
    )
    return State.fit(problem, labeled, signs[labeled]), signs


def _problem(X: Any, C: float, alpha: float, seed: int) -> Problem:
    return Problem(X, *as_strengths(C, alpha), as_count(seed, "seed"))
