"""Strategies that need no refit."""

import numpy as np

from strategies.arrays import Floats, products, squared_norms, table_blocks, with_constant
from strategies.registry import strategy
from strategies.state import Candidates, State

# Up to this many features, a features × features matrix is cheaper than candidates × pool.
FEW_FEATURES = 256


@strategy(family="baseline", formula="a uniform random number", flat=True)
def random(state: State, candidates: Candidates) -> Floats:
    """Asks anywhere in the pool, with equal chance."""
    return state.rng.random(len(candidates))


@strategy(family="uncertainty", formula="H(x) = −Σ_y P(y|x) log P(y|x)")
def entropy(state: State, candidates: Candidates) -> Floats:
    """Asks where the model is least sure: nearest to its boundary."""
    return candidates.entropy


@strategy(
    family="maximum model change",
    formula="2 v ‖x‖,  v = p(1 − p)",
    parts=lambda state, x: {"v = p(1 − p)": x.v, "‖x‖": np.sqrt(x.squared_norm)},
)
def mmc(state: State, candidates: Candidates) -> Floats:
    """Asks where the answer is expected to pull hardest on the weights.

    After Cai, Zhang and others: the expected length of the loss gradient.
    """
    return 2 * candidates.v * np.sqrt(candidates.squared_norm)


@strategy(
    family="variance reduction",
    formula="−tr(I_x⁻¹ I_U),  I_x = v xxᵀ + I/C,  I_U = mean_U(v uuᵀ) + I/C",
    parts=lambda state, x: {"v = p(1 − p)": x.v, "xᵀI_U x": _pool_information(state, x)},
)
def fivr(state: State, candidates: Candidates) -> Floats:
    """Asks where one label's Fisher information best covers that of the whole pool.

    After Zhang and Oles. By Sherman and Morrison, I_x⁻¹ = C (I − C v xxᵀ / (1 + C v ‖x‖²)).
    """
    C, v, pool = state.C, candidates.v, state.candidates()
    trace = np.mean(pool.v * pool.squared_norm) + (state.problem.features + 1) / C
    covered = C * v * _pool_information(state, candidates) / (1 + C * v * candidates.squared_norm)
    return -C * (trace - covered)


def _pool_information(state: State, candidates: Candidates) -> Floats:
    """xᵀ I_U x."""
    problem, shares = state.problem, state.candidates().v / len(state.pool_rows)
    if problem.used is None and problem.features <= FEW_FEATURES:
        root = np.linalg.qr(problem.rows[state.pool_rows] * np.sqrt(shares)[:, None], mode="r")
        return (
            squared_norms(with_constant(candidates.X) @ root.T) + candidates.squared_norm / state.C
        )

    by_row = np.bincount(state.pool_rows, shares, problem.count)
    gram = None if candidates.positions is None else problem.gram
    information = candidates.squared_norm / state.C
    for part in table_blocks(len(candidates), problem.count):
        if gram is None:
            table = products(candidates.X[part], problem.X) + 1
        else:
            table = gram[state.pool_rows[candidates.positions][part]]
        information[part] += np.square(table, out=table) @ by_row
    return information
