"""Score maps: what a strategy would ask next."""

import time
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

import strategies
from explorer.maps.boundaries import boundaries
from explorer.maps.grid import Floats, Grid
from explorer.trial import Trial, learner_after

COARSEST = 8
PIECE_SECONDS = 0.5
# The user, among the strategies. None of them can take this name, because of the comma.
YOU = "you, by hand"


@dataclass(frozen=True, eq=False)
class ScoreMap:
    """One strategy's scores in one state of one run.

    `values` is None where only the pool can be scored, and `remark` then says why. `pool` holds
    the unlabelled positions, `pool_scores` their scores, and `next_picks` the next round's queries.
    A map that is not yet `whole` is coarser than was asked, or still lacks its scores.
    """

    strategy: str
    grid: Grid
    values: Floats | None
    pool: NDArray[np.int64]
    pool_scores: Floats
    queried: tuple[int, ...]
    next_picks: tuple[int, ...]
    boundary: list[Floats]
    remark: str
    whole: bool = True
    seconds_left: float | None = 0.0

    def shades(self, colour: str) -> Floats | None:
        """The map on a scale from 0 (least preferred) to 1, by `rank` or by `value`."""
        return None if self.values is None else _shades(self.values, colour)

    def pool_shades(self, colour: str) -> Floats:
        return _shades(self.pool_scores, colour)


def score_map(trial: Trial, strategy: str, queried: Sequence[int], grid: Grid) -> ScoreMap:
    """The map once the pool positions `queried` have been labelled. It uses every core."""
    return deque(score_maps(trial, strategy, queried, grid, coarse_first=False), maxlen=1)[0]


def score_maps(
    trial: Trial, strategy: str, queried: Sequence[int], grid: Grid, *, coarse_first: bool = True
) -> Iterator[ScoreMap]:
    """The best map so far, about twice a second if its model refits slowly. The last is whole."""
    learner = learner_after(trial, strategy, queried)
    chosen, pool = learner.strategy, learner.state.candidates()
    made, grids = _bare_map(trial, learner, queried, grid), []
    if not len(pool):
        yield replace(made, remark="The pool is empty.")
        return
    if trial.to_features is None:
        made = replace(made, remark="On a projection, only the pool has scores.")
    elif chosen.pool_only:
        made = replace(made, remark="This strategy scores the pool alone.")
    elif chosen.flat:
        flat = np.zeros((grid.resolution,) * 2)
        made = replace(made, values=flat, remark="Every point is equally likely.")
    else:
        sides = COARSEST * 2 ** np.arange(8 if coarse_first and chosen.is_slow else 0)
        grids = [replace(grid, resolution=int(n)) for n in sides if 2 * n <= grid.resolution]
        grids.append(grid)

    jobs: list[Grid | None] = [*grids[:1], None, *grids[1:]]
    scored, total = 0, len(pool) + sum(one.resolution**2 for one in grids)
    seconds = 0.0
    if chosen.is_slow:
        yield replace(made, whole=False, seconds_left=None)
    for job in jobs:
        candidates = pool
        if job is not None and trial.to_features is not None:
            candidates = learner.state.candidates(trial.to_features(job.centres()))
        pieces: list[Floats] = []
        while (first := sum(map(len, pieces))) < len(candidates):
            size = len(candidates)
            if chosen.is_slow:
                size = max(COARSEST, int(PIECE_SECONDS * scored / (seconds or 1)))
            began = time.perf_counter()
            pieces.append(chosen.fresh().scores(learner.state, candidates[first : first + size]))
            scored, seconds = scored + len(pieces[-1]), seconds + time.perf_counter() - began
            if chosen.is_slow:
                yield replace(made, whole=False, seconds_left=(total - scored) * seconds / scored)
        scores = np.concatenate(pieces)
        if job is not None:
            made = replace(made, grid=job, values=job.shaped(scores))
        else:
            picks = _next_round(trial, learner, len(queried), scores)
            made = replace(made, pool_scores=scores, next_picks=picks)
    yield made


def _next_round(
    trial: Trial, learner: strategies.Learner, done: int, scores: Floats
) -> tuple[int, ...]:
    chosen, left = learner.strategy, trial.budget - done
    if chosen.is_slow:  # it has paid for the pool's scores once already
        chosen = replace(chosen, function=lambda _, candidates: scores[candidates.positions])
    size = min(chosen.batch, left) if left > 0 else chosen.batch
    positions = chosen.fresh().pick(learner.state, size, trial.settings.candidates)
    return tuple(learner.state.pool_rows[positions].tolist())


def model_map(
    trial: Trial, queried: Sequence[int], grid: Grid, strategy: str = "random"
) -> ScoreMap:
    """The boundary of a strategy's model, and the pool, with no scores."""
    baseline = strategies.baseline_of(strategy)
    made = _bare_map(trial, learner_after(trial, baseline, queried), queried, grid)
    return replace(made, strategy=strategy)


def _bare_map(
    trial: Trial, learner: strategies.Learner, queried: Sequence[int], grid: Grid
) -> ScoreMap:
    state = learner.state
    return ScoreMap(
        strategy=learner.strategy.name,
        grid=grid,
        values=None,
        pool=state.pool_rows,
        pool_scores=np.zeros(len(state.pool_rows)),
        queried=tuple(int(position) for position in queried),
        next_picks=(),
        boundary=boundaries(trial, state, grid),
        remark="",
    )


def _shades(scores: Floats, colour: str) -> Floats:
    if scores.size == 0 or np.ptp(scores) <= 1e-12 * np.abs(scores).max():
        return np.full(scores.shape, 0.5)
    if colour == "value":
        return (scores - scores.min()) / np.ptp(scores)
    _, group, counts = np.unique(scores.ravel(), return_inverse=True, return_counts=True)
    mean_ranks = np.cumsum(counts) - (counts + 1) / 2
    return mean_ranks[group].reshape(scores.shape) / (scores.size - 1)
