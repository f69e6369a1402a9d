"""Both directions, against the real library."""

import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist
from skactiveml import pool as library
from skactiveml.base import SingleAnnotatorPoolQueryStrategy
from skactiveml.classifier import ParzenWindowClassifier, SklearnClassifier
from sklearn.base import clone
from sklearn.multiclass import OneVsRestClassifier
from sklearn.naive_bayes import GaussianNB

import strategies
import synthetic
from strategies.from_skactiveml import summaries
from strategies.logistic.model import Logistic
from strategies.skactiveml import QueryStrategy
from strategies.skactiveml.their_classifier import as_model
from tests.oracle import assert_exact, liblinear

X, y = synthetic.sample("gaussians", 30, seed=2)
KNOWN = np.where(np.arange(30) < 6, y, np.nan)
GRID = np.random.default_rng(0).uniform(-3, 3, (9, 2))
GAMMA = {"gamma": 1 / X.var(axis=0).sum()}
DENSITY = np.exp(-GAMMA["gamma"] * cdist(X, X, "sqeuclidean")).mean(axis=1)
X3, y3 = synthetic.sample("gaussians", 30, seed=1, classes=3)
START3 = [int(row) for k in range(3) for row in np.flatnonzero(y3 == k)[:2]]
KNOWN3 = np.where(np.isin(np.arange(30), START3), y3, np.nan)


def classifier():
    model = liblinear(tol=1e-10)
    return SklearnClassifier(model, classes=[-1, 1])


@pytest.mark.parametrize("name", summaries())
def test_its_strategy_runs_to_the_end_of_the_pool_and_is_seeded(name):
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


@pytest.mark.parametrize("name", summaries())
def test_scoring_a_subset_equals_indexing_the_whole_pool(name):
    strategy, some = strategies.get(name), np.array([2, 3, 11, 17, 23])
    for state in strategies.state_of(X, y, range(6)), strategies.state_of(X3, y3, START3):
        whole = strategy.scores(state)
        part = strategy.scores(state, state.candidates()[some])
        np.testing.assert_allclose(part, whole[some], rtol=1e-9, atol=1e-12)
        if not strategy.pool_only:
            alone, among = (strategy.scores(state, points) for points in (GRID[:3], GRID))
            np.testing.assert_allclose(alone, among[:3], rtol=1e-9, atol=1e-12)


@pytest.mark.parametrize("model", ["logistic", "knn"])
@pytest.mark.parametrize("name", summaries())
def test_it_runs_in_batches_on_many_classes_and_few_distinct_rows(name, model):
    for rows, cap in (np.arange(30), 9), (np.tile(START3, 3), None):
        start = np.unique(y3[rows], return_index=True)[1]
        done = strategies.run(
            name, X3[rows], y3[rows], start, 14, batch=4, model=model, max_candidates=cap
        )
        assert len({*done.queried, *start}) == 17


@pytest.mark.parametrize("name", ["CoreSet", "MaxHerding", "Clue", "Badge"])
def test_a_batch_is_the_librarys_own(name):
    state = strategies.state_of(X3, y3, START3)
    clf = SklearnClassifier(OneVsRestClassifier(liblinear(tol=1e-10)), classes=[0, 1, 2])
    count, theirs, given = {
        "CoreSet": (4, library.CoreSet(), {}),
        "MaxHerding": (
            4,
            library.MaxHerding(False, metric_dict={"gamma": 1 / X3.var(0).sum()}),
            {},
        ),
        "Clue": (1, library.Clue(), {"estimator": clf}),  # the rest of these two is drawn
        "Badge": (1, library.Badge(), {"clf": clf}),
    }[name]
    theirs.set_params(random_state=int(state.rng.integers(2**31)))  # it draws among equals
    ours = state.pool_rows[strategies.get(f"skactiveml:{name}").pick(state, count)]
    assert ours.tolist() == list(theirs.query(X3, KNOWN3, batch_size=count, **given))


