import numpy as np
import pytest

import strategies
from strategies.fitting import TIGHT
from tests.strategies.problems import SHAPES, stored, table


@pytest.mark.parametrize("C", [1.0, 1e4])
@pytest.mark.parametrize("shape", SHAPES)
def test_margins_at_any_points_are_those_of_a_fresh_fit(shape, C):
    labeled = SHAPES[shape][0]
    X, y = table(shape, labeled + 10)
    X[labeled], X[-1] = X[0] + 1e-6 * X[labeled], X[1] + 1e-6 * X[-1]
    state = strategies.state_of(stored(shape, X[:-4]), y[:-4], range(labeled), C)
    kinds = state.candidates()[:4], state.candidates(stored(shape, X[-4:]))
    for added in kinds:
        refit = state.fit.refit(added.points, None, TIGHT)
        fresh = [state.supposing(added.X[[i]], label) for label in (1, -1) for i in range(4)]
        for others in kinds:
            expected = [one.margin(others.X) for one in fresh]
            np.testing.assert_allclose(refit.margins_at(others), expected, atol=1e-8)
