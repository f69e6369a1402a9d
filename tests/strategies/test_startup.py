import pytest
from scipy import sparse

import strategies
from strategies.kernels import (
    contest,
    descent,
    label_information,
    one_vs_rest,
    sums,
    variance,
    variance_bound,
)
from tests.strategies.problems import SHAPES, problem, stored


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("classes", [2, 3])
def test_nothing_compiles_after_the_warm_up(classes, shape):
    """If anything did, a benchmark would store the wait as a strategy's cost."""
    strategies.warm_up()
    X, y, pool, candidates = problem(shape, classes=classes)
    X, pool, candidates = (stored(shape, part) for part in (X, pool, candidates))
    rows = sparse.vstack([X, pool]) if sparse.issparse(X) else [*X, *pool]
    for name in strategies.names():
        strategies.score(name, X, y, pool, candidates)
        strategies.run(name, rows, [*y, *[y[0]] * pool.shape[0]], range(len(y)), 3)
    kernels = (
        contest.contest,
        descent.descend,
        sums.sum_loss,
        sums.sum_entropy,
        variance.sum_variance,
        variance_bound.bound_variance,
        one_vs_rest.sum_entropy_by_label,
        label_information.mean_information,
    )
    assert [len(kernel.signatures) for kernel in kernels] == [1] * 8
