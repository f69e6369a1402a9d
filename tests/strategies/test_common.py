"""Properties that every registered strategy must have."""

import gc
import weakref

import numpy as np
import pytest
from scipy import sparse

import strategies
from tests.oracle import assert_exact, tolerance
from tests.strategies.problems import SHAPES, problem, stored, table

everyone = pytest.mark.parametrize("name", strategies.names())
by_the_data = pytest.mark.parametrize("name", [n for n in strategies.names() if n != "random"])
any_shape = pytest.mark.parametrize("shape", SHAPES)
any_classes = pytest.mark.parametrize("classes", [2, 3])


@everyone
def test_it_has_a_sentence_and_a_formula(name):
    strategy = strategies.get(name.upper())
    assert strategy.name == name
    assert strategy.summary.endswith(".")
    assert strategy.formula


@everyone
@any_shape
@any_classes
def test_a_run_queries_the_largest_score(name, shape, classes):
    X, y = table(shape, 40, seed=1, classes=classes)
    X, labeled = stored(shape, X), list(range(classes))
    for row in strategies.run(name, X, y, labeled, budget=5, seed=3).queried:
        pool = np.delete(np.arange(len(y)), labeled)
        scores = strategies.score(name, X[labeled], y[labeled], X[pool], seed=3)
        assert row == pool[scores.argmax()]
        labeled.append(row)


@everyone
def test_the_pools_labels_are_never_seen(name):
    X, y = table("narrow", 40)
    queried = strategies.run(name, X, y, [0, 1], budget=8).queried
    changed = -y
    changed[[0, 1, *queried[:-1]]] *= -1
    np.testing.assert_array_equal(strategies.run(name, X, changed, [0, 1], 8).queried, queried)


@everyone
@any_shape
def test_duplicates_are_each_queried_once_until_the_pool_is_empty(name, shape):
    X, y = table(shape, 6)
    X, y = np.tile(X, (3, 1)), np.concatenate([y, y, -y])
    queried = strategies.run(name, stored(shape, X), y, [0, 1], budget=1000).queried
    assert sorted(queried) == list(range(2, 18))


@by_the_data
@any_shape
def test_a_tie_goes_to_the_first_row(name, shape):
    X, y = table(shape, 150)
    X, y = np.vstack([X, X[40:]]), np.append(y, y[40:])
    assert strategies.run(name, stored(shape, X), y, range(40), budget=1).queried[0] < 150


@by_the_data
@any_shape
def test_order_class_names_and_rotation_do_not_matter(name, shape):
    X, y, pool, _ = problem(shape)
    rng = np.random.default_rng(0)
    turn, order = np.linalg.qr(rng.normal(size=(X.shape[1],) * 2))[0], rng.permutation(len(pool))
    changed = strategies.score(name, X[::-1] @ turn, -y[::-1], pool[order] @ turn)
    assert_exact(changed, strategies.score(name, X, y, pool)[order])


@by_the_data
@any_shape
def test_sparse_and_dense_agree(name, shape):
    X, y, pool, candidates = problem(shape)
    as_sparse = sparse.csc_matrix(X), y, sparse.coo_array(pool), sparse.csr_matrix(candidates)
    assert_exact(strategies.score(name, *as_sparse), strategies.score(name, X, y, pool, candidates))


@by_the_data
@any_shape
def test_a_pool_point_scores_the_same_as_a_candidate(name, shape):
    X, y, pool, _ = problem(shape)
    as_candidates, own = (strategies.score(name, X, y, pool, given) for given in (pool, None))
    if name == "aal":  # which leaves a pool point out of its own density
        assert (as_candidates >= own).all()
    else:
        assert_exact(as_candidates, own)


@everyone
def test_threads_do_not_change_a_map(name):
    X, y, pool, _ = problem("plane", pool=100)
    grid = np.random.default_rng(0).uniform(-4, 4, (5000, 2))
    with strategies.threads(1):
        alone = strategies.score(name, X, y, pool, grid)
    with strategies.threads(3):
        assert_exact(strategies.score(name, X, y, pool, grid), alone)


@everyone
def test_a_cap_on_the_candidates_is_seeded_and_idle_when_large(name):
    X, y = table("plane", 60)

    def queried(**options):
        return strategies.run(name, X, y, [0, 1], budget=10, **options).queried.tolist()

    assert queried(max_candidates=3) == queried(max_candidates=3) != queried()
    assert queried(max_candidates=3, seed=1) != queried(max_candidates=3)
    assert queried(max_candidates=60) == queried()


@by_the_data
@any_shape
@any_classes
def test_scoring_a_subset_is_indexing_the_whole_pools_scores(name, shape, classes):
    X, y = table(shape, 50, classes=classes)
    state, strategy = strategies.state_of(stored(shape, X), y, range(9)), strategies.get(name)
    whole, some = strategy.scores(state), [3, 4, 17, 40]
    part = strategy.scores(state, state.candidates()[some])
    np.testing.assert_allclose(part, whole[some], rtol=0, atol=tolerance(whole))


@everyone
@any_classes
@pytest.mark.parametrize("model", ["logistic", "naive-bayes"])
def test_batches_use_up_the_pool_with_any_model_or_it_says_why_not(name, classes, model):
    X, y = table("plane", 12, classes=classes)

    def queried():
        return strategies.run(name, X, y, range(classes), 99, batch=4, model=model).queried

    if model != "logistic" and strategies.get(name).needs_weights:
        with pytest.raises(strategies.InputError, match="needs the weights"):
            queried()
    else:
        assert sorted(queried()) == list(range(classes, 12))


@everyone
@any_classes
def test_a_runs_tables_are_freed_as_soon_as_it_is_dropped(name, classes):
    X, y = table("wide", 20, classes=classes)
    strategies.warm_up()
    gc.disable()
    try:
        problem = weakref.ref(strategies.run(name, X, y, range(classes), 2).learner.state.problem)
        assert problem() is None
    finally:
        gc.enable()


def test_random_is_uniform_over_seeds():
    X, y = table("plane", 7)
    first = [
        strategies.run("random", X, y, [0, 1], 1, seed=seed).queried[0] for seed in range(1000)
    ]
    assert np.abs(np.bincount(first)[2:] - 200).max() < 50  # four standard deviations
