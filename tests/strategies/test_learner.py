import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import strategies
from strategies.logistic import model
from tests.oracle import Oracle, assert_exact, extended, fit, information
from tests.strategies.problems import SHAPES, problem, stored, table

X, y = table("narrow", 60, classes=3)
NAMES = np.array(["b", "c", "a"])[y]


@pytest.mark.parametrize("batch", [1, 5])
@pytest.mark.parametrize("name", ["random", "entropy", "ueer"])
def test_asking_and_telling_is_a_run(name, batch):
    learner = strategies.Learner(X, name, classes=["a", "b", "c"], seed=4)
    learner.tell([0, 1, 2], NAMES[:3])
    for _ in range(3):
        rows = learner.ask(batch)
        assert learner.ask(2).shape == (2,)
        assert learner.ask(batch).tolist() == rows.tolist()
        learner = pickle.loads(pickle.dumps(learner))
        learner.tell(rows, NAMES[rows])
    run = strategies.run(name, X, NAMES, [0, 1, 2], 3 * batch, seed=4, batch=batch)
    assert list(learner.labels)[3:] == run.queried.tolist()
    assert learner.state.sizes == tuple(range(3, 4 + 3 * batch, batch))


@pytest.mark.parametrize("batch", [1, 4])
@pytest.mark.parametrize("kind", ["logistic", "knn"])
def test_it_starts_from_nothing_and_finds_the_classes_of_a_sorted_table(kind, batch):
    truth = np.repeat(["a", "b", "c"], 100)
    rows = np.random.default_rng(0).normal(size=(300, 2)) + np.repeat(5 * np.eye(3, 2), 100, 0)
    learner = strategies.Learner(rows - rows.mean(axis=0), "entropy", model=kind)
    with pytest.raises(strategies.InputError, match="No class is known"):
        learner.predict()
    while len(learner.labels) < 24:
        asked = learner.ask(batch)
        learner.tell(asked, truth[asked])
        assert learner.predict_proba().shape == (300, len(learner.classes))
        assert set(learner.predict()) <= set(learner.classes)
    assert np.mean(learner.predict() == truth) > 0.9


@pytest.mark.parametrize(
    ("rows", "labels", "cause"),
    [
        ([5, 60], ["a", "b"], "row 60"),
        ([5, -1], ["a", "b"], "row -1"),
        ([5, 5], ["a", "b"], "row 5 twice"),
        ([5, 0], ["a", "b"], "Row 0 has its label already: 'b'"),
        ([5, 6], ["a", "d"], "'d', which is none of the classes: 'a', 'b', 'c'"),
        ([5, 6], ["a", None], "None"),
        ([5, 6], ["a"], "shapes do not match"),
    ],
)
def test_a_wrong_row_or_class_is_named_and_nothing_is_taken(rows, labels, cause):
    learner = strategies.Learner(X, classes=["c", "b", "a"])
    learner.tell(0, "b")
    with pytest.raises(strategies.InputError, match=cause):
        learner.tell(rows, labels)
    assert learner.labels == {0: "b"}
    assert learner.state.labeled_rows.tolist() == [0]


@pytest.mark.parametrize("coding", [(0, 1), (False, True), (1, 2), ("no", "yes"), (-7.5, 3.0)])
def test_two_classes_in_any_coding(coding):
    X, y = table("plane", 30)
    learner = strategies.Learner(pd.DataFrame(X, columns=["u", "v"]), "entropy")
    for row in range(20):
        learner.tell([row], [coding[int(y[row] > 0)]])
    margins = extended(X) @ fit(extended(X[:20]), y[:20], 100)
    np.testing.assert_allclose(learner.predict_proba(X)[:, 1], 1 / (1 + np.exp(-margins)))
    assert learner.predict(X).tolist() == [coding[int(m > 0)] for m in margins]
    with pytest.raises(strategies.InputError, match="same columns"):
        learner.predict(pd.DataFrame(X, columns=["v", "u"]))


def test_an_empty_pool_has_nothing_to_ask():
    learner = strategies.Learner(X[:4])
    learner.tell([0, 1, 2], y[:3])
    assert learner.ask(10).tolist() == [3]
    learner.tell([3], y[3:4])
    assert learner.ask(10).tolist() == []


