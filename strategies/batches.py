"""From scores to the rows that are asked for together."""

import math

import numpy as np

from strategies.arrays import Floats, Indices, Matrix, products, squared_norms
from strategies.errors import InputError, StrategyError

# Scores this close, relative to their size, differ by rounding alone and count as a tie.
TIE = 5e-13
USUAL_SPREAD = 5
# The distances among this many rows take 200 MB.
LONGEST_SHORTLIST = 5000


def first_best(scores: Floats) -> int:
    best = scores.item(scores.argmax())  # several times quicker than `max` on a small pool
    if math.isnan(best):
        raise StrategyError("A score is NaN, so no candidate is the best.")
    return int((scores >= best - TIE * abs(best)).argmax())


def best_of(scores: Floats, count: int) -> Indices:
    """The `count` best, the best first. A tie goes to the first."""
    best = first_best(scores)
    if count == 1:
        return np.array([best])
    order = np.argsort(-scores, kind="stable")[:count]
    return np.concatenate([[best], order[order != best][: count - 1]])


def check_shortlist(size: int, batch: int) -> None:
    if size > LONGEST_SHORTLIST:
        raise InputError(
            f"A batch is spread over at most {LONGEST_SHORTLIST:,} candidates, and one of "
            f"{batch:,} would need {size:,}. Ask for fewer, or set [spread=1] on the strategy."
        )


def copy_numbers(X: Matrix) -> Indices:
    """A number for each row, which equal rows share."""
    if isinstance(X, np.ndarray):
        keys = (hash((row + 0.0).tobytes()) for row in X)  # adding 0 makes −0 and 0 alike
    else:
        X = X.copy()
        X.eliminate_zeros()
        ends = zip(X.indptr[:-1].tolist(), X.indptr[1:].tolist(), strict=True)
        keys = (hash((X.indices[a:b].tobytes(), X.data[a:b].tobytes())) for a, b in ends)
    return np.fromiter(keys, np.intp, X.shape[0])


def spread_over(X: Matrix, count: int) -> Indices:
    """Row 0, and then again and again the row that most reduces Σ_rows min_chosen ‖row − x‖²."""
    if isinstance(X, np.ndarray):
        X = X - X[0]  # which spares the distances a loss of digits
    squares, distances = squared_norms(X), products(X, X)
    distances *= -2
    distances += squares
    distances += squares[:, None]
    chosen, nearest = [0], distances[0].copy()
    gains = np.array([np.maximum(nearest - row, 0).sum() for row in distances])
    # Two rows that are nearest to each other gain alike, and then the better score should win.
    tie = 1e-12 * nearest.sum()
    while len(chosen) < count:
        gains[chosen[-1]] = -np.inf
        chosen.append(int((gains >= gains.max() - tie).argmax()))
        new = distances[chosen[-1]]
        for row in np.flatnonzero(new < nearest):
            gains -= np.clip(nearest[row] - distances[row], 0, nearest[row] - new[row])
        nearest = np.minimum(nearest, new)
    return np.array(chosen)
