"""The tests behind a summary. Where a test has no answer, the result is None, never NaN."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

SIGNIFICANCE = 0.05
# Equal accuracies summed in another order differ in the last bits. That is a tie.
ROUNDING = 1e-12


@dataclass(frozen=True)
class Difference:
    """A paired difference in ALC, with the half-width of its 95% interval and its t-test.

    A single trial has neither.
    """

    mean: float
    margin: float | None
    p: float | None

    @property
    def outcome(self) -> Literal["win", "tie", "loss"] | None:
        if self.p is None:
            return None
        return "tie" if self.p >= SIGNIFICANCE else "win" if self.mean > 0 else "loss"


@dataclass(frozen=True)
class Ranking:
    """Average ranks, best first, with Friedman's test and Nemenyi's critical difference.

    `groups` are the longest runs of two or more strategies that cannot be told apart: the bars of
    a critical-difference diagram. If no test is possible, `untested` says why in a sentence, the
    three figures are None and there are no groups.
    """

    ranks: dict[str, float]
    statistic: float | None = None
    p: float | None = None
    critical_difference: float | None = None
    groups: tuple[tuple[str, ...], ...] = ()
    untested: str = ""


def margin(samples: Floats) -> Floats:
    """Half the width of the 95% t interval of the mean over the first axis; 0 for one sample."""
    from scipy import stats  # slow to import, and workers never need it

    count = len(samples)
    if count < 2:
        return np.zeros(samples.shape[1:])
    quantile = stats.t.ppf(1 - SIGNIFICANCE / 2, count - 1)
    return quantile * samples.std(axis=0, ddof=1) / np.sqrt(count)


def paired_difference(first: Floats, second: Floats) -> Difference:
    from scipy import stats

    gaps = first - second
    mean = float(gaps.mean())
    if len(gaps) < 2:
        return Difference(mean, None, None)
    if abs(gaps).max() < ROUNDING:
        return Difference(0.0, 0.0, 1.0)
    if np.ptp(gaps) < ROUNDING:
        # Accuracies are counts, so two or three gaps can be equal by chance. That would make t
        # infinite, and the sign test decides instead.
        return Difference(mean, 0.0, float(stats.binomtest(0, len(gaps)).pvalue))
    return Difference(mean, float(margin(gaps)), float(stats.ttest_rel(first, second).pvalue))


def rank(names: tuple[str, ...], scores: Floats) -> Ranking:
    """Rank the strategies (columns) on each set (row), after Demšar (2006)."""
    from scipy import stats

    sets, count = scores.shape
    lead = scores[:, None, :] - scores[:, :, None]
    places = (lead > ROUNDING).sum(axis=2) + ((abs(lead) <= ROUNDING).sum(axis=2) + 1) / 2
    ranks = dict(sorted(zip(names, places.mean(axis=0).tolist(), strict=True), key=lambda r: r[1]))
    if count > 1 and not np.ptp(places):
        return Ranking(ranks, untested="The strategies have identical results: none ranks ahead.")
    if count < 3 or sets < 2:
        return Ranking(ranks, untested="Friedman's test needs three strategies and two sets.")

    statistic, p = stats.friedmanchisquare(*places.T)
    quantile = stats.studentized_range.ppf(1 - SIGNIFICANCE, count, np.inf) / np.sqrt(2)
    critical = float(quantile * np.sqrt(count * (count + 1) / (6 * sets)))
    # The post-hoc test applies only once Friedman's has found a difference.
    groups = _groups(ranks, critical if p < SIGNIFICANCE else np.inf)
    return Ranking(ranks, float(statistic), float(p), critical, groups)


def first_lasting(curve: Floats, level: float) -> int | None:
    """The first query from which the curve stays at or above the level."""
    below = np.flatnonzero(curve < level - ROUNDING)
    first = int(below[-1]) + 1 if len(below) else 0
    return first if first < len(curve) else None


def _groups(ranks: dict[str, float], reach: float) -> tuple[tuple[str, ...], ...]:
    groups: list[tuple[str, ...]] = []
    for lowest in ranks.values():
        group = tuple(name for name, place in ranks.items() if 0 <= place - lowest < reach)
        if len(group) > 1 and not (groups and group[-1] in groups[-1]):
            groups.append(group)
    return tuple(groups)
