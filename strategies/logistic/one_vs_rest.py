"""Refits with more than two classes.

Label k adds a point as + to model k and as − to the others. So all K labels need only the 2K
two-class refits, and each quantity is put together from theirs.
"""

from collections.abc import Sequence

import numpy as np
from scipy.special import log_expit

from strategies.arrays import Floats, lazy, table_blocks
from strategies.errors import for_two_classes
from strategies.fitting import Refit, entropy_of, normalised
from strategies.kernels.one_vs_rest import sum_entropy_by_label
from strategies.logistic.refit import BinaryRefit
from strategies.state import Candidates

# Below this mean, the kernel's entropies have lost digits.
LEAST_ENTROPY = 1e-4


class OneVsRestRefit(Refit):
    """Each of `parts` has every point as +, and then every point as −."""

    entropy_slope = 4.0

    def __init__(self, parts: Sequence[BinaryRefit], labels: Floats | None) -> None:
        self.parts, self.space, self.C = parts, parts[0].space, parts[0].C
        self.count, self.classes = len(parts[0]) // 2, len(parts)
        each = np.arange(self.count)
        if labels is None:
            self.labels = np.arange(float(self.classes)).repeat(self.count)
            each = np.tile(each, self.classes)
        else:
            self.labels = labels
        self._wanted = self.labels.astype(np.intp), each

    def _summed(self, values: Sequence[Floats]) -> Floats:
        plus, minus = np.hsplit(np.array(values), 2)
        # Sums before and after class k, since a total less its own term could lose digits.
        plus[1:] += minus[:-1].cumsum(axis=0)
        plus[:-1] += minus[:0:-1].cumsum(axis=0)[::-1]
        return plus[self._wanted]

    @lazy
    def error(self) -> Floats:
        return np.sqrt(self._summed([part.error**2 for part in self.parts]))

    @lazy
    def squared_norm(self) -> Floats:
        return self._summed([part.squared_norm for part in self.parts])

    @lazy
    def labeled_loss(self) -> Floats:
        return self._summed([part.labeled_loss for part in self.parts])

    @lazy
    def pool_variance(self) -> Floats:
        return self._summed([part.pool_variance for part in self.parts])

    @lazy
    def variance_bound(self) -> Floats:
        return self._summed([part.variance_bound for part in self.parts])

    @property
    def own_margin(self) -> Floats:
        raise for_two_classes("refit.own_margin", self.classes, "refit.labeled_loss")

    @property
    def pool_margins(self) -> Floats:
        raise for_two_classes("refit.pool_margins", self.classes, "refit.pool_P")

    def margins_at(self, candidates: Candidates) -> Floats:
        raise for_two_classes("refit.margins_at", self.classes, "candidates.binary")

    @lazy
    def pool_log_P(self) -> Floats:
        return self._log_P(*self._wanted)

    def _log_P(self, labels: np.ndarray, points: np.ndarray) -> Floats:
        margins = [
            part.margins_of(points + self.count * (labels != k))
            for k, part in enumerate(self.parts)
        ]
        return normalised(log_expit(margins))

    @lazy
    def pool_entropy(self) -> Floats:
        space, first = self.space, self.parts[0]
        pool, totals = space.summed_pool, []
        fitted = np.array([part.fitted for part in self.parts])
        fitted = fitted.reshape(2 * self.classes, self.count, -1)
        for part in table_blocks(self.count, space.problem.count if space.span.open else 1):
            part = slice(*part.indices(self.count))
            weights, table, table_rows, columns, factors = first.in_kernel_form(
                fitted[:, part], part
            )
            fits = np.arange(weights.shape[1])
            totals.append(np.empty((self.classes, len(fits))))
            sum_entropy_by_label(
                pool, weights, fits, table, table_rows, columns, factors, totals[-1]
            )
        total = np.hstack(totals)[self._wanted]
        doubtful = np.flatnonzero(~(total >= LEAST_ENTROPY * len(pool)))
        for part in table_blocks(len(doubtful), self.classes * space.problem.count):
            which = doubtful[part]
            log_P = self._log_P(self._wanted[0][which], self._wanted[1][which])
            total[which] = entropy_of(log_P).sum(axis=1)
        return total
