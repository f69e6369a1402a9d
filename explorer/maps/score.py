"""Score maps: what a strategy would ask next."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

import strategies
from explorer.maps.grid import Floats, Grid, contour_lines
from explorer.trial import Trial, reference, state_after

# The user, among the strategies. None of them can take this name, because of the comma.
YOU = "you, by hand"


@dataclass(frozen=True, eq=False)
class ScoreMap:
    """One strategy's scores in one state of one run.

    `values` is None where only the pool can be scored, and `remark` then says why. `pool` holds
    the unlabelled positions, `pool_scores` their scores, and `next_pick` is None when it is empty.
    """

    strategy: str
    grid: Grid
    values: Floats | None
    pool: NDArray[np.int64]
    pool_scores: Floats
    queried: tuple[int, ...]
    next_pick: int | None
    boundary: list[Floats]
    remark: str

    @property
    def next_picks(self) -> tuple[int, ...]:
        return () if self.next_pick is None else (self.next_pick,)

    def shades(self, colour: str) -> Floats | None:
        """The map on a scale from 0 (least preferred) to 1, by `rank` or by `value`."""
        return None if self.values is None else _shades(self.values, colour)

    def pool_shades(self, colour: str) -> Floats:
        return _shades(self.pool_scores, colour)


def score_map(trial: Trial, strategy: str, queried: Sequence[int], grid: Grid) -> ScoreMap:
    """The map once the pool positions `queried` have been labelled. It uses every core."""
    chosen = strategies.get(strategy)
    state = state_after(trial, queried, chosen.name)
    features = None if trial.to_features is None else trial.to_features(grid.centres())
    boundary = [] if features is None else contour_lines(grid, grid.shaped(state.margin(features)))

    values, pool_scores, next_pick, remark = None, np.empty(0), None, ""
    if len(state.pool_rows):
        pool_scores = chosen.scores(state)
        next_pick = int(state.pool_rows[chosen.pick(state, trial.settings.candidates)])
    if next_pick is None:
        remark = "The pool is empty."
    elif features is None:
        remark = "On a projection, only the pool has scores."
    elif chosen.pool_only:
        remark = "This strategy scores the pool alone."
    elif chosen.flat:
        values, remark = grid.shaped(np.zeros(len(features))), "Every point is equally likely."
    else:
        values = grid.shaped(chosen.scores(state, features))
    return ScoreMap(
        strategy=chosen.name,
        grid=grid,
        values=values,
        pool=state.pool_rows,
        pool_scores=pool_scores,
        queried=tuple(int(position) for position in queried),
        next_pick=next_pick,
        boundary=boundary,
        remark=remark,
    )


def model_map(trial: Trial, queried: Sequence[int], grid: Grid) -> ScoreMap:
    """The model's boundary and the pool, with no strategy's map. The baseline costs nothing."""
    return replace(score_map(trial, "random", queried, grid), values=None, remark="")


def reference_boundary(trial: Trial, grid: Grid) -> list[Floats]:
    """The boundary that all the pool's labels would give."""
    if trial.to_features is None:
        return []
    margins = reference(trial).margin(trial.to_features(grid.centres()))
    return contour_lines(grid, grid.shaped(margins))


def _shades(scores: Floats, colour: str) -> Floats:
    if scores.size == 0 or np.ptp(scores) <= 1e-12 * np.abs(scores).max():
        return np.full(scores.shape, 0.5)
    if colour == "value":
        return (scores - scores.min()) / np.ptp(scores)
    _, group, counts = np.unique(scores.ravel(), return_inverse=True, return_counts=True)
    mean_ranks = np.cumsum(counts) - (counts + 1) / 2
    return mean_ranks[group].reshape(scores.shape) / (scores.size - 1)
