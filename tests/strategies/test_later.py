"""The strategies that came after the 2016 paper."""

import tracemalloc
from functools import cache

import numpy as np
import pytest
from scipy.special import entr, expit

import strategies
from tests.oracle import assert_exact
from tests.strategies.later_oracle import NAMES, LaterOracle, lessons, posterior
from tests.strategies.problems import SHAPES, problem, stored, table

each = pytest.mark.parametrize("name", NAMES)


@cache
def oracle(shape, classes, on_pool, C):
    X, y, pool, candidates = problem(shape, classes=classes)
    return LaterOracle(X, y, pool, None if on_pool else candidates, C)


@each
@pytest.mark.parametrize(
    ("classes", "on_pool", "C"), [(2, True, 100.0), (2, False, 0.5), (3, False, 100.0)]
)
@pytest.mark.parametrize("shape", SHAPES)
def test_scores_match_the_oracle(name, shape, classes, on_pool, C):
    X, y, pool, candidates = problem(shape, classes=classes)
    X, pool, candidates = (stored(shape, part) for part in (X, pool, candidates))
    ours = strategies.score(name, X, y, pool, None if on_pool else candidates, C)
    assert_exact(ours, oracle(shape, classes, on_pool, C).scores(name))


@each
@pytest.mark.parametrize("scale", [1, 30])
def test_the_first_step_in_the_plane_matches_the_oracle(name, scale):
    """Two labels leave the posterior wide, and the margins all but perfectly correlated."""
    X, y = table("plane", 30)
    given = scale * X[:2], y[:2], scale * X[2:]
    assert_exact(strategies.score(name, *given), LaterOracle(*given).scores(name))


@pytest.mark.parametrize(("name", "C"), [("epig", 1e6), ("mval", 1e-3)])
def test_a_very_wide_or_narrow_prior_matches_the_oracle(name, C):
    ours = strategies.score(name, *problem("wide")[:3], C=C)
    assert_exact(ours, oracle("wide", 2, True, C).scores(name))


@each
@pytest.mark.parametrize("rows", [50, 1200])
def test_a_part_of_the_pool_scores_as_it_does_in_the_whole(name, rows):
    X, y = table("narrow", rows)
    state, strategy = strategies.state_of(X, y, range(12)), strategies.get(name)
    whole = strategy.scores(state)
    part = [int(whole.argmax()), int(whole.argmin()), *range(30, 3, -2)]
    assert_exact(strategy.scores(state, state.candidates()[part]), whole[part])
    assert_exact(strategy.scores(state, state.X_pool[part]), whole[part])


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(
    ("name", "combine"),
    [
        ("margin", lambda first, second: second - first),
        ("bald", np.subtract),
        ("epig", np.subtract),
        ("badge", np.multiply),
        ("mval", np.multiply),
        ("tutor", lambda belief, T, learning, far: T + 3 * learning + far),
    ],
)
def test_the_terms_make_up_the_score(name, combine, classes):
    X, y = table("plane", 90, classes=classes)
    state, strategy = strategies.state_of(X, y, range(8)), strategies.get(name)
    _, *terms = strategy.terms(state, state.candidates()).values()
    assert_exact(combine(*terms), strategy.scores(state))


@each
@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("shape", ["plane", "sparse"])
def test_a_batch_holds_no_two_equal_rows(name, shape, classes):
    X, y = table(shape, 40, classes=classes)
    X, y = stored(shape, np.tile(X, (5, 1))), np.tile(y, 5)
    queried = strategies.run(name, X, y, range(classes), budget=20, batch=10).queried
    assert [len(set(batch % 40)) for batch in queried.reshape(2, 10)] == [10, 10]


@each
@pytest.mark.parametrize("X", [np.zeros((9, 3)), np.full((9, 3), 0.1), np.eye(9), np.eye(2)])
def test_it_starts_without_labels_on_rows_that_tell_nothing(name, X):
    learner = strategies.Learner(X, name, classes=[0, 1])
    for row in range(len(X)):
        assert np.isfinite(learner.scores()).all()
        assert len(set(learner.ask(3))) == min(3, len(X) - row)
        learner.tell([row], [row % 2])


