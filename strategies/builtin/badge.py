"""Batch active learning by diverse gradient embeddings, after Ash and others."""

import numpy as np

from strategies.arrays import Floats, Indices
from strategies.batches import first_best
from strategies.registry import strategy
from strategies.scoring import Terms
from strategies.state import Candidates, State

# One more entry in every residual. Once no gradients differ, it spreads a batch over the rows.
TRACE = 1e-50
# Below this share of their squared lengths, the distance between two gradients is rounding error.
EQUAL = 1e-13


def _residuals(candidates: Candidates) -> Floats:
    """P − e_ŷ, by label. The loss gradient under the predicted label ŷ is this times x."""
    residuals = candidates.P.copy()
    predicted = residuals.argmax(axis=0), np.arange(len(candidates))
    residuals[predicted] = 0
    residuals[predicted] = -residuals.sum(axis=0)  # P − 1 would lose the digits of a sure label
    return residuals


def _terms(state: State, candidates: Candidates) -> Terms:
    length = np.linalg.norm(_residuals(candidates), axis=0)
    return {"‖P − e_ŷ‖": length, "‖x‖": np.sqrt(candidates.squared_norm)}


def _seeding(state: State, candidates: Candidates, count: int) -> Indices:
    """k-means++: the longest gradient, then draws by the squared distance to the nearest chosen."""
    residuals = np.vstack([_residuals(candidates), np.full(len(candidates), TRACE)])
    squares = np.square(residuals).sum(axis=0) * candidates.squared_norm
    chosen, nearest = [first_best(np.sqrt(squares))], np.full(len(candidates), np.inf)
    while len(chosen) < count:
        last = chosen[-1]
        products = residuals[:, last] @ residuals * candidates.products(candidates[[last]])[:, 0]
        lengths = squares + squares[last]
        distances = lengths - 2 * products
        nearest = np.minimum(nearest, distances * (distances > EQUAL * lengths))
        chances = nearest.copy() if nearest.any() else np.ones(len(candidates))
        chances[chosen] = 0
        chosen.append(int(state.rng.choice(len(candidates), p=chances / chances.sum())))
    return np.array(chosen)


@strategy(
    family="maximum model change",
    formula="‖P − e_ŷ‖ ‖x‖, the gradient's length under the predicted label ŷ",
    parts=_terms,
    choose=_seeding,
)
def badge(state: State, candidates: Candidates) -> Floats:
    """Asks for a batch whose predicted labels would pull the weights hard, in different ways."""
    return np.linalg.norm(_residuals(candidates), axis=0) * np.sqrt(candidates.squared_norm)
