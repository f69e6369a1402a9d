from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import balanced_accuracy_score

from explorer.data import Table, load
from explorer.settings import RunSettings, UserError
from explorer.trial import follow, make_trial, run_strategy
from tests.oracle import liblinear


def own_table(rows=101):
    rng = np.random.default_rng(0)
    X = rng.normal(50, 10, (rows, 3))
    X[::7, 1] = np.nan
    return Table("mine.csv", X, np.where(np.arange(rows) < 20, 1, -1), own=True)


def mean_alc(name, strategy, trials, **settings):
    runs = (make_trial(load(name), RunSettings(**settings), n) for n in range(trials))
    return np.mean([run_strategy(trial, strategy).alc for trial in runs])


def test_a_set_is_split_into_halves_with_a_starting_row_of_each_class():
    wine = load("wine")
    trial, other = (make_trial(wine, RunSettings(), number) for number in (0, 1))
    assert len(trial.y) == len(trial.y_test) == 89
    np.testing.assert_array_equal(trial.X, wine.X[trial.rows])
    assert len(np.unique(np.vstack([trial.X, trial.X_test]), axis=0)) == 178
    assert trial.y[list(trial.start)].tolist() == [-1, 1]
    assert set(trial.rows) != set(other.rows)


def test_the_curve_is_scikit_learns_test_accuracy_before_and_after_each_query():
    trial = make_trial(load("imbalanced"), RunSettings(budget=6))
    trace = run_strategy(trial, "ueer")
    assert len(trial.y_test) == 2000
    for step in range(7):
        rows = [*trial.start, *trace.queried[:step]]
        model = liblinear(tol=1e-10)
        said = model.fit(trial.X[rows], trial.y[rows]).predict(trial.X_test)
        assert trace.accuracy[step] == pytest.approx(np.mean(said == trial.y_test))
        balanced = balanced_accuracy_score(trial.y_test, said)
        assert trace.balanced_accuracy[step] == pytest.approx(balanced)
    np.testing.assert_array_equal(follow(trial, trace.queried).accuracy, trace.accuracy)


def test_a_users_table_is_split_by_class_and_cleaned_from_the_pool_alone():
    table = own_table()
    trial = make_trial(table, RunSettings())
    assert np.sum(trial.y > 0) == np.sum(trial.y_test > 0) == 10
    np.testing.assert_allclose([trial.X.mean(axis=0), trial.X.std(axis=0) - 1], 0, atol=1e-12)
    assert np.isfinite(trial.X_test).all()

    changed = table.X.copy()
    changed[np.setdiff1d(np.arange(101), trial.rows)] += 1000
    np.testing.assert_array_equal(make_trial(replace(table, X=changed), RunSettings()).X, trial.X)


@pytest.mark.parametrize(
    ("name", "features"),
    [("circles", "quadratic"), ("xor", "quadratic"), ("moons", "fourier"), ("xor", "fourier")],
)
def test_feature_maps_learn_what_a_line_cannot(name, features):
    def final(features):
        trial = make_trial(load(name), RunSettings(features=features, budget=60))
        np.testing.assert_allclose(trial.to_features(trial.points), trial.X)
        return run_strategy(trial, "entropy").accuracy[-1]

    assert final(features) > 0.94 > final("linear")


def test_a_projection_affects_only_drawing_unless_it_is_learned_on():
    whole, flat = (make_trial(load("wdbc"), RunSettings(learn_on=on)) for on in ("all", "axes"))
    assert (whole.X.shape[1], whole.to_features) == (30, None)
    np.testing.assert_array_equal(flat.X, whole.points)


def test_edits_keep_ids_and_the_starting_pair():
    plain = make_trial(load("gaussians"), RunSettings())
    edits = "drop_0,pos_5_6,move_200_7_8,flip_1"
    edited = make_trial(load("gaussians"), RunSettings(edits=edits))
    assert edited.ids.tolist() == list(range(1, 201))
    assert (edited.points[-1].tolist(), edited.y[-1], edited.y[0]) == ([7, 8], 1, -plain.y[1])
    assert edited.ids[list(edited.start)].tolist() == list(plain.start)
    with pytest.raises(UserError, match="point 0"):
        make_trial(load("gaussians"), RunSettings(edits="drop_0,flip_0"))


def test_clusters_trap_uncertainty_sampling():
    entropy, random = (mean_alc("clusters", name, 60, budget=30) for name in ("entropy", "random"))
    assert entropy < random - 0.02
