from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit
from sklearn import metrics
from sklearn.multiclass import OneVsRestClassifier
from sklearn.svm import SVC

from explorer.data import Table, load
from explorer.settings import MEASURES, RunSettings, UserError
from explorer.trial import follow, make_trial, reference_levels, run_strategy
from tests.oracle import liblinear


def own_table(rows=101):
    rng = np.random.default_rng(0)
    X = rng.normal(50, 10, (rows, 3))
    X[::7, 1] = np.nan
    return Table("mine.csv", X, np.where(np.arange(rows) < 20, 1, -1), own=True)


def mean_alc(name, strategy, trials, **settings):
    runs = (make_trial(load(name), RunSettings(**settings), n) for n in range(trials))
    return np.mean([run_strategy(trial, strategy).curves["accuracy"].mean() for trial in runs])


def test_a_set_is_split_into_halves_with_a_starting_row_of_each_class():
    wine = load("wine")
    trial, other = (make_trial(wine, RunSettings(), number) for number in (0, 1))
    assert len(trial.y) == len(trial.y_test) == 89
    np.testing.assert_array_equal(trial.X, wine.X[trial.rows])
    assert len(np.unique(np.vstack([trial.X, trial.X_test]), axis=0)) == 178
    assert trial.y[list(trial.start)].tolist() == [-1, 1]
    assert set(trial.rows) != set(other.rows)


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"classes": 4, "batch": 4},
        {"model": "svm", "initial": 9},
        {"model": "svm", "classes": 3},
    ],
    ids=str,
)
def test_the_curves_are_scikit_learns_measures_before_and_after_each_round(settings):
    trial = make_trial(load("imbalanced"), RunSettings(budget=6, **settings))
    trace, truth = run_strategy(trial, "entropy", list(MEASURES)), trial.y_test
    assert len(truth) == 2000
    assert len(trial.start) == settings.get("initial", settings.get("classes", 2))
    assert trace.counts.tolist() == ([0, 4, 6] if "batch" in settings else list(range(7)))
    for step, count in enumerate(trace.counts):
        rows = [*trial.start, *trace.queried[:count]]
        model = SVC() if "model" in settings else OneVsRestClassifier(liblinear(tol=1e-10))
        values = model.fit(trial.X[rows], trial.y[rows]).decision_function(trial.X_test)
        P = expit(np.column_stack([-values, values]) if values.ndim == 1 else values)
        P /= P.sum(axis=1, keepdims=True)
        said = model.classes_[P.argmax(axis=1)]
        expected = {
            "accuracy": metrics.accuracy_score(truth, said),
            "balanced": metrics.balanced_accuracy_score(truth, said),
            "f1": metrics.f1_score(truth, said, average="macro"),
            "auc": metrics.roc_auc_score(
                truth, values if values.ndim == 1 else P, multi_class="ovr"
            ),
        }
        assert {m: curve[step] for m, curve in trace.curves.items()} == pytest.approx(
            expected, abs=1e-5
        )
    followed = follow(trial, trace.queried).curves["accuracy"]
    np.testing.assert_array_equal(followed, trace.curves["accuracy"])


def test_a_setting_in_a_name_is_the_same_run_as_the_runs_setting():
    plain, changed = (
        make_trial(load("wine"), RunSettings(**s)) for s in ({}, {"batch": 5, "C": 1})
    )
    for name in ("random", "ueer"):
        ours, theirs = run_strategy(plain, f"{name}[C=1,batch=5]"), run_strategy(changed, name)
        np.testing.assert_equal(vars(ours), vars(theirs))


def test_the_reference_is_the_model_with_every_label_of_the_pool():
    trial = make_trial(load("clusters"), RunSettings())
    for name, model in (("eer", liblinear(tol=1e-10)), ("eer[model=svm]", SVC())):
        accuracy = model.fit(trial.X, trial.y).score(trial.X_test, trial.y_test)
        assert reference_levels(trial, ["accuracy"], name) == {"accuracy": accuracy}


def test_relabelling_never_changes_the_start_and_dropping_changes_one_point():
    def start(**settings):
        trial = make_trial(load("imbalanced"), RunSettings(size=40, **settings))
        return trial.ids[list(trial.start)].tolist(), trial.y[list(trial.start)].tolist()

    first, second = start()[0]
    for point in range(40):
        assert start(edits=f"flip_{point},pos_0_0")[0] == [first, second]
    (kept, heir), labels = start(edits=f"drop_{second}")
    assert (kept, labels) == (first, [-1, 1])
    assert start(edits=f"drop_{second},flip_{heir}")[0] == [first, heir]
    assert start(start=(7, 9), edits="drop_7")[0][1] == 9


def test_edits_reach_every_class():
    plain = make_trial(load("spiral"), RunSettings(classes=3))
    edited = make_trial(load("spiral"), RunSettings(classes=3, edits="add_2_1_1,flip_0,flip_200"))
    assert (edited.y[0], edited.y[200]) == ((plain.y[0] + 1) % 3, 0)
    with pytest.raises(UserError, match="class 3"):
        make_trial(load("spiral"), RunSettings(classes=3, edits="add_3_1_1"))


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
        return run_strategy(trial, "entropy").curves["accuracy"][-1]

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
