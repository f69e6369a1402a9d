"""The one algorithm behind every refitting strategy: the score is −rule(P, V)."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from strategies.arrays import TABLE_SIZE, Floats, Indices, blocks
from strategies.kernels.lanes import WIDTH
from strategies.parallel import map_in_threads, thread_count
from strategies.refit import LABELS, Refit
from strategies.scoring import Terms, blamed_on, first_best, one_number_each
from strategies.solver import FINE, ROUGH, TIGHT
from strategies.state import Candidates, State

# A FINE fit moves a criterion by at most 3e-8 of its size, so it is exact to 1e-5 of the scores'
# spread as long as they spread over this share of their size.
LEAST_SPREAD = 3e-3
# The relative error that rounding may leave in a floor or a cost.
ROUNDING = 1e-11
FITS_AT_ONCE = 4096
# In fits × rows × coordinates: less work than this is not worth handing to a thread, or pruning.
LITTLE_WORK = 400_000


@dataclass(frozen=True)
class Criterion:
    """V(x, y), which judges a refitted model: smaller is better.

    `floor`, given a refit at the tolerance `rough` or finer, lies between 0 and the exact V.
    """

    name: str
    function: Callable[[Refit], Floats]
    summary: str
    formula: str = ""
    fingerprint: str = ""
    floor: Callable[[Refit], Floats] | None = None
    rough: float = ROUGH

    def __call__(self, refit: Refit) -> Floats:
        if not self.fingerprint:
            return self.function(refit)
        with blamed_on(f"Criterion {self.name!r}", self.function):
            return one_number_each(self.function(refit), len(refit))


@dataclass(frozen=True)
class Rule:
    """Removes the unknown label from V. P and V have a row for each label.

    A rule that never falls when V rises may name the label, "likely" or "unlikely", that most
    often settles it. That allows pruning.
    """

    name: str
    function: Callable[[Floats, Floats], Floats]
    summary: str
    formula: str = ""
    fingerprint: str = ""
    settled_by: str | None = None
    uses_P: bool = True

    def __call__(self, P: Floats, V: Floats) -> Floats:
        if not self.fingerprint:
            return self.function(P, V)
        with blamed_on(f"Rule {self.name!r}", self.function):
            return one_number_each(self.function(P, V), V.shape[1])


@dataclass(frozen=True)
class Refitting:
    criterion: Criterion
    rule: Rule

    def __call__(self, state: State, candidates: Candidates) -> Floats:
        costs = self._all_costs(state, candidates, FINE)
        if np.ptp(costs) < LEAST_SPREAD * np.abs(costs).max():
            costs = self._all_costs(state, candidates, TIGHT)
        return -costs

    def terms(self, state: State, candidates: Candidates) -> Terms:
        V = self._table(state, candidates, np.arange(len(candidates)), TIGHT)
        weighted = {"P · V": candidates.P * V} if self.rule.uses_P else {}
        combined = {self.rule.formula or self.rule.name: self.rule(candidates.P, V)}
        return {"V(x, y)": V} | weighted | combined

    def find_best(self, state: State, candidates: Candidates) -> int:
        """The best candidate, without finishing the fits of those that are sure to lose.

        Proof that none is dropped wrongly: every entry of `V` below is 0 or the criterion's floor,
        so it is at most the exact V. The rule never falls when V rises, so `bounds` are at most
        the exact costs. A candidate is dropped only if its bound exceeds another's exact cost.
        """
        floor, count, P = self.criterion.floor, len(candidates), candidates.P
        if floor is None or self.rule.settled_by is None or _work(state, count) < LITTLE_WORK:
            return first_best(self(state, candidates))

        V, costs = np.zeros((2, count)), np.full(count, np.inf)
        alive = np.arange(count)
        first = ((P[1] > P[0]) == (self.rule.settled_by == "likely")).astype(np.intp)

        def settle(number: int) -> Indices:
            """Cost the most promising exactly, and return the others that may yet win."""
            bounds = self.rule(P[:, alive], V[:, alive])
            order = np.argsort(bounds)
            chosen, rest = alive[order[:number]], order[number:]
            costs[chosen] = self._costs(state, candidates, chosen, TIGHT)
            return alive[rest[bounds[rest] <= costs.min() * (1 + ROUNDING)]]

        batch, rough = WIDTH // 2, self.criterion.rough
        for labels, tolerance in ((first, rough), (1 - first, rough), (first, FINE)):
            if len(alive) > batch:
                V[labels[alive], alive] = self._values(
                    floor, state, candidates, alive, LABELS[labels[alive]], tolerance
                )
                alive = settle(batch)
        while len(alive):
            alive = settle(batch)
            batch *= 2
        return first_best(-costs)

    def _all_costs(self, state: State, candidates: Candidates, tolerance: float) -> Floats:
        def work(block: Candidates) -> Floats:
            return self._costs(state, block, np.arange(len(block)), tolerance)

        if candidates.positions is not None or self.criterion.fingerprint or self.rule.fingerprint:
            return work(candidates)
        # A grid is shared out before it is even placed, which leaves little to the one thread.
        parts = [candidates[part] for part in blocks(len(candidates), FITS_AT_ONCE // 2)]
        return np.concatenate(map_in_threads(work, parts))

    def _costs(
        self, state: State, candidates: Candidates, which: Indices, tolerance: float
    ) -> Floats:
        return self.rule(candidates.P[:, which], self._table(state, candidates, which, tolerance))

    def _table(
        self, state: State, candidates: Candidates, which: Indices, tolerance: float
    ) -> Floats:
        twice, labels = np.concatenate([which, which]), LABELS.repeat(len(which))
        values = self._values(self.criterion, state, candidates, twice, labels, tolerance)
        return values.reshape(2, -1)

    def _values(
        self,
        judge: Callable[[Refit], Floats],
        state: State,
        candidates: Candidates,
        which: Indices,
        labels: Floats,
        tolerance: float,
    ) -> Floats:
        placed, count = candidates.placed, len(which)

        def work(part: slice) -> Floats:
            return judge(Refit(state, placed[which[part]], labels[part], tolerance))

        if self.criterion.fingerprint:
            # A user's criterion may ask for the pool's margins, and may not be safe in threads.
            size = min(FITS_AT_ONCE, TABLE_SIZE // state.problem.count)
            return np.concatenate([work(part) for part in blocks(count, size)])
        shares = thread_count() if _work(state, count) > 2 * LITTLE_WORK else 1
        size = min(FITS_AT_ONCE, -(-count // shares))
        return np.concatenate(map_in_threads(work, blocks(count, size)))


def _work(state: State, fits: int) -> int:
    return fits * (20 * len(state.labeled_rows) + len(state.pool_rows)) * state.span.size
