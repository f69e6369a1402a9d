"""Adaptive active learning, after Li and Guo: uncertainty times density, in a mix that adapts."""

import numpy as np
from scipy.linalg import lapack, solve_triangular

from strategies.arrays import Floats, Matrix, lazy, products, squared_norms, table_blocks
from strategies.batches import first_best
from strategies.errors import InputError
from strategies.fitting import TIGHT, Refit
from strategies.registry import strategy
from strategies.scoring import Terms
from strategies.state import Candidates, State

NOISE = 0.01  # τ
BETAS = np.arange(1, 11) / 10
# The kernel matrix of this many rows takes 800 MB.
MOST_ROWS = 10_000


def _terms(state: State, candidates: Candidates) -> Terms:
    process = _GaussianProcess(state)
    beta = np.full(len(candidates), _best_beta(state, process))
    return {"H(x)": candidates.entropy, "density d(x)": process.density(candidates), "β": beta}


@strategy(family="adaptive", formula="H(x)^β d(x)^(1 − β)", parts=_terms)
def aal(state: State, candidates: Candidates) -> Floats:
    """Mixes uncertainty with density, in the proportion whose pick promises the least error."""
    process = _GaussianProcess(state)
    beta = _best_beta(state, process)
    return candidates.entropy**beta * process.density(candidates) ** (1 - beta)


def _best_beta(state: State, process: "_GaussianProcess") -> float:
    pool = state.candidates()
    entropy, density = pool.entropy, process.density(pool)
    picks = [first_best(entropy**beta * density ** (1 - beta)) for beta in BETAS]
    positions, nominee_of_beta = np.unique(picks, return_inverse=True)
    nominees = pool[positions]
    # The least difference between two nominees changes β, and with it every score.
    errors = (nominees.P * state.judge(_pool_error, nominees, TIGHT)).sum(axis=0)
    return float(BETAS[first_best(-errors[nominee_of_beta])])


def _pool_error(refit: Refit) -> Floats:
    """Σ (1 − max P), as the sum of the others, which keeps its digits."""
    P = refit.pool_P
    return (P.min(axis=0) if len(P) == 2 else np.sort(P, axis=0)[:-1].sum(axis=0)).sum(axis=1)


class _Kernel:
    """k(a, b) = exp(−‖a − b‖² / s), and `precision` = (K + τI)⁻¹ over all rows of a run."""

    def __init__(self, X: Matrix) -> None:
        count = X.shape[0]
        if count > MOST_ROWS:
            raise InputError(
                f"aal inverts a matrix of rows × rows, so it takes at most {MOST_ROWS:,} rows, "
                f"not {count:,}. Use a smaller pool or another strategy."
            )
        mean = X.mean(axis=0)
        # Centring spares the distances a loss of digits, but would fill sparse rows.
        self.centre = mean if isinstance(X, np.ndarray) else None
        self.rows = self._centred(X)
        self.squares = squared_norms(self.rows)
        self.scale = max(self.squares.mean() - (mean @ mean if self.centre is None else 0), 0) or 1

        matrix = np.empty((count, count), order="F")
        for part in table_blocks(count, count):
            matrix[:, part] = self.to_rows(X[part]).T
        np.fill_diagonal(matrix, 1 + NOISE)
        inverse, _ = lapack.dpotri(lapack.dpotrf(matrix, overwrite_a=True)[0], overwrite_c=True)
        for row in range(count):  # LAPACK fills one triangle
            inverse[row + 1 :, row] = inverse[row, row + 1 :]
        self.precision = inverse.T

    def to_rows(self, X: Matrix) -> Floats:
        X = self._centred(X)
        exponent = 2 * products(X, self.rows) - squared_norms(X)[:, None] - self.squares
        return np.exp(np.minimum(exponent, 0) / self.scale)

    def _centred(self, X: Matrix) -> Matrix:
        return X if self.centre is None else X - self.centre


class _GaussianProcess:
    """The Gaussian process conditioned on the pool.

    With P the precision of all rows, that of the pool alone is P − P_·L P_LL⁻¹ P_L·, so one
    inversion serves every step of a run.
    """

    def __init__(self, state: State) -> None:
        self.state, self.kernel = state, state.once(_Kernel)
        of_labeled = self.kernel.precision[state.labeled_rows]
        root = np.linalg.cholesky(of_labeled[:, state.labeled_rows])
        self.removed = solve_triangular(root, of_labeled, lower=True)

    @lazy
    def pool_density(self) -> Floats:
        precision = self.kernel.precision.diagonal() - squared_norms(self.removed.T)
        return 0.5 * np.log(np.maximum((1 + NOISE) * precision[self.state.pool_rows], 1))

    def density(self, candidates: Candidates) -> Floats:
        """d(x) = ½ ln((1 + τ) / σ²(x)). A pool point is left out of its own conditioning."""
        if candidates.positions is not None:
            return self.pool_density[candidates.positions]
        explained = np.empty(len(candidates))
        for part in table_blocks(len(candidates), self.state.X.shape[0]):
            k = self.kernel.to_rows(candidates.X[part])
            k[:, self.state.labeled_rows] = 0
            whole = np.einsum("ij,ij->i", k @ self.kernel.precision, k)
            explained[part] = whole - squared_norms(k @ self.removed.T)
        return -0.5 * np.log1p(-np.maximum(explained, 0) / (1 + NOISE))
