"""Why this point? The terms behind one candidate's score."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

import strategies
from explorer.maps.grid import Floats, Grid, contour_lines
from explorer.settings import UserError
from explorer.trial import Trial, state_after


@dataclass(frozen=True, eq=False)
class Explanation:
    """A candidate's score, its rank among the pool (1 is queried next), and where it comes from.

    `by_label` has rows such as P(y|x) and V(x, y), each with a value for y = + and for y = −.
    `terms` has the single numbers. `boundaries` are the two that would follow, for + and for −.
    """

    strategy: str
    point: tuple[float, float]
    position: int | None
    score: float
    rank: int
    pool_size: int
    by_label: dict[str, tuple[float, float]]
    terms: dict[str, float]
    boundaries: tuple[list[Floats], list[Floats]]


def explain(
    trial: Trial, strategy: str, queried: Sequence[int], grid: Grid, at: int | tuple[float, float]
) -> Explanation:
    """Explain the unlabelled pool row at position `at`, or the point `at` of the plane."""
    chosen = strategies.get(strategy)
    state = state_after(trial, queried, chosen.name)
    if not len(state.pool_rows):
        raise UserError("The pool is empty, so there is nothing left to ask. Step back.")
    pool_scores = chosen.scores(state)
    if isinstance(at, tuple):
        if trial.to_features is None or chosen.pool_only:
            raise UserError("Only pool points have a score here. Choose one of them.")
        if chosen.flat:
            raise UserError("Every point is equally likely, so a place has no rank.")
        point, position = at, None
        candidate = state.candidates(trial.to_features(np.array([at], dtype=float)))
        score = chosen.scores(state, candidate)[0]
        ahead = np.count_nonzero(pool_scores > score)
    else:
        if at not in state.pool_rows:
            raise UserError("That point is labelled already. Choose another.")
        point, position = tuple(trial.points[at].tolist()), int(at)
        index = int(np.searchsorted(state.pool_rows, at))
        candidate, score = state.candidates()[[index]], pool_scores[index]
        ahead = np.count_nonzero(pool_scores > score) + np.sum(pool_scores[:index] == score)

    plus: list[Floats] = []
    minus: list[Floats] = []
    if trial.to_features is not None:
        cells = trial.to_features(grid.centres())
        plus, minus = (
            contour_lines(grid, grid.shaped(state.supposing(candidate.X, label).margin(cells)))
            for label in (1, -1)
        )
    terms = {name: values[..., 0] for name, values in chosen.terms(state, candidate).items()}
    return Explanation(
        strategy=chosen.name,
        point=point,
        position=position,
        score=float(score),
        rank=int(ahead) + 1,
        pool_size=len(pool_scores),
        by_label={name: (float(v[0]), float(v[1])) for name, v in terms.items() if v.ndim},
        terms={name: float(v) for name, v in terms.items() if not v.ndim},
        boundaries=(plus, minus),
    )
