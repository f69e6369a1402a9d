"""Strategies that need the current model alone."""

import numpy as np

from strategies.arrays import Floats
from strategies.registry import strategy
from strategies.scoring import Terms
from strategies.state import Candidates, State


@strategy(family="baseline", formula="a uniform random number", flat=True)
def random(state: State, candidates: Candidates) -> Floats:
    """Asks anywhere in the pool, with equal chance."""
    return state.rng.random(len(candidates))


@strategy(family="uncertainty", formula="H(x) = −Σ_y P(y|x) log P(y|x)")
def entropy(state: State, candidates: Candidates) -> Floats:
    """Asks where the model is least sure: nearest to its boundary."""
    return candidates.entropy


def _mmc_terms(state: State, candidates: Candidates) -> Terms:
    v = np.sum([x.v for x in candidates.binary], axis=0)
    return {"v = p(1 − p)": v, "‖x‖": np.sqrt(candidates.squared_norm)}


@strategy(
    family="maximum model change",
    formula="2 v ‖x‖,  v = p(1 − p)",
    parts=_mmc_terms,
    needs_weights=True,
)
def mmc(state: State, candidates: Candidates) -> Floats:
    """Asks where the answer is expected to pull hardest on the weights.

    After Cai, Zhang and others: the expected length of the loss gradient.
    """
    return 2 * sum(x.v for x in candidates.binary) * np.sqrt(candidates.squared_norm)
