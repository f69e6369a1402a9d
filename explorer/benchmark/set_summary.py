"""One set's curves, and what may be claimed from them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from explorer.benchmark import savings, statistics
from explorer.benchmark.results import Dataset
from explorer.benchmark.savings import Counts, Saving
from explorer.benchmark.statistics import Difference, Floats

# Trials split the same rows, so part of their error is shared, and no number of them averages it
# away (Nadeau and Bengio, 2003). These are that part as a share of the variance between trials, for
# equal halves: of a gap between two strategies, and of one strategy's score. docs/benchmark.md
# has the error rates that follow.
SHARED_IN_GAP, SHARED_IN_SCORE = 0.03, 0.5
FEWEST_ROWS, FEWEST_OF_A_CLASS = 60, 10


@dataclass(frozen=True, eq=False)
class Curve:
    """The mean after `counts` queries, with its 95% band (of no width for one trial)."""

    counts: Counts
    mean: Floats
    low: Floats
    high: Floats


@dataclass(frozen=True, eq=False)
class SetSummary:
    """One set, on the trials that every strategy has finished. Dicts are keyed by strategy.

    `scores` have a row for each trial and a column for each of `counts`. `baselines` names the
    random strategy that each other one is tested against, where that was run. `chance` is what
    guessing scores, and `reference` what all the pool's labels give, if that is known.
    """

    dataset: Dataset
    test_share: float
    scores: dict[str, Floats]
    counts: dict[str, Counts]
    baselines: dict[str, str]
    chance: float
    reference: float | None
    seconds_per_query: dict[str, float]

    @property
    def name(self) -> str:
        return self.dataset.name

    @property
    def trials(self) -> int:
        return len(next(iter(self.scores.values())))

    @property
    def queries(self) -> int:
        """The queries that a run really made: fewer than the budget if the pool ran out."""
        return max(int(counts[-1]) for counts in self.counts.values())

    @cached_property
    def curves(self) -> dict[str, Curve]:
        return {s: Curve(self.counts[s], *statistics.band(runs)) for s, runs in self.scores.items()}

    @cached_property
    def trial_alc(self) -> dict[str, Floats]:
        return {name: runs.mean(axis=1) for name, runs in self.scores.items()}

    @cached_property
    def alc(self) -> dict[str, float]:
        return {name: float(values.mean()) for name, values in self.trial_alc.items()}

    @cached_property
    def alc_sd(self) -> dict[str, float]:
        """Empty for a single trial."""
        return {s: float(a.std(ddof=1)) for s, a in self.trial_alc.items() if self.trials > 1}

    def difference(self, strategy: str, against: str | None = None) -> Difference:
        """By the paper's plain paired t-test, against its baseline unless another is named."""
        other = self.trial_alc[against or self.baselines[strategy]]
        return statistics.mean_difference(self.trial_alc[strategy] - other)

    @cached_property
    def best(self) -> frozenset[str]:
        """The best strategy and those tied with it. Empty if there is nothing to test."""
        if self.trials < 2 or len(self.alc) < 2:
            return frozenset()
        top = max(self.alc, key=self.alc.__getitem__)
        return frozenset(name for name in self.alc if self.difference(name, top).outcome == "tie")

    @property
    def identical(self) -> bool:
        """Whether all strategies have the same ALC in every trial."""
        spread = np.ptp(list(self.trial_alc.values()), axis=0)
        return bool(spread.max() < statistics.ROUNDING)

    @property
    def too_small(self) -> bool:
        """Whether a user's table has too few rows for its trials to say much."""
        sizes = sorted(self.dataset.classes.values())
        few = self.dataset.rows < FEWEST_ROWS or sizes[-2] < FEWEST_OF_A_CLASS
        return few and self.dataset.kind == "own"

    @cached_property
    def late_scores(self) -> dict[str, Floats]:
        """Each trial's mean over the second half of its curve."""
        return {s: runs[:, runs.shape[1] // 2 :].mean(axis=1) for s, runs in self.scores.items()}

    @cached_property
    def above_chance(self) -> frozenset[str]:
        """The strategies that learn clearly more than guessing gives."""
        tested = self.test_share * np.array([*self.dataset.classes.values()])
        # The standard deviation of a coin's balanced accuracy on the test rows.
        coin = float(np.sqrt((1 / tested).sum()) / (2 * len(tested)))
        shared, level = self._shared(SHARED_IN_SCORE), statistics.SIGNIFICANCE / len(self.scores)
        return frozenset(
            name
            for name, late in self.late_scores.items()
            if statistics.p_above_zero(late - self.chance, shared, coin) < level
        )

    @cached_property
    def gains(self) -> dict[str, Difference]:
        """Each strategy over its baseline, allowing for shared rows, with p by Holm's method."""
        shared = self._shared(SHARED_IN_GAP)
        gaps = {
            name: statistics.mean_difference(self.trial_alc[name] - self.trial_alc[base], shared)
            for name, base in self.baselines.items()
        }
        adjusted = statistics.holm({s: gap.p for s, gap in gaps.items() if gap.p is not None})
        return {name: replace(gap, p=adjusted.get(name)) for name, gap in gaps.items()}

    @cached_property
    def winners(self) -> tuple[str, ...]:
        """Those that can be said to beat random sampling, best first."""
        won = [name for name, gain in self.gains.items() if gain.outcome == "win"]
        return tuple(sorted(filter(self._credible, won), key=lambda name: -self.alc[name]))

    def queries_needed(self, strategy: str) -> int | None:
        """Queries until the mean curve stays at its baseline's final level, if it ever does."""
        level = self.curves[self.baselines.get(strategy, strategy)].mean[-1]
        return savings.queries_needed(self.counts[strategy], self.curves[strategy].mean, level)

    def saving(self, strategy: str) -> Saving | None:
        """None where there is no clear saving."""
        return self._savings.get(strategy)

    @cached_property
    def _savings(self) -> dict[str, Saving | None]:
        return {
            name: savings.clear_saving(self.counts[name], self.scores[name], self.scores[base])
            for name, base in self.baselines.items()
            if self._credible(name) and np.array_equal(self.counts[name], self.counts[base])
        }

    def _credible(self, strategy: str) -> bool:
        return strategy in self.above_chance and not self.too_small

    def _shared(self, for_halves: float) -> float:
        """A synthetic set draws fresh rows for each trial."""
        fresh = self.dataset.kind == "synthetic"
        return 0.0 if fresh else for_halves * self.test_share / (1 - self.test_share)
