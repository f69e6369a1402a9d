import numpy as np
import pytest
from scipy import sparse
from scipy.special import entr, expit
from sklearn import clone
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LinearRegression
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

import strategies
from strategies.forest import Forest
from strategies.processes import sharing
from tests.oracle import assert_exact
from tests.strategies.problems import problem, stored, table

SAME = {
    "svm[gamma=auto]": SVC(gamma="auto"),
    "forest[n_estimators=3]": RandomForestClassifier(3, random_state=0),
    "knn": KNeighborsClassifier(weights="distance"),
    "naive-bayes[var_smoothing=1e-3]": GaussianNB(var_smoothing=1e-3),
}


def probabilities(estimator, X, y, at):
    fitted = clone(estimator).fit(X, y)
    if hasattr(fitted, "predict_proba"):
        return fitted.predict_proba(at)
    q = expit(fitted.decision_function(at))
    return np.column_stack([1 - q, q]) if q.ndim == 1 else q / q.sum(axis=1, keepdims=True)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("name", SAME)
def test_scores_are_those_of_a_plain_loop(name, classes):
    X, y, pool, _ = problem("narrow", pool=6, classes=classes)
    estimator = SAME[name]
    P = probabilities(estimator, X, y, pool)
    V = [
        [entr(probabilities(estimator, [*X, x], [*y, k], pool)).sum() for k in np.unique(y)]
        for x in pool
    ]
    for model in (name, estimator):
        assert_exact(strategies.score("entropy", X, y, pool, model=model), entr(P).sum(axis=1))
        assert_exact(strategies.score("eer", X, y, pool, model=model), -(P * V).sum(axis=1))


@pytest.mark.parametrize("storage", [np.asarray, sparse.csr_matrix])
@pytest.mark.parametrize("settings", [{}, {"max_depth": 2}, {"min_samples_leaf": 3}])
def test_the_forest_is_scikit_learns_tree_for_tree(settings, storage):
    rng = np.random.default_rng(0)
    X, y = storage(rng.poisson(0.5, (200, 40)) / 3), rng.choice(["a", "b", "c"], 30)
    y[0] = "rare"
    ours, theirs = (
        kind(random_state=0, **settings).fit(X[:30], y) for kind in (Forest, RandomForestClassifier)
    )
    np.testing.assert_allclose(ours.predict_proba(X), theirs.predict_proba(X), rtol=1e-14)
    assert ours.predict(X).tolist() == theirs.predict(X).tolist()


def test_the_loss_is_the_log_loss():
    X, y, pool, _ = problem("narrow", pool=4)

    def loss(x, label):
        P = probabilities(SVC(), [*X, x], [*y, label], [*X, x])
        return -np.log(np.where(np.append(y, label) > 0, P[:, 1], P[:, 0])).sum()

    expected = [-max(loss(x, 1), loss(x, -1)) for x in pool]
    assert_exact(strategies.score("loss:worst[model=svm]", X, y, pool), expected)


def test_workers_give_the_same_scores(monkeypatch):
    given = "ueer[model=svm]", *problem("plane")[:3]
    with strategies.threads(1):
        alone = strategies.score(*given)
    for name in ("START_SECONDS", "LEAST_SECONDS"):
        monkeypatch.setattr(sharing, name, 0)
    with strategies.threads(2):
        np.testing.assert_array_equal(strategies.score(*given), alone)
    assert sharing._workers(2)._idle


OTHERS = [LinearDiscriminantAnalysis(), make_pipeline(StandardScaler(), KNeighborsClassifier(9))]


@pytest.mark.parametrize("shape", ["plane", "sparse"])
@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("model", [*strategies.models(), *OTHERS], ids=str)
def test_every_model_copes_with_the_first_steps_and_is_seeded(model, classes, shape):
    X, y = table(shape, 12, classes=classes)
    model = "forest[n_estimators=5]" if model == "forest" else model
    X = stored(shape, X) if isinstance(model, str) else X
    first, second = (strategies.run("entropy", X, y, [], 6, model=model) for _ in range(2))
    np.testing.assert_array_equal(first.learner.predict_proba(), second.learner.predict_proba())
    np.testing.assert_allclose(first.learner.predict_proba().sum(axis=1), 1)


@pytest.mark.parametrize("name", ["mli", "evr", "mmc", "fivr", lambda state, x: x.margin])
def test_a_strategy_that_needs_weights_says_so(name):
    with pytest.raises(strategies.InputError, match=r"needs the weights .* svm has none"):
        strategies.score(name, *problem("plane")[:3], model="svm")


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        ("forrest", "Did you mean 'forest'"),
        ("forest[n_estimators=1e9]", "whole number from 1 to 2000"),
        (LinearRegression(), "neither"),
        (SVC, "neither"),
        (MultinomialNB(), "Model 'MultinomialNB' raised ValueError.*Negative"),
    ],
    ids=str,
)
def test_a_wrong_model_is_named(model, cause):
    with pytest.raises(strategies.StrategyError, match=cause):
        strategies.score("entropy", *problem("plane")[:3], model=model)


def test_a_plug_in_has_a_model_of_its_own():
    strategies.model(lambda depth=3: DecisionTreeClassifier(max_depth=depth), name="tree")
    X, y, pool, _ = problem("middling")
    P = probabilities(DecisionTreeClassifier(max_depth=1, random_state=0), X, y, pool)
    assert_exact(strategies.score("entropy[model=tree[depth=1]]", X, y, pool), entr(P).sum(axis=1))
    deep, deeper = (strategies.get(f"random[model=tree[depth={n}]]") for n in (2, 3))
    assert "" != deep.fingerprint != deeper.fingerprint
