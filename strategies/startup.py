"""Getting the kernels ready before anything is timed or any worker starts."""

import numpy as np

from strategies.loop import score


def warm_up() -> None:
    """Load every kernel, compiling those that are not on disk yet."""
    X = np.eye(4)
    for name in ("ceer", "evr"):
        score(name, X[:2], [1, -1], X[2:])
