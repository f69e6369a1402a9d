"""The one algorithm behind every refitting strategy: the score is −rule(P, V)."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from strategies.arrays import Floats, Indices, blocks, lazy
from strategies.blame import blamed_on, one_number_each
from strategies.errors import for_two_classes
from strategies.fitting import FINE, ROUGH, TIGHT, Refit
from strategies.kernels.contest import ROUNDING, Goal
from strategies.kernels.lanes import WIDTH
from strategies.logistic.model import BinaryFit
from strategies.logistic.query import goal_of, leading_costs
from strategies.parallel import map_in_threads, thread_count
from strategies.parameters import bound
from strategies.spelling import Limits, Plain
from strategies.state import Candidates, State

# A FINE fit moves a criterion by at most 3e-8 of its size, so it is exact to 1e-5 of the scores'
# spread as long as they spread over this share of their size.
LEAST_SPREAD = 3e-3
FITS_AT_ONCE = 4096
# With many classes, a label less likely than this is at first given no refit of its own.
RARE = 1e-3
# In fits × rows × coordinates: less work than this is not worth handing to a thread, or pruning.
LITTLE_WORK = 400_000


@dataclass(frozen=True)
class Criterion:
    """V(x, y), which judges a refitted model: smaller is better.

    `lower_bound`, given a refit at the tolerance `rough` or finer, lies between 0 and the exact V.
    """

    name: str
    function: Callable[[Refit], Floats]
    summary: str
    formula: str = ""
    own: bool = False
    needs_weights: bool = False
    limits: Mapping[str, Limits] = field(default_factory=dict)
    lower_bound: Callable[[Refit], Floats] | None = None
    rough: float = ROUGH

    def __call__(self, refit: Refit) -> Floats:
        if not self.own:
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
    own: bool = False
    limits: Mapping[str, Limits] = field(default_factory=dict)
    settled_by: str | None = None
    uses_P: bool = True

    def __call__(self, P: Floats, V: Floats) -> Floats:
        if not self.own:
            return self.function(P, V)
        with blamed_on(f"Rule {self.name!r}", self.function):
            if len(V) > 2 and self._overlooks_classes(P, V):
                raise for_two_classes("only the first two rows of P and V", len(V), "all rows")
            return one_number_each(self.function(P, V), V.shape[1])

    def _overlooks_classes(self, P: Floats, V: Floats) -> bool:
        unknown = np.where(np.arange(len(V)) < 2, 1.0, np.nan)[:, None]
        with np.errstate(all="ignore"):
            blind, whole = [self.function(P * mask, V * mask) for mask in (unknown, 1.0)]
        shifted = self.function(np.roll(P, 1, axis=0), np.roll(V, 1, axis=0))
        return np.array_equal(blind, whole) and not np.allclose(shifted, whole)


@dataclass(frozen=True)
class Refitting:
    criterion: Criterion
    rule: Rule

    def with_values(self, values: Mapping[str, Plain]) -> "Refitting":
        judge, rule = self.criterion, self.rule
        return Refitting(
            replace(
                judge,
                function=bound(judge.function, values),
                lower_bound=bound(judge.lower_bound, values),
            ),
            replace(rule, function=bound(rule.function, values)),
        )

    def __call__(self, state: State, candidates: Candidates) -> Floats:
        costs = self._all_costs(state, candidates, FINE)
        if state.fit.compiled and np.ptp(costs) < LEAST_SPREAD * np.abs(costs).max():
            costs = self._all_costs(state, candidates, TIGHT)
        return -costs

    def terms(self, state: State, candidates: Candidates) -> dict[str, Floats]:
        V = self._values(self.criterion, state, candidates, np.arange(len(candidates)), TIGHT)
        weighted = {"P · V": candidates.P * V} if self.rule.uses_P else {}
        combined = {self.rule.formula or self.rule.name: self.rule(candidates.P, V)}
        return {"V(x, y)": V} | weighted | combined

    def leading(self, state: State, candidates: Candidates, wanted: int) -> Floats:
        """The scores, with −∞ for candidates that are sure not to be among the `wanted` best.

        If that leaves only one, its score may be rough.
        """
        fit, rows, goal = state.fit, candidates.points.rows, self.goal
        if (
            goal
            and rows is not None
            and isinstance(fit, BinaryFit)
            and fit.space.span.well_conditioned
        ):
            return -leading_costs(fit, goal, rows, wanted)
        return self._pruned(state, candidates, wanted)

    @lazy
    def goal(self) -> Goal | None:
        """This strategy as the kernel `contest` takes it, if it can."""
        if self.criterion.own or self.rule.own or self.criterion.name == "variance":
            return None
        return goal_of(self.criterion, self.rule)

    def _pruned(self, state: State, candidates: Candidates, wanted: int) -> Floats:
        """`leading`, for any criterion that has a lower bound and any number of classes.

        Proof that none is dropped wrongly: every entry of `V` below is 0 or a lower bound on the
        exact V. The rule never falls when V rises, so `bounds` are at most the exact costs.
        A candidate is dropped only if its bound exceeds `wanted` exact costs.
        """
        lower_bound, count, P = self.criterion.lower_bound, len(candidates), candidates.P
        little = state.fit.work(count * (len(P) - 1)) < LITTLE_WORK or 2 * wanted > count
        if lower_bound is None or self.rule.settled_by is None or little or not state.fit.compiled:
            return self(state, candidates)

        V, costs = np.zeros(P.shape), np.full(count, np.inf)
        alive = np.arange(count)

        def settle(number: int) -> Indices:
            """Cost the most promising exactly, and return the others that may yet win."""
            bounds = self.rule(P[:, alive], V[:, alive])
            order = np.argsort(bounds)
            beaten = np.partition(costs, wanted - 1)[wanted - 1] * (1 + ROUNDING)
            order = order[bounds[order] <= beaten]
            chosen, rest = alive[order[:number]], order[number:]
            if len(chosen):
                costs[chosen] = self._costs(state, candidates, chosen, TIGHT)
            beaten = np.partition(costs, wanted - 1)[wanted - 1] * (1 + ROUNDING)
            return alive[rest[bounds[rest] <= beaten]]

        batch, rough = max(WIDTH // len(P), 4, wanted), self.criterion.rough
        passes: list[tuple[Indices | None, Floats | float]]
        if len(P) == 2:
            first = ((P[1] > P[0]) == (self.rule.settled_by == "likely")).astype(np.intp)
            passes = [(first, rough), (1 - first, rough), (first, FINE)]
        else:
            # The labels share most refits, whose errors add up. The rare labels have the far ones.
            counted = (RARE if self.rule.uses_P else 0) <= P
            passes = [(None, np.where(counted, rough / len(P), np.inf)), (None, rough / 1000)]
        for rows, tolerance in passes:
            if len(alive) > batch:
                labels = None if rows is None else state.labels[rows[alive]]
                values = self._values(lower_bound, state, candidates, alive, tolerance, labels)
                V[slice(None) if rows is None else rows[alive], alive] = values
                alive = settle(batch)
        while len(alive):
            alive = settle(batch)
            batch *= 2
        return -costs

    def _all_costs(self, state: State, candidates: Candidates, tolerance: float) -> Floats:
        def work(block: Candidates) -> Floats:
            return self._costs(state, block, np.arange(len(block)), tolerance)

        if candidates.positions is not None or not self._threaded(state) or self.rule.own:
            return work(candidates)
        # A grid is shared out before it is even placed, which leaves little to the one thread.
        parts = [candidates[part] for part in blocks(len(candidates), FITS_AT_ONCE // 2)]
        return np.concatenate(map_in_threads(work, parts))

    def _costs(
        self, state: State, candidates: Candidates, which: Indices, tolerance: float
    ) -> Floats:
        V = self._values(self.criterion, state, candidates, which, tolerance)
        return self.rule(candidates.P[:, which], V)

    def _values(
        self,
        judge: Callable[[Refit], Floats],
        state: State,
        candidates: Candidates,
        which: Indices,
        tolerance: Any,
        labels: Floats | None = None,
    ) -> Floats:
        """A row for each label, or one row for the `labels` given.

        With more than two classes, `tolerance` may be a table like `candidates.P`.
        """
        count, rows = len(which), len(state.labels) if labels is None else 1

        def work(part: slice) -> Floats:
            given = None if labels is None else labels[part]
            own = tolerance[:, which[part]] if np.ndim(tolerance) else tolerance
            refit = state.fit.refit(candidates.points[which[part]], given, own)
            return judge(refit).reshape(rows, -1)

        if not self._threaded(state):
            return np.hstack([work(part) for part in state.refit_blocks(count, rows)])
        shares = thread_count() if state.fit.work(count * rows) > 2 * LITTLE_WORK else 1
        size = min(max(FITS_AT_ONCE // rows, 4 * WIDTH), -(-count // shares))
        if size >= count:
            return work(slice(None))
        return np.hstack(map_in_threads(work, blocks(count, size)))

    def _threaded(self, state: State) -> bool:
        """A user's criterion may ask for the pool's margins, and may not be safe in threads."""
        return state.fit.compiled and not self.criterion.own
