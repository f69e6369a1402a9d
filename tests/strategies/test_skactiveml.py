"""Both directions, against the real library."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from skactiveml import pool as library
from skactiveml.base import SingleAnnotatorPoolQueryStrategy
from skactiveml.classifier import SklearnClassifier
from sklearn.base import clone

import strategies
import synthetic
from strategies.skactiveml import QueryStrategy, summaries
from tests.oracle import assert_exact, liblinear

X, y = synthetic.sample("gaussians", 30, seed=2)
KNOWN = np.where(np.arange(30) < 6, y, np.nan)
GRID = np.random.default_rng(0).uniform(-3, 3, (9, 2))
GAMMA = {"gamma": 1 / X.var(axis=0).sum()}
DENSITY = np.exp(-GAMMA["gamma"] * cdist(X, X, "sqeuclidean")).mean(axis=1)


def classifier():
    model = liblinear(tol=1e-10)
    return SklearnClassifier(model, classes=[-1, 1])


@pytest.mark.parametrize("name", summaries())
def test_a_borrowed_strategy_runs_to_the_end_of_the_pool_and_is_seeded(name):
    first, again = (strategies.run(name, X[:14], y[:14], [0, 1], 99).queried for _ in range(2))
    assert sorted(first) == list(range(2, 14))
    assert first.tolist() == again.tolist()


@pytest.mark.parametrize("name", summaries())
def test_it_scores_a_grid_or_says_that_it_cannot(name):
    if strategies.get(name).pool_only:
        with pytest.raises(strategies.InputError, match="the pool alone"):
            strategies.score(name, X[:6], y[:6], X[6:], GRID)
    else:
        scores = strategies.score(name, X[:6], y[:6], X[6:], GRID)
        assert scores.shape == (9,)
        assert (np.ptp(scores) == 0) == strategies.get(name).flat


@pytest.mark.parametrize(
    ("name", "theirs", "given"),
    [
        ("CoreSet", library.CoreSet(), {}),
        ("Quire", library.Quire([-1, 1], metric_dict=GAMMA), {}),
        ("UncertaintySampling", library.UncertaintySampling(), {"clf": classifier()}),
        (
            "DensityWeighted",
            library.UncertaintySampling("entropy"),
            {"clf": classifier(), "utility_weight": DENSITY},
        ),
        (
            "ProbabilisticAL",
            library.ProbabilisticAL(metric="rbf", metric_dict=GAMMA),
            {"clf": classifier(), "utility_weight": DENSITY},
        ),
    ],
)
def test_its_scores_are_the_librarys_own(name, theirs, given):
    _, (utilities,) = theirs.query(X, KNOWN, return_utilities=True, **given)
    assert_exact(strategies.score(f"skactiveml:{name}", X[:6], y[:6], X[6:]), utilities[6:])


def test_our_eer_takes_the_place_of_theirs_in_their_loop():
    ours, theirs = QueryStrategy("eer"), library.MonteCarloEER(method="log_loss")
    assert isinstance(ours, SingleAnnotatorPoolQueryStrategy)
    known = KNOWN.copy()
    for _ in range(3):
        pool = np.flatnonzero(np.isnan(known))
        chosen, (utilities,) = clone(ours).query(X, known, classifier(), return_utilities=True)
        (best,), (expected,) = theirs.query(
            X, known, classifier(), candidates=X[pool], X_eval=X[pool], return_utilities=True
        )
        assert_exact(utilities[pool], expected)
        assert chosen.tolist() == [pool[best]]
        assert np.isnan(np.delete(utilities, pool)).all()
        known[chosen] = y[chosen]


def test_candidates_batches_and_other_missing_labels():
    scores = strategies.score("ueer", X[:6], y[:6], X[6:])
    words = np.where(np.isnan(KNOWN), "?", np.where(y > 0, "yes", "no"))
    ours = QueryStrategy("ueer", missing_label="?")
    assert ours.query(X, words, batch_size=3).tolist() == (6 + np.argsort(-scores)[:3]).tolist()
    assert ours.query(X, words, candidates=[7, 8, 9]) == 7 + scores[1:4].argmax()
    elsewhere = strategies.score("ueer", X[:6], y[:6], X[6:], GRID)
    assert ours.query(X, words, candidates=GRID) == elsewhere.argmax()


def test_their_loop_may_start_without_any_label():
    known = np.full(30, np.nan)
    for _ in range(5):
        chosen = QueryStrategy().query(X, known)
        known[chosen] = y[chosen]
    assert np.isfinite(known).sum() == 5
