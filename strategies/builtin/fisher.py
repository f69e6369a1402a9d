"""Variance reduction by Fisher information, after Zhang and Oles."""

import numpy as np

from strategies.arrays import (
    Floats,
    Matrix,
    dense,
    lazy,
    products,
    squared_norms,
    table_blocks,
    with_constant,
)
from strategies.registry import strategy
from strategies.scoring import Terms
from strategies.state import Candidates, State

# Up to this many features, a features × features matrix is cheaper than candidates × pool.
FEW_FEATURES = 256
# Below this share of the whole, a difference has lost too many digits and is formed anew.
CLOSE = 1e-4


def _terms(state: State, candidates: Candidates) -> Terms:
    along = _PoolInformation(state).along(candidates) + 1 / state.C
    return {"v = p(1 − p)": candidates.v, "xᵀI_U x": along * candidates.squared_norm}


@strategy(
    family="variance reduction",
    formula="−tr(I_x⁻¹ I_U),  I_x = v xxᵀ + I/C,  I_U = mean_U(v uuᵀ) + I/C",
    parts=_terms,
)
def fivr(state: State, candidates: Candidates) -> Floats:
    """Asks where one label's Fisher information best covers that of the whole pool.

    I_x⁻¹ is 1/(v‖x‖² + 1/C) along x, and C in each of the other directions.
    """
    C, pool = state.C, _PoolInformation(state)
    along = pool.along(candidates)
    others = C * pool.across(candidates, along) + state.problem.features
    return -others - (along + 1 / C) / (candidates.v * candidates.squared_norm + 1 / C)


class _PoolInformation:
    """mean_U(v uuᵀ), whose trace is split into the parts along and across a candidate."""

    def __init__(self, state: State) -> None:
        self.state, self.problem, pool = state, state.problem, state.candidates()
        self.shares = pool.v / len(pool)
        self.trace = self.shares @ pool.squared_norm
        self.narrow = self.problem.used is None and self.problem.features <= FEW_FEATURES

    @lazy
    def root(self) -> Matrix:
        """Rows whose outer products sum to the information."""
        rows = with_constant(self.state.X_pool) * np.sqrt(self.shares)[:, None]
        if self.narrow:
            return np.linalg.qr(rows, mode="r")
        return rows if self.problem.used is None else rows.tocsr()

    def along(self, candidates: Candidates) -> Floats:
        if self.narrow:
            projected = with_constant(candidates.X) @ self.root.T
            return squared_norms(projected) / candidates.squared_norm
        problem, pool_rows = self.problem, self.state.pool_rows
        by_row = np.bincount(pool_rows, self.shares, problem.count)
        gram = None if candidates.positions is None else problem.gram
        total = np.empty(len(candidates))
        for part in table_blocks(len(candidates), problem.count):
            if gram is None:
                table = products(candidates.X[part], problem.X) + 1
            else:
                table = gram[pool_rows[candidates.positions][part]]
            total[part] = np.square(table, out=table) @ by_row
        return total / candidates.squared_norm

    def across(self, candidates: Candidates, along: Floats) -> Floats:
        across = self.trace - along
        close = np.flatnonzero(across < CLOSE * self.trace)
        across[close] = 0
        width = self.problem.features + 1
        for part in table_blocks(self.root.shape[0] if len(close) else 0, width):
            rows = dense(self.root[part])
            for some in table_blocks(len(close), rows.size):
                x = dense(with_constant(candidates[close[some]].X))
                x /= np.sqrt(squared_norms(x))[:, None]
                left = rows - (x @ rows.T)[:, :, None] * x[:, None]
                across[close[some]] += np.einsum("ijk,ijk->i", left, left)
        return across
