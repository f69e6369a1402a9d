import numpy as np
import pytest
from sklearn.multiclass import OneVsRestClassifier

import strategies
from explorer.data import load
from explorer.maps import Grid, explain, score_map
from explorer.maps.score import score_maps
from explorer.settings import RunSettings, UserError
from explorer.trial import make_trial, run_strategy
from tests.oracle import Oracle, assert_exact, extended, liblinear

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
    assert made.next_picks == (queried[5],)
    assert made.shades("rank").argmax() == made.shades("value").argmax() == made.values.argmax()


def test_the_map_of_random_is_flat_and_its_next_pick_is_the_runs():
    queried = run_strategy(TRIAL, "random").queried
    made = score_map(TRIAL, "random", queried[:5], GRID)
    assert (made.shades("rank") == 0.5).all()
    assert made.next_picks == (queried[5],)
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


@pytest.mark.parametrize("name", ["random", "entropy[spread=1]", "ueer", "eer[model=knn]"])
def test_the_next_picks_are_the_runs_next_round(name):
    trial = make_trial(load("gaussians"), RunSettings(size=20, classes=3, batch=3, budget=7))
    queried = run_strategy(trial, name).queried.tolist()
    for done in (0, 3, 6):
        made = score_map(trial, name, queried[:done], GRID)
        assert list(made.next_picks) == queried[done : done + 3]


def test_a_slow_map_comes_coarse_first_and_ends_as_the_plain_one():
    trial, grid = make_trial(load("moons"), RunSettings(size=12)), Grid(-3, 3, -3, 3, 16)
    with strategies.threads(1):
        first, *between, last = score_maps(trial, "eer[model=naive-bayes]", [], grid)
        plain = score_map(trial, "eer[model=naive-bayes]", [], grid)
    assert (first.values, first.whole, bool(first.boundary)) == (None, False, True)
    assert any(m.grid.resolution == 8 and m.seconds_left > 0 for m in between)
    assert (last.whole, last.grid, last.next_picks) == (True, grid, plain.next_picks)
    np.testing.assert_array_equal(last.values, plain.values)


def test_each_border_between_classes_is_drawn_once_and_explained_for_every_label():
    trial, grid = make_trial(load("gaussians"), RunSettings(classes=4)), Grid(-5, 5, -5, 5, 200)
    queried = run_strategy(trial, "random").queried
    rows = [*trial.start, *queried]
    model = OneVsRestClassifier(liblinear(tol=1e-10)).fit(trial.X[rows], trial.y[rows])
    drawn = np.vstack(score_map(trial, "entropy", queried, grid).boundary)
    values = np.sort(model.decision_function(drawn), axis=1)
    slopes = np.array([one.coef_[0] for one in model.estimators_])
    second, first = slopes[model.decision_function(drawn).argsort(axis=1)[:, -2:].T]
    distances = (values[:, -1] - values[:, -2]) / np.linalg.norm(first - second, axis=1)
    assert distances.max() < grid.x[1] - grid.x[0]
    said = grid.shaped(model.predict(grid.centres()))
    crossings = np.count_nonzero(np.diff(said, axis=0)) + np.count_nonzero(np.diff(said, axis=1))
    assert len(drawn) == pytest.approx(crossings, rel=0.03)
    why = explain(trial, "eer", queried, grid, (0.0, 0.0))
    assert why.labels == (0, 1, 2, 3)
    assert len(why.boundaries) == len(why.by_label["V(x, y)"]) == 4
    np.testing.assert_allclose(why.by_label["P(y|x)"], model.predict_proba([[0, 0]])[0], atol=1e-5)
