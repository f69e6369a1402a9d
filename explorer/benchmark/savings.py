"""How many labels a strategy saves over its baseline, and whether that is more than noise."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from explorer.benchmark.statistics import ROUNDING, SIGNIFICANCE, Floats

DRAWS = 1000

Counts = NDArray[np.int64]


@dataclass(frozen=True)
class Saving:
    """Labels saved, with a 95% interval that lies above zero."""

    labels: int
    low: int
    high: int


def queries_needed(counts: Counts, curve: Floats, level: float) -> int | None:
    """The first query from which the curve stays at or above the level."""
    point = int(_lasting(curve < level - ROUNDING))
    return int(counts[point]) if point < len(counts) else None


def clear_saving(counts: Counts, ours: Floats, baseline: Floats) -> Saving | None:
    """From the curves of paired trials, a row for each. None unless the interval excludes zero.

    The baseline always reaches its own last value, and mostly late, which would credit any copy of
    it with a saving. So the level and both crossings are found again in many pairs of mean curves
    that the trials could as well have given.
    """
    trials, level = len(ours), float(baseline[:, -1].mean())
    needed = [queries_needed(counts, runs.mean(axis=0), level) for runs in (ours, baseline)]
    if trials < 2 or needed[0] is None or needed[1] is None or needed[0] >= needed[1]:
        return None
    drawn = [_weights(trials) @ runs for runs in (ours, baseline)]
    below = np.array([curves < drawn[1][:, -1:] - ROUNDING for curves in drawn])

    def saved(points: Counts) -> Counts:
        queries = np.append(counts, counts[-1] + 1)[points]
        return queries[1] - queries[0]

    # Noise lengthens the wait for a lasting crossing, and the baseline's most. The time spent below
    # the level has no such bias in our favour, so it gives the lower end.
    labels = needed[1] - needed[0]
    low = int(np.quantile(saved(below.sum(axis=-1)), SIGNIFICANCE / 2, method="lower"))
    if low <= 0:
        return None
    high = int(np.quantile(saved(_lasting(below)), 1 - SIGNIFICANCE / 2, method="higher"))
    return Saving(labels, min(low, labels), max(high, labels))


@lru_cache(1)
def _weights(trials: int) -> Floats:
    """Rows that sum to 1, and scatter so that any one point of a curve gets just its t interval."""
    rng = np.random.default_rng(0)
    noise = rng.normal(size=(DRAWS, trials))
    noise /= np.sqrt(trials * rng.chisquare(trials - 1, (DRAWS, 1)))
    return noise - noise.mean(axis=1, keepdims=True) + 1 / trials


def _lasting(below: NDArray[np.bool_]) -> Counts:
    """The point after the last one that is below."""
    return np.where(below.any(axis=-1), below.shape[-1] - below[..., ::-1].argmax(axis=-1), 0)
