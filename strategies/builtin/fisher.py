"""Variance reduction by Fisher information, after Zhang and Oles."""

import numpy as np

from strategies.arrays import (
    Floats,
    Matrix,
    dense,
    lazy,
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
    along = sum(_PoolInformation(x.state).along(x) + 1 / state.C for x in candidates.binary)
    v = np.sum([x.v for x in candidates.binary], axis=0)
    return {"v = p(1 − p)": v, "xᵀI_U x": along * candidates.squared_norm}


@strategy(
    family="variance reduction",
    formula="−tr(I_x⁻¹ I_U),  I_x = v xxᵀ + I/C,  I_U = mean_U(v uuᵀ) + I/C",
    parts=_terms,
    needs_weights=True,
)
def fivr(state: State, candidates: Candidates) -> Floats:
    """Asks where one label's Fisher information best covers that of the whole pool."""
    return -np.sum([_trace(x.state, x) for x in candidates.binary], axis=0)


def _trace(state: State, candidates: Candidates) -> Floats:
    """I_x⁻¹ is 1/(v‖x‖² + 1/C) along x, and C in each of the other directions."""
    C, pool = state.C, _PoolInformation(state)
    along = pool.along(candidates)
    others = C * pool.across(candidates, along) + state.X.shape[1]
    return others + (along + 1 / C) / (candidates.v * candidates.squared_norm + 1 / C)


class _PoolInformation:
    """mean_U(v uuᵀ), whose trace is split into the parts along and across a candidate."""

    def __init__(self, state: State) -> None:
        self.pool, self.dense = state.candidates(), isinstance(state.X, np.ndarray)
        self.shares = self.pool.v / len(self.pool)
        self.trace = self.shares @ self.pool.squared_norm
        self.narrow = self.dense and state.X.shape[1] <= FEW_FEATURES

    @lazy
    def root(self) -> Matrix:
        """Rows whose outer products sum to the information."""
        rows = with_constant(self.pool.X) * np.sqrt(self.shares)[:, None]
        if self.narrow:
            return np.linalg.qr(rows, mode="r")
        return rows if self.dense else rows.tocsr()

    def along(self, candidates: Candidates) -> Floats:
        if self.narrow:
            projected = with_constant(candidates.X) @ self.root.T
            return squared_norms(projected) / candidates.squared_norm
        total = np.empty(len(candidates))
        for part in table_blocks(len(candidates), len(self.pool)):
            table = candidates[part].products(self.pool)
            total[part] = np.square(table, out=table) @ self.shares
        return total / candidates.squared_norm

    def across(self, candidates: Candidates, along: Floats) -> Floats:
        across = self.trace - along
        close = np.flatnonzero(across < CLOSE * self.trace)
        across[close] = 0
        width = self.pool.state.X.shape[1] + 1
        for part in table_blocks(self.root.shape[0] if len(close) else 0, width):
            rows = dense(self.root[part])
            for some in table_blocks(len(close), rows.size):
                x = dense(with_constant(candidates[close[some]].X))
                x /= np.sqrt(squared_norms(x))[:, None]
                left = rows - (x @ rows.T)[:, :, None] * x[:, None]
                across[close[some]] += np.einsum("ijk,ijk->i", left, left)
        return across
