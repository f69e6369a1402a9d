"""Margin sampling, after Scheffer, Decomain and Wrobel."""

import numpy as np

from strategies.arrays import Floats
from strategies.registry import strategy
from strategies.scoring import Terms
from strategies.state import Candidates, State


def two_likeliest(candidates: Candidates) -> tuple[Floats, Floats]:
    """The largest P(y|x) of each candidate, and the next."""
    P = candidates.P
    second, first = (P.min(axis=0), P.max(axis=0)) if len(P) == 2 else np.sort(P, axis=0)[-2:]
    return first, second


def _terms(state: State, candidates: Candidates) -> Terms:
    first, second = two_likeliest(candidates)
    return {"P₁, the largest": first, "P₂, the next": second}


@strategy(family="uncertainty", formula="−(P₁ − P₂), of the two likeliest labels", parts=_terms)
def margin(state: State, candidates: Candidates) -> Floats:
    """Asks where the two likeliest labels are closest."""
    first, second = two_likeliest(candidates)
    return second - first
