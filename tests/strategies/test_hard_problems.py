"""A quick share of the numerical stress test."""

import numpy as np
import pytest

import strategies
from tests.oracle import PAIRS, Oracle, assert_exact
from tests.strategies.problems import problem
from tests.stress import numerics, referee

RIGHT = (numerics.AGREES, numerics.MORE_EXACT)


@pytest.mark.parametrize("first", range(0, 400, 100))
def test_hard_problems(first):
    verdicts = {seed: numerics.verdict(seed) for seed in range(first, first + 100)}
    assert {seed: verdict for seed, verdict in verdicts.items() if verdict not in RIGHT} == {}


@pytest.mark.parametrize("seed", [611, 1319, 3182, 8554, 9203, 9355, 11076])
def test_fivr_keeps_its_digits_when_the_pool_lies_along_a_candidate(seed):
    assert numerics.problem(seed)[0] == "fivr"
    assert numerics.verdict(seed) in RIGHT


@pytest.mark.parametrize("name", ["entropy", "mmc", "fivr", *PAIRS])
def test_the_referee_agrees_with_scikit_learn_on_an_easy_problem(name):
    given = problem("plane", pool=4)
    exact = referee.scores(name, *given, 100.0, lambda X, y: np.zeros(3))
    assert_exact(exact, Oracle(*given).scores(name))


def test_a_wrong_score_is_caught(monkeypatch):
    score = strategies.score
    monkeypatch.setattr(strategies, "score", lambda *given: score(*given) * 1.001)
    assert numerics.verdict(0) not in RIGHT