@each
def test_a_large_pool_needs_no_table_of_pool_by_pool(name):
    X, y = table("narrow", 8000)
    tracemalloc.start()
    strategies.run(name, X, y, range(10), budget=1)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < len(X) ** 2 * 8 / 4


def test_epig_is_close_to_sampling_the_logistic_posterior():
    (model,) = oracle("narrow", 2, True, 100.0).models
    weights = np.random.default_rng(0).multivariate_normal(model.w, posterior(model), 100_000)
    P = expit(np.multiply.outer([1, -1], model.U @ weights.T))
    joint = np.einsum("axs,bus->abxu", P, P, optimize=True) / len(weights)
    alone = entr(P.mean(axis=2)).sum(axis=0)
    sampled = (alone[:, None] + alone - entr(joint).sum(axis=(0, 1))).mean(axis=1)
    ours = strategies.score("epig", *problem("narrow")[:3])
    np.testing.assert_allclose(ours, sampled, rtol=0.05)


@pytest.mark.parametrize("classes", [2, 3])
def test_badge_starts_from_the_longest_gradient_and_draws_by_squared_distance(classes):
    X, y = table("plane", 14, classes=classes)
    gradients = LaterOracle(X[:8], y[:8], X[8:], C=1.0).gradients()
    first = np.linalg.norm(gradients, axis=1).argmax()
    distances = np.square(gradients - gradients[first]).sum(axis=1)
    runs = (strategies.run("badge", X, y, range(8), 2, 1.0, seed, batch=2) for seed in range(400))
    batches = np.array([run.queried - 8 for run in runs])
    assert set(batches[:, 0]) == {first}
    shares = np.bincount(batches[:, 1], minlength=6) / len(batches)
    np.testing.assert_allclose(shares, distances / distances.sum(), atol=0.075)  # three deviations


def test_badge_spreads_its_batch_when_the_model_is_sure_of_everything():
    X, y = table("plane", 10)
    learner = strategies.Learner(np.tile(X, (9, 1)), "badge", classes=[-1, 1], model="forest")
    learner.tell([0], y[:1])
    assert len(set(learner.ask(10) % 10)) == 10


def test_tutor_ranks_what_is_beyond_its_shortlist_by_the_distance():
    X, y, pool, _ = problem("plane", pool=90)
    ours = strategies.score("tutor", X, y, pool)
    assert_exact(ours, LaterOracle(X, y, pool).scores("tutor"))
    by_margin = np.argsort(-strategies.score("entropy", X, y, pool))
    np.testing.assert_array_equal(np.argsort(-ours)[64:], by_margin[64:])


def test_copies_take_one_place_on_tutors_shortlist():
    X, y, pool, _ = problem("plane", pool=40)
    pool = np.vstack([pool, pool[[strategies.score("entropy", X, y, pool).argmax()] * 70]])
    state = strategies.state_of(np.vstack([X, pool]), np.resize(y, 118), range(len(y)))
    assert not strategies.get("tutor").terms(state, state.candidates())["off the shortlist"].any()


@pytest.mark.parametrize("classes", [2, 3])
def test_tutors_batch_is_what_it_would_ask_if_the_belief_answered(classes):
    X, y = table("plane", 18, classes=classes)
    labeled, answers = list(range(5)), list(y[:5])
    for _ in range(4):
        pool = np.delete(np.arange(len(y)), labeled)
        values, chances = lessons(LaterOracle(X[labeled], np.array(answers), X[pool]).models)
        labeled.append(pool[values.argmax()])
        answers.append(
            ([1, -1] if classes == 2 else range(3))[chances[:, values.argmax()].argmax()]
        )
    assert strategies.run("tutor", X, y, range(5), 4, batch=4).queried.tolist() == labeled[5:]


@pytest.mark.parametrize("name", ["badge", "tutor"])
def test_a_strategy_with_its_own_batches_takes_no_spread(name):
    with pytest.raises(strategies.InputError, match="spread"):
        strategies.get(f"{name}[spread=1]")
