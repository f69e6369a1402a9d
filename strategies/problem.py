"""What stays the same through a run: the rows, and whatever is worth computing just once."""

import threading
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from strategies.arrays import (
    Floats,
    Matrix,
    products,
    squared_norms,
    table_blocks,
    with_constant,
)

# The inner products of this many rows take 200 MB.
MOST_GRAM_ROWS = 5000
# Beyond this C‖x‖², rounding error in the plain coordinates starts to show in the margins.
WELL_CONDITIONED = 1e8

Value = TypeVar("Value")


class Problem:
    """Labelled and pool rows together, without labels."""

    def __init__(self, X: Matrix, C: float, alpha: float, seed: int) -> None:
        self.X, self.C, self.alpha, self.seed = X, C, alpha, seed
        self.count, self.features = X.shape
        # A column that no row uses gets no weight, so sparse rows are narrowed to the others.
        self.used = None if isinstance(X, np.ndarray) else np.unique(X.indices)
        self.rows, _ = self.narrowed(X)
        self.squared_norms = squared_norms(self.rows)
        self.longest = float(np.sqrt(self.squared_norms.max(initial=1.0)))
        self.well_conditioned = C * self.longest**2 <= WELL_CONDITIONED
        self._memory: dict[Callable[[Problem], Any], Any] = {}
        self._lock = threading.RLock()

    def narrowed(self, X: Matrix) -> tuple[Matrix, Floats | float]:
        """Rows in the used columns and the constant, and the squared norm of what is left out."""
        if self.used is None:
            return with_constant(X), 0.0
        left_out = X.copy()
        left_out.data[np.isin(X.indices, self.used)] = 0
        return with_constant(X[:, self.used]), squared_norms(left_out)

    def widened(self, weights: Floats) -> Floats:
        if self.used is None:
            return weights
        full = np.zeros(self.features + 1)
        full[self.used], full[-1] = weights[:-1], weights[-1]
        return full

    def once(self, compute: Callable[["Problem"], Value]) -> Value:
        """`compute(self)`, kept for the rest of the run."""
        with self._lock:
            if compute not in self._memory:
                self._memory[compute] = compute(self)
            return self._memory[compute]

    @property
    def gram(self) -> Floats | None:
        """The inner products of all rows, if there are few enough to keep."""
        return self.once(_gram) if self.count <= MOST_GRAM_ROWS else None


def _gram(problem: Problem) -> Floats:
    gram = np.empty((problem.count, problem.count))
    for part in table_blocks(problem.count, problem.count):
        gram[part] = products(problem.X[part], problem.X) + 1
    return gram
