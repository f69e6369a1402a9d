"""Scores against three independent sources."""

import json
from functools import cache

import numpy as np
import pytest

import strategies
from tests.oracle import CRITERIA, PAIRS, RULES, Oracle, assert_exact, liblinear, tolerance
from tests.shared import shared
from tests.strategies.later_oracle import NAMES as LATER
from tests.strategies.problems import SHAPES, problem, stored, table

NAMED = ["entropy", "mmc", "fivr", "aal", *PAIRS]
COMPOSED = [f"{criterion}:{rule}" for criterion in CRITERIA for rule in RULES]


def test_the_oracle_covers_every_strategy():
    assert set(strategies.names()) == {"random", *NAMED, *LATER}
    assert (set(strategies.criteria()), set(strategies.rules())) == (set(CRITERIA), set(RULES))


def test_worked_scores():
    for case in json.loads(shared("worked-scores.json").read_text()):
        given = case["X_labeled"], case["y_labeled"], case["X_pool"]
        assert len(case["pool_scores"]) == 13
        for name, worked in case["pool_scores"].items():
            assert_exact(strategies.score(name, *given, C=case["C"]), worked)
            elsewhere = strategies.score(name, *given, case["candidates"], C=case["C"])
            assert_exact(elsewhere, case["candidate_scores"][name])


@cache
def oracle(shape, on_pool, C):
    X, y, pool, candidates = problem(shape)
    return Oracle(X, y, pool, None if on_pool else candidates, C, alpha=0.3)


@pytest.mark.parametrize("C", [0.5, 100.0])
@pytest.mark.parametrize("on_pool", [True, False])
@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("name", NAMED + COMPOSED)
def test_scores_match_scikit_learn(name, shape, on_pool, C):
    X, y, pool, candidates = problem(shape)
    X, pool, candidates = (stored(shape, part) for part in (X, pool, candidates))
    ours = strategies.score(name, X, y, pool, None if on_pool else candidates, C, alpha=0.3)
    assert_exact(ours, oracle(shape, on_pool, C).scores(name))


@pytest.mark.parametrize("label", [1, -1])
@pytest.mark.parametrize("name", NAMED)
def test_a_labelled_set_of_one_class(name, label):
    X, _, pool, _ = problem("plane")
    y = np.full(len(X), label)
    assert_exact(strategies.score(name, X, y, pool), Oracle(X, y, pool).scores(name))


@pytest.mark.parametrize("shape", ["plane", "middling", "sparse"])
@pytest.mark.parametrize("name", ["eer", "umli", "evr", "aal", "fivr"])
def test_every_query_of_a_run_is_the_best(name, shape):
    X, y = table(shape, 24)
    labeled = [0, 1]
    for row in strategies.run(name, stored(shape, X), y, labeled, budget=6).queried:
        pool = np.delete(np.arange(len(y)), labeled)
        scores = Oracle(X[labeled], y[labeled], X[pool]).scores(name)
        assert scores[pool == row] >= scores.max() - tolerance(scores)
        labeled.append(row)


@pytest.mark.parametrize("shape", SHAPES)
def test_the_model_is_liblinears_with_its_penalised_intercept(shape):
    X, y = table(shape, 60)
    run = strategies.run("random", stored(shape, X), y, [0, 1], budget=40)
    rows = [0, 1, *run.queried]
    model = liblinear(tol=1e-12).fit(X[rows], y[rows])
    np.testing.assert_allclose(run.weights, [*model.coef_[0], *model.intercept_], atol=1e-5)


def test_eer_matches_scikit_activeml():
    from skactiveml.classifier import SklearnClassifier
    from skactiveml.pool import MonteCarloEER

    X, y, pool, candidates = problem("plane")
    model = liblinear(tol=1e-10)
    _, utilities = MonteCarloEER(method="log_loss").query(
        X,
        y.astype(float),
        SklearnClassifier(model, classes=[-1, 1]),
        candidates=candidates,
        X_eval=pool,
        return_utilities=True,
    )
    assert_exact(strategies.score("eer", X, y, pool, candidates), utilities[0])
