"""Maximising variance for active learning, after Yang and Loog (2018)."""

import numpy as np

from strategies.arrays import Floats, table_blocks
from strategies.builtin.sampling import sample
from strategies.fitting import Refit
from strategies.registry import strategy
from strategies.scoring import Terms
from strategies.state import Candidates, State

MOST_ROWS = 1000
# No margin of a refit is off by more, at C ≥ 1. Below that, margins shrink with C.
TOLERANCE = 1e-6


def _leanings(refit: Refit, points: Candidates) -> Floats:
    """2p⁺ − 1, with a row for each refitted model and a column for each point."""
    table = refit.margins_at(points)
    table /= 2
    return np.tanh(table, out=table)


def _sway(leanings: Floats, points: Candidates) -> Floats:
    """V₁: how much the probability at each point varies over the refits. It centres them."""
    shares = np.full(len(leanings), 1 / len(leanings))
    leanings -= shares @ leanings
    return (points.entropy / 2) ** 2 * np.einsum("ij,ij->j", leanings, leanings) / len(leanings)


def _reach(leanings: Floats, points: Candidates) -> Floats:
    """V₂: how unevenly each added point's label moves the probabilities at the points."""
    positive, negative = np.split(leanings, 2)
    moves, weights = positive - negative, points.entropy / 2
    means = moves @ weights / len(points)
    return np.square(moves, out=moves) @ weights**2 / len(points) - means**2


def _variances(candidates: Candidates) -> Floats:
    state, pool = candidates.state, candidates.state.candidates()
    rows = pool[sample(len(pool), MOST_ROWS)]
    tolerance = TOLERANCE * min(state.C, 1)
    refit = state.refit(rows, tolerance)
    if candidates.positions is not None and len(rows) == len(pool):  # one table serves both
        table = _leanings(refit, rows)
        reach = _reach(table, rows)
        return np.array([_sway(table, rows), reach])[:, candidates.positions]
    variances = np.empty((2, len(candidates)))
    for part in table_blocks(len(candidates), 8 * len(rows)):
        some = candidates[part]
        variances[0, part] = _sway(_leanings(refit, some), some)
        variances[1, part] = _reach(_leanings(state.refit(some, tolerance), rows), rows)
    return variances


def _terms(state: State, candidates: Candidates) -> Terms:
    sway, reach = np.sum([_variances(x) for x in candidates.binary], axis=0)
    return {"V₁, how other labels move it": sway, "V₂, how its label moves others": reach}


@strategy(
    family="variance reduction",
    formula="V₁ V₂ = Var_c,y[H(x) p⁺(x)] · Var_u[H(u) (p⁺₊(u) − p⁺₋(u))]",
    parts=_terms,
    needs_weights=True,
)
def mval(state: State, candidates: Candidates) -> Floats:
    """Asks where other labels sway the prediction most, and its own label sways others'."""
    sway, reach = _terms(state, candidates).values()
    return sway * reach
