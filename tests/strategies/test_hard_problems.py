"""A quick share of the numerical stress test."""

import numpy as np
import pytest

import strategies
from strategies.fitting import TIGHT
from tests.oracle import ManyClassOracle, Oracle, assert_exact
from tests.strategies.problems import problem
from tests.stress import numerics, referee

RIGHT = (numerics.AGREES, numerics.MORE_EXACT)


@pytest.mark.parametrize("first", range(0, 400, 100))
def test_hard_problems(first):
    verdicts = {seed: numerics.verdict(seed) for seed in range(first, first + 100)}
    assert {seed: verdict for seed, verdict in verdicts.items() if verdict not in RIGHT} == {}


def test_hard_problems_with_more_classes():
    verdicts = {seed: numerics.verdict(seed, classes=3 + seed % 3) for seed in range(60)}
    assert {seed: verdict for seed, verdict in verdicts.items() if verdict not in RIGHT} == {}


@pytest.mark.parametrize("seed", [611, 1319, 3182, 8554, 9203, 9355, 11076])
def test_fivr_keeps_its_digits_when_the_pool_lies_along_a_candidate(seed):
    assert numerics.problem(seed)[0] == "fivr"
    assert numerics.verdict(seed) in RIGHT


@pytest.mark.parametrize("seed", [*range(24), 107, 234, 454])
def test_aal_on_hard_problems_and_where_nominees_all_but_tie(seed):
    assert numerics.verdict(seed, "aal") in RIGHT


@pytest.mark.parametrize("name", [*numerics.NAMES, "aal"])
def test_the_referee_agrees_with_scikit_learn_on_an_easy_problem(name):
    given = problem("plane", pool=4)
    exact = referee.scores(name, *given, 100.0, lambda X, y: np.zeros(3))
    assert_exact(exact, Oracle(*given).scores(name))
    given = problem("plane", pool=2, classes=3)
    exact = referee.scores(name, *given, 100.0, lambda X, y: np.zeros(3), classes=3)
    assert_exact(exact, ManyClassOracle(*given).scores(name))


def test_a_wrong_score_is_caught(monkeypatch):
    score = strategies.score
    monkeypatch.setattr(strategies, "score", lambda *given, **more: score(*given, **more) * 1.001)
    assert numerics.verdict(0) not in RIGHT


def test_fits_that_start_at_their_optimum_survive_the_slow_ones_beside_them():
    for seed in range(300):
        rng = np.random.default_rng(seed)
        X = rng.normal(size=(60, 4)).round()
        state = strategies.state_of(X, X.sum(axis=1) + rng.normal(size=60) > 0, range(30))
        points = state.fit.space.place(state.candidates().points).coordinates * 10 ** rng.uniform(
            0, 1.5, (30, 1)
        )
        for first in range(0, 30, 4):
            both = np.vstack([points[first : first + 4], -points[first : first + 4]])
            together, _ = state.fit.solver.fit(both, TIGHT)
            alone = [state.fit.solver.fit(point[None], TIGHT)[0][0] for point in both]
            np.testing.assert_allclose(together, alone, atol=1e-9)
