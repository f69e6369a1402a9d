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
    """Labels saved, with a 95% interval that lies above zero.

    The strategy's mean curve is below the baseline's final level for `below` queries, and the
    baseline's own for `labels` more.
    """

    labels: int
    low: int
    high: int
    below: int


def queries_needed(counts: Counts, curve: Floats, level: float) -> int | None:
    """The first query from which the curve stays at or above the level."""
    point = np.flatnonzero(curve < level - ROUNDING).max(initial=-1) + 1
    return int(counts[point]) if point < len(counts) else None


def clear_saving(counts: Counts, ours: Floats, baseline: Floats) -> Saving | None:
    """From the curves of paired trials, a row for each. None unless the interval excludes zero.

    A noisy baseline stays at its own last value only late, so crossings would credit any copy of it
    with a saving. The time spent below that level has no such bias. For the interval it is found
    again in many pairs of mean curves that the trials could as well have given.
    """
    trials, level = len(ours), float(baseline[:, -1].mean())
    needed = [queries_needed(counts, runs.mean(axis=0), level) for runs in (ours, baseline)]
    if trials < 2 or needed[0] is None or needed[1] is None or needed[0] >= needed[1]:
        return None
    weights = np.vstack([np.full(trials, 1 / trials), _weights(trials)])
    drawn = np.array([weights @ runs for runs in (ours, baseline)])
    below = (drawn < drawn[1, :, -1:] - ROUNDING).sum(axis=-1)
    queries = np.append(counts, counts[-1] + 1)[below]
    saved = queries[1] - queries[0]
    low = int(np.quantile(saved[1:], SIGNIFICANCE / 2, method="lower"))
    high = int(np.quantile(saved[1:], 1 - SIGNIFICANCE / 2, method="higher"))
    if (labels := int(saved[0])) <= 0 or low <= 0:
        return None
    return Saving(labels, min(low, labels), max(high, labels), int(queries[0, 0]))


@lru_cache(1)
def _weights(trials: int) -> Floats:
    """Rows that sum to 1, and scatter so that any one point of a curve gets just its t interval."""
    rng = np.random.default_rng(0)
    noise = rng.normal(size=(DRAWS, trials))
    noise /= np.sqrt(trials * rng.chisquare(trials - 1, (DRAWS, 1)))
    return noise - noise.mean(axis=1, keepdims=True) + 1 / trials
