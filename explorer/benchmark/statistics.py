"""The tests behind a summary. Where a test has no answer, the result is None, never NaN."""

from collections.abc import Mapping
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


def band(samples: Floats) -> tuple[Floats, Floats, Floats]:
    """The mean over the first axis and its 95% t interval, within 0 to 1."""
    count, mean = len(samples), samples.mean(axis=0)
    if count < 2:
        return mean, mean, mean
    margin = _t_quantile(count) * samples.std(axis=0, ddof=1) / np.sqrt(count)
    return mean, np.maximum(mean - margin, 0), np.minimum(mean + margin, 1)


def mean_difference(gaps: Floats, shared: float = 0.0) -> Difference:
    """The paired t-test. `shared` is the error that all gaps share, in units of their variance."""
    from scipy.special import stdtr  # slow to import, and workers never need it

    count, mean = len(gaps), float(gaps.mean())
    if count < 2:
        return Difference(mean, None, None)
    if abs(gaps).max() < ROUNDING:
        return Difference(0.0, 0.0, 1.0)
    if np.ptp(gaps) < ROUNDING:
        # Accuracies are counts, so two or three gaps can be equal by chance. That would make t
        # infinite, and the sign test decides instead.
        return Difference(mean, 0.0, 2 * 0.5**count)
    error = float(gaps.std(ddof=1) * np.sqrt(1 / count + shared))
    p = float(2 * stdtr(count - 1, -abs(mean) / error))
    return Difference(mean, _t_quantile(count) * error, p)


def p_above_zero(leads: Floats, shared: float, ceiling: float) -> float:
    """The one-sided test that the mean lead is above 0.

    A few trials leave their own spread so uncertain that t finds nothing, however large the lead.
    `ceiling` is a standard deviation that chance is not expected to exceed, and stands in for it.
    """
    from scipy.special import ndtr

    by_t = mean_difference(leads, shared)
    if by_t.p is None or by_t.mean <= 0:
        return 1.0
    error = max(ceiling, leads.std(ddof=1)) * np.sqrt(1 / len(leads) + shared)
    return min(by_t.p / 2, float(ndtr(-by_t.mean / error)))


def signed_rank_p(gaps: Floats) -> float:
    from scipy.stats import wilcoxon

    unequal = gaps[abs(gaps) > ROUNDING]
    return float(wilcoxon(unequal).pvalue) if len(unequal) else 1.0


def holm(p_values: Mapping[str, float]) -> dict[str, float]:
    """Raised so that the chance of any false claim among them all stays at the level."""
    adjusted, floor = {}, 0.0
    for place, name in enumerate(sorted(p_values, key=p_values.__getitem__)):
        adjusted[name] = floor = min(max(floor, (len(p_values) - place) * p_values[name]), 1.0)
    return adjusted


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


def _t_quantile(count: int) -> float:
    from scipy.special import stdtrit

    return float(stdtrit(count - 1, 1 - SIGNIFICANCE / 2))


def _groups(ranks: dict[str, float], reach: float) -> tuple[tuple[str, ...], ...]:
    groups: list[tuple[str, ...]] = []
    for lowest in ranks.values():
        group = tuple(name for name, place in ranks.items() if 0 <= place - lowest < reach)
        if len(group) > 1 and not (groups and group[-1] in groups[-1]):
            groups.append(group)
    return tuple(groups)
