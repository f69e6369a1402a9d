"""Hard problems against the oracle: `python -m tests.stress.numerics [COUNT]`."""

import sys
from collections import Counter
from functools import partial
from unittest.mock import patch

import numpy as np
from joblib import Parallel, delayed

import strategies
from strategies import refitting
from tests.oracle import PAIRS, ManyClassOracle, Oracle, tolerance
from tests.stress import referee

NAMES = ("entropy", "mmc", "fivr", *PAIRS)
KINDS = ("plain", "separable", "opposite", "collinear", "zeros", "far", "mixed", "one class")
# Below this, double precision has no digits left.
UNDERFLOW = 1e-290
AGREES, MORE_EXACT = "agree with scikit-learn", "are exact where scikit-learn is not"
ROUNDING = "are as exact as the last bit of their data allows"
RIGHT = {AGREES, MORE_EXACT, ROUNDING}


def problem(seed):
    """A strategy, and the arguments of `score` after it."""
    rng = np.random.default_rng(seed)
    kind, labeled, width = KINDS[seed % 8], rng.integers(2, 11), rng.choice([1, 2, 2, 3, 6, 15, 30])
    X, y = rng.normal(size=(labeled + 9, width)), rng.choice([-1, 1], labeled)
    y[:2] = 1, -1
    if kind == "separable":
        X[:labeled, 0] = y * (np.abs(X[:labeled, 0]) + 0.5)
    elif kind == "opposite":
        X[1] = X[labeled] = X[-1] = X[0]
    elif kind == "collinear":
        X = np.outer(X[:, 0], 2.0 ** rng.integers(-2, 3, width))
    elif kind == "zeros":
        X[:, rng.random(width) < 0.6] = 0
        X[rng.integers(len(X))] = 0
    elif kind == "far":
        X[-3:] *= 10 ** rng.uniform(1, 4, (3, 1))
    elif kind == "one class":
        y[:] = 1
    X *= 10 ** rng.uniform(-6, 6, width if kind == "mixed" else 1)
    candidates = X[-4:] if kind == "far" or rng.random() < 0.5 else None
    given = X[:labeled], y, X[labeled:-4], candidates, 10 ** rng.uniform(-4, 6)
    return str(rng.choice(NAMES)), given


def batch_is_the_best(name, X, y, pool, C, classes):
    """Pruning must leave a batch the same as scoring every candidate does."""
    learner = strategies.Learner(np.vstack([X, pool]), f"{name}[spread=1]", classes, C=C)
    learner.tell(range(len(y)), y)
    with patch.object(refitting, "LITTLE_WORK", 0):
        scores, rows = learner.scores(), learner.ask(2) - len(y)
    return (scores[rows] >= np.sort(scores)[[-1, -2]] - tolerance(scores) - UNDERFLOW).all()


def verdict(seed, name=None, classes=2):
    drawn, (X, y, pool, candidates, C) = problem(seed)
    name, labels, slow = name or drawn, (-1, 1), Oracle
    if classes > 2:
        y = np.where(y > 0, 0, np.random.default_rng(seed).integers(1, classes, len(y)))
        labels, slow = range(classes), partial(ManyClassOracle, classes=classes, confirm=False)
    try:
        ours = strategies.score(name, X, y, pool, candidates, C, classes=labels)
        if not batch_is_the_best(name, X, y, pool, C, labels):
            return f"has a batch that is not the best: seed {seed}, {name}, {classes} classes"
    except strategies.ConvergenceError:
        return "end in a ConvergenceError"

    def error(expected):
        return np.abs(ours - expected).max() / (tolerance(expected) + UNDERFLOW)

    with np.errstate(all="ignore"):
        try:
            if error(slow(X, y, pool, candidates, C).scores(name)) <= 1:
                return AGREES
        except (np.linalg.LinAlgError, ValueError):
            pass

    def first_guess(X, y):
        try:
            return strategies.state_of(X, y, range(len(y)), C).weights
        except strategies.ConvergenceError:
            return np.zeros(X.shape[1] + 1)

    exact = referee.scores(name, X, y, pool, candidates, C, first_guess, classes)
    if error(exact) <= 1:
        return MORE_EXACT

    def with_last_bits_changed(rng):
        rows = [
            A if A is None else np.nextafter(A, rng.choice([-np.inf, np.inf], A.shape))
            for A in (X, pool, candidates)
        ]
        return referee.scores(name, rows[0], y, *rows[1:], C, first_guess, classes)

    nearby = [with_last_bits_changed(rng) for rng in np.random.default_rng(seed).spawn(12)]
    off, moved = (np.abs(other - exact).max() / np.abs(exact).max() for other in (ours, nearby))
    # The data's own rounding must exceed the tolerance, and explain all of our error beyond it.
    allowed = tolerance(exact) / np.abs(exact).max()
    if allowed < moved and off <= allowed + moved:
        return ROUNDING
    return (
        f"is off by {error(exact):.2g} tolerances, {off:.1e} of its size, where the data's last "
        f"bits are worth {moved:.1e}: seed {seed}, {name}, {classes} classes"
    )


def main(count):
    strategies.warm_up()
    cases = [(seed, None) for seed in range(count)] + [(seed, "aal") for seed in range(count // 10)]
    cases += [(seed, None, 3 + seed % 3) for seed in range(count // 5)]
    verdicts = Parallel(-1)(delayed(verdict)(*case) for case in cases)
    for outcome, number in Counter(verdicts).most_common():
        print(f"{number:7,} {outcome}")
    sys.exit(not set(verdicts) <= RIGHT)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 10_000)
