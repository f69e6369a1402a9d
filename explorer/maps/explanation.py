"""Why this point? The terms behind one candidate's score."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from explorer.maps.boundaries import boundaries
from explorer.maps.grid import Floats, Grid
from explorer.settings import UserError
from explorer.trial import Trial, learner_after


@dataclass(frozen=True, eq=False)
class Explanation:
    """A candidate's score, its rank `out_of` itself and the pool, and where it comes from.

    `by_label` has rows such as P(y|x) and V(x, y), each with a value for each of `labels`.
    `terms` has the single numbers. `boundaries` are those that would follow from each label.
    """

    score: float
    rank: int
    out_of: int
    labels: tuple[int, ...]
    by_label: dict[str, tuple[float, ...]]
    terms: dict[str, float]
    boundaries: tuple[list[Floats], ...]


def explain(
    trial: Trial,
    strategy: str,
    queried: Sequence[int],
    grid: Grid,
    at: int | tuple[float, float],
    pool_scores: Floats | None = None,
) -> Explanation:
    """Explain the unlabelled pool row at position `at`, or the point `at` of the plane.

    The `pool_scores` of this state's map spare a slow strategy computing them again.
    """
    learner = learner_after(trial, strategy, queried)
    chosen, state = learner.strategy, learner.state
    if not len(state.pool_rows):
        raise UserError("The pool is empty, so there is nothing left to ask. Step back.")
    pool_scores = learner.scores() if pool_scores is None else pool_scores
    if isinstance(at, tuple):
        if trial.to_features is None or chosen.pool_only:
            raise UserError("Only pool points have a score here. Choose one of them.")
        if chosen.flat:
            raise UserError("Every point is equally likely, so a place has no rank.")
        candidate = state.candidates(trial.to_features(np.array([at], dtype=float)))
        score = learner.scores(candidate.X)[0]
        ahead = np.count_nonzero(pool_scores > score)
    else:
        if at not in state.pool_rows:
            raise UserError("That point is labelled already. Choose another.")
        index = int(np.searchsorted(state.pool_rows, at))
        candidate, score = state.candidates()[[index]], pool_scores[index]
        ahead = np.count_nonzero(pool_scores > score) + np.sum(pool_scores[:index] == score)

    labels = tuple(state.labels.astype(int).tolist())
    following = tuple(
        boundaries(trial, state.supposing(candidate.X, label), grid) if trial.to_features else []
        for label in labels
    )
    terms = chosen.fresh().terms(state, candidate)
    terms = {name: values[..., 0] for name, values in terms.items()}
    return Explanation(
        score=float(score),
        rank=int(ahead) + 1,
        out_of=len(pool_scores) + isinstance(at, tuple),
        labels=labels,
        by_label={name: tuple(v.tolist()) for name, v in terms.items() if v.ndim},
        terms={name: float(v) for name, v in terms.items() if not v.ndim},
        boundaries=following,
    )
