"""Samples that stand for a large pool, so that a sum over it has a bounded cost."""

import numpy as np

from strategies.arrays import Indices


def sample(count: int, most: int) -> Indices:
    """All of `count` positions, or else `most` of them: always the same, and in order."""
    if count <= most:
        return np.arange(count)
    return np.sort(np.random.default_rng(count).choice(count, most, replace=False))