@pytest.mark.parametrize("label", [0, 2, "a", None, 0.5, [1]])
def test_a_state_refuses_a_label_that_is_not_its_own(label):
    state = strategies.state_of(X, y > 0, range(10))
    for misuse in (
        lambda: state.after(0, label),
        lambda: state.supposing(X[:1], label),
        lambda: state.refits(state.candidates(), label),
    ):
        with pytest.raises(strategies.InputError, match=r"labels are \+1 or −1"):
            misuse()
    with pytest.raises(strategies.InputError, match="position"):
        state.after(-1, 1)


@pytest.mark.parametrize("shape", SHAPES)
def test_the_posterior_of_a_margin(shape):
    L, y, pool, others = problem(shape)
    state = strategies.state_of(
        stored(shape, np.vstack([L, pool])), [*y, *y[:1].repeat(14)], range(len(y))
    )
    slow = Oracle(L, y, pool, others[:1])
    covariance = np.linalg.inv(information(slow.L, slow.w, 100))
    x, u = state.candidates(others), state.candidates()
    for ours, theirs in ((x, extended(others)), (u, slow.U)):
        assert_exact(ours.margin_variance, np.diag(theirs @ covariance @ theirs.T))
        assert_exact(ours.margin_covariance(u), theirs @ covariance @ slow.U.T)


@pytest.mark.parametrize("name", ["entropy", "ueer", "mli"])
@pytest.mark.parametrize("shape", SHAPES)
def test_the_fit_for_many_labels_gives_the_same_scores(shape, name, monkeypatch):
    L, y, pool, _ = problem(shape)
    given = name, stored(shape, L), y, stored(shape, pool)
    usual, fits, plain_fit = strategies.score(*given), [], model.plain_fit
    monkeypatch.setattr(model, "MANY_LABELS", 0)
    monkeypatch.setattr(model, "plain_fit", lambda *a: fits.append(plain_fit(*a)) or fits[-1])
    assert_exact(strategies.score(*given), usual)
    assert fits[-1] is not None


def spread_by_the_book(X, scores, n):
    shortlist = np.argsort(-scores, kind="stable")[: 5 * n]
    distances = ((X[shortlist, None] - X[shortlist]) ** 2).sum(axis=2)
    chosen = [0]
    while len(chosen) < n:
        totals = [distances[[*chosen, c]].min(axis=0).sum() for c in range(len(shortlist))]
        chosen.append(np.argmin(np.round(totals, 9)))
    return shortlist[chosen]


@pytest.mark.parametrize("name", ["entropy", "ueer", "mli"])
@pytest.mark.parametrize("shape", SHAPES)
def test_a_batch_is_spread_over_the_best(shape, name):
    X, y = table(shape, 400)
    scores = strategies.score(name, X[:20], y[:20], X[20:])

    def asked(name):
        return strategies.run(name, stored(shape, X), y, range(20), 8, batch=8).queried - 20

    np.testing.assert_array_equal(asked(name), spread_by_the_book(X[20:], scores, 8))
    np.testing.assert_array_equal(asked(f"{name}[spread=1]"), np.argsort(-scores)[:8])


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
@pytest.mark.parametrize(("distinct", "copies"), [(40, 5), (12, 30), (4, 10)])
def test_a_batch_holds_no_two_equal_rows_while_others_remain(distinct, copies, form):
    X, y = table("wide", distinct)
    X, y = np.tile(X, (copies, 1)), np.tile(y, copies)
    queried = strategies.run("entropy", form(X), y, [0, 1], 10, batch=10).queried
    assert len(set(queried)) == 10
    assert len(set(queried % distinct)) == min(10, distinct)


def test_the_budget_counts_labels_and_a_strategy_may_choose_its_batch():
    strategies.strategy(
        lambda s, x: x.entropy, name="last", choose=lambda s, x, n: np.arange(len(x))[-n:]
    )
    run = strategies.run("last[batch=4]", X, y, [0, 1, 2], budget=6)
    assert run.queried.tolist() == [56, 57, 58, 59, 54, 55]
    strategies.strategy(lambda s, x: x.entropy, name="same", choose=lambda s, x, n: [0] * n)
    with pytest.raises(strategies.PluginError, match="4 different indices"):
        strategies.run("same[batch=4]", X, y, [0, 1, 2])
