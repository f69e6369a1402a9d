import numpy as np
import pytest

from explorer.data import load
from explorer.maps import Grid, explain, score_map
from explorer.settings import RunSettings, UserError
from explorer.trial import make_trial, run_strategy
from tests.oracle import Oracle, assert_exact, extended

TRIAL = make_trial(load("tilted-u"), RunSettings(size=30))
GRID = Grid(-4, 4, -3, 5, 4)


def oracle_at(queried, candidates):
    labeled = [*TRIAL.start, *queried]
    pool = np.delete(TRIAL.X, labeled, axis=0)
    return Oracle(TRIAL.X[labeled], TRIAL.y[labeled], pool, candidates)


@pytest.mark.parametrize("name", ["eer", "umli", "aal"])
def test_a_map_holds_the_scores_of_its_cells_with_row_0_at_the_bottom(name):
    queried = run_strategy(TRIAL, name).queried
    made = score_map(TRIAL, name, queried[:5], GRID)
    cells = [[x, y] for y in (-2, 0, 2, 4) for x in (-3, -1, 1, 3)]
    assert_exact(made.values.ravel(), oracle_at(queried[:5], np.array(cells)).scores(name))
    assert_exact(made.pool_scores, oracle_at(queried[:5], None).scores(name))
    assert made.next_pick == queried[5]
    assert made.shades("rank").argmax() == made.shades("value").argmax() == made.values.argmax()


def test_the_map_of_random_is_flat_and_its_next_pick_is_the_runs():
    queried = run_strategy(TRIAL, "random").queried
    made = score_map(TRIAL, "random", queried[:5], GRID)
    assert (made.shades("rank") == 0.5).all()
    assert made.next_pick == queried[5]
    with pytest.raises(UserError, match="equally likely"):
        explain(TRIAL, "random", queried[:5], GRID, (0.0, 0.0))


def test_a_projection_has_scores_on_the_pool_alone():
    made = score_map(make_trial(load("wine"), RunSettings()), "eer", [], GRID)
    assert (made.values, len(made.pool_scores)) == (None, 87)
    assert "projection" in made.remark


def test_an_explanation_gives_the_terms_the_rank_and_both_boundaries():
    queried = run_strategy(TRIAL, "ueer").queried[:4]
    why = explain(TRIAL, "ueer", queried, GRID, (0.5, -1.0))
    oracle = oracle_at(queried, np.array([[0.5, -1.0]]))
    np.testing.assert_allclose(why.by_label["P(y|x)"], oracle.P[:, 0], rtol=1e-7)
    np.testing.assert_allclose(why.by_label["V(x, y)"], oracle.table("entropy")[:, 0], rtol=1e-7)
    assert why.rank == 1 + np.sum(oracle_at(queried, None).scores("ueer") > why.score)
    for (line,), [(_, _, weights)] in zip(why.boundaries, oracle.refitted, strict=True):
        np.testing.assert_allclose(extended(line) @ weights, 0, atol=1e-6)