@pytest.mark.parametrize(
    "clf",
    [
        SklearnClassifier(liblinear(2, tol=1e-10), classes=[0, 1]),
        SklearnClassifier(GaussianNB(var_smoothing=0.5), classes=[0, 1, 2]),
        ParzenWindowClassifier(classes=[0, 1, 2], class_prior=0.1),
    ],
)
def test_the_classifier_and_the_rows_to_evaluate_on_are_honoured(clf):
    given = {"candidates": GRID[:4], "X_eval": GRID[3:], "return_utilities": True}
    known = np.minimum(KNOWN3, clf.classes[-1])
    _, (expected,) = library.MonteCarloEER(method="log_loss").query(X3, known, clf, **given)
    _, (utilities,) = QueryStrategy("eer").query(X3, known, clf, **given)
    assert_exact(utilities, expected)


@pytest.mark.parametrize("rows", [6, 30])
def test_a_fitted_classifier_is_used_as_it_is_also_on_labelled_candidates(rows):
    clf = classifier().fit(X[:rows], y[:rows])
    given = {"fit_clf": False, "candidates": [1, 4, 9, 20], "return_utilities": True}
    _, expected = library.UncertaintySampling("entropy").query(X, KNOWN, clf, **given)
    _, utilities = QueryStrategy("entropy").query(X, KNOWN, clf, **given)
    np.testing.assert_allclose(utilities, expected, atol=1e-6)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("sample_weight", np.arange(30)),
        ("sample_weight_eval", np.arange(30)),
        ("ignore_partial_fit", False),
        ("candidates", [0, 9]),
        ("clf", GaussianNB()),
    ],
)
def test_what_would_change_the_answer_is_refused_by_name(name, value):
    given = {"clf": SklearnClassifier(GaussianNB(), classes=[-1, 1]), name: value}
    with pytest.raises(strategies.InputError, match=name):
        QueryStrategy("eer").query(X, KNOWN, **given)


def test_sparse_rows_and_arguments_without_effect_change_nothing():
    wide, ours = np.pad(X, [(0, 0), (0, 40)]), QueryStrategy("eer")
    idle = {"sample_weight": np.ones(30), "ignore_partial_fit": False, "batch_size": 3}
    found = ours.query(sparse.csr_matrix(wide), KNOWN, classifier(), **idle)
    assert found.tolist() == ours.query(X, KNOWN, batch_size=3).tolist()
    found = ours.query(sparse.csr_array(wide), KNOWN, candidates=sparse.csr_array(wide[9:]))
    assert found == ours.query(X, KNOWN, candidates=X[9:])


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
    spread = strategies.run("ueer", X, y, range(6), 3, batch=3).queried
    assert ours.query(X, words, batch_size=3).tolist() == spread.tolist()
    assert len({*ours.query(X, words, candidates=np.tile(GRID, (3, 1)), batch_size=4) % 9}) == 4
    assert ours.query(X, words, candidates=[7, 8, 9]) == 7 + scores[1:4].argmax()
    elsewhere = strategies.score("ueer", X[:6], y[:6], X[6:], GRID)
    assert ours.query(X, words, candidates=GRID) == elsewhere.argmax()


@pytest.mark.parametrize("name", ["tutor", "badge", "skactiveml:CoreSet"])
@pytest.mark.parametrize("pool", [None, X[20:]])
def test_a_batch_of_its_own_may_be_of_other_points(name, pool):
    chosen, utilities = QueryStrategy(name).query(
        X, KNOWN, candidates=GRID, X_eval=pool, batch_size=3, return_utilities=True
    )
    assert len(set(chosen) & set(range(9))) == 3
    assert chosen[0] == utilities[0].argmax()


def test_liblinear_keeps_the_fast_refits():
    assert as_model(classifier(), X, KNOWN, [-1, 1], np.nan, True) == Logistic(100)


def test_their_loop_may_start_without_any_label():
    known = np.full(30, np.nan)
    for _ in range(5):
        chosen = QueryStrategy().query(X, known)
        known[chosen] = y[chosen]
    assert np.isfinite(known).sum() == 5
