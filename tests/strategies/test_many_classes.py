from functools import cache

import numpy as np
import pytest
from scipy.special import entr, log_expit, softmax
from sklearn.multiclass import OneVsRestClassifier

import strategies
from tests.oracle import PAIRS, ManyClassOracle, assert_exact, liblinear
from tests.strategies.problems import SHAPES, problem, stored, table

NAMED = ["entropy", "mmc", "fivr", "aal", *PAIRS]


@cache
def oracle(shape, on_pool):
    X, y, pool, candidates = problem(shape, classes=4)
    return ManyClassOracle(X, y, pool, None if on_pool else candidates)


@pytest.mark.parametrize("on_pool", [True, False])
@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("name", NAMED)
def test_scores_match_the_oracle(name, shape, on_pool):
    X, y, pool, candidates = problem(shape, classes=4)
    X, pool, candidates = (stored(shape, part) for part in (X, pool, candidates))
    ours = strategies.score(name, X, y, pool, None if on_pool else candidates)
    assert_exact(ours, oracle(shape, on_pool).scores(name))


@pytest.mark.parametrize(("shape", "classes"), [("narrow", 3), ("sparse", 3), ("middling", 30)])
def test_eer_matches_a_loop_over_one_vs_rest_classifier(shape, classes):
    X, y = table(shape, 52, classes=classes)
    L, y, pool, candidates = X[:40], y[:40], X[40:], X[40:42]

    def probabilities(X, y, at):
        return OneVsRestClassifier(liblinear(tol=1e-12)).fit(X, y).predict_proba(at)

    V = [
        [entr(probabilities([*L, x], [*y, k], pool)).sum() for k in range(classes)]
        for x in candidates
    ]
    ours = strategies.score("eer", stored(shape, L), y, stored(shape, pool))
    expected = -(probabilities(L, y, candidates) * V).sum(axis=1)
    np.testing.assert_allclose(ours[:2], expected, rtol=0, atol=1e-5 * np.ptp(ours))


@pytest.mark.parametrize("name", ["eer", "umli", "entropy"])
def test_a_class_without_a_labelled_row_is_fitted_on_negatives(name):
    X, y, pool, _ = problem("plane", classes=3)
    ours = strategies.score(name, X, y, pool, classes=range(4))
    assert_exact(ours, ManyClassOracle(X, y, pool, classes=4).scores(name))


@pytest.mark.parametrize("distance", [30, 3000])
def test_entropy_keeps_its_digits_far_from_the_labelled_rows(distance):
    X, y, pool, candidates = problem("narrow", classes=3)
    X, pool = np.abs(X), distance * np.abs(pool) * [[1], [-1]][distance > 100]
    slow = ManyClassOracle(X, y, pool, candidates)
    slow.probabilities = lambda weights, X: softmax(log_expit(weights @ X.T), axis=0)
    assert_exact(strategies.score("maxer", X, y, pool, candidates), slow.scores("maxer"))


@pytest.mark.parametrize("batch", [1, 4])
@pytest.mark.parametrize("shape", SHAPES)
def test_a_run_ends_with_one_vs_rests_model(shape, batch):
    X, y = table(shape, 50, classes=3)
    names = np.array(["c", "a", "b"])[y]
    run = strategies.run("ueer", stored(shape, X), names, [0, 1, 2], budget=10, batch=batch)
    rows = [0, 1, 2, *run.queried]
    theirs = OneVsRestClassifier(liblinear(tol=1e-12)).fit(X[rows], names[rows])
    np.testing.assert_allclose(run.learner.predict_proba(X), theirs.predict_proba(X), atol=1e-4)
    np.testing.assert_array_equal(run.learner.predict(X), theirs.predict(X))
    assert run.weights.shape == (3, X.shape[1] + 1)


@pytest.mark.parametrize(
    "use",
    [
        lambda state, x: x.p,
        lambda state, x: x.v,
        lambda state, x: x.margin,
        lambda state, x: state.margin(x.X),
        lambda state, x: x.X @ state.weights[:-1],
        lambda state, x: x.entropy * state.y_labeled.mean(),
        lambda state, x: next(state.refits(x, -1)).labeled_loss,
        lambda state, x: state.judge(lambda refit: refit.pool_margins.sum(axis=1), x)[0],
    ],
)
def test_a_two_class_strategy_is_told_so(use):
    with pytest.raises(strategies.PluginError, match=r"'lambda' is written for two classes.* 3\."):
        strategies.score(use, *problem("plane", classes=3)[:3])


def test_a_rule_that_sees_two_labels_only_is_told_so():
    strategies.rule(lambda P, V: P[0] * V[0] + P[1] * V[1], name="both")
    strategies.rule(lambda P, V: V.mean(axis=0), name="even")
    given = problem("plane", classes=3)[:3]
    assert strategies.score("entropy:even", *given).shape == (14,)
    with pytest.raises(strategies.PluginError, match="two classes"):
        strategies.score("entropy:both", *given)
