from contextlib import closing
from dataclasses import replace

import numpy as np
import psutil
import pytest
from sklearn.metrics import balanced_accuracy_score, f1_score, roc_auc_score
from sklearn.multiclass import OneVsRestClassifier

import synthetic
from explorer.benchmark import (
    Key,
    compare,
    in_memory,
    make_plan,
    read_results,
    run_plan,
    summarise,
    worker,
)
from explorer.data import Generated, Table, load_named
from explorer.report import answer
from explorer.settings import RunSettings, UserError
from explorer.trial import make_trial
from explorer.trial.forecast import Forecast, Timing
from tests.explorer.benchmark.running import outcomes, stored_rows
from tests.oracle import liblinear
from tests.processes import is_gone, wait_until

SETTINGS = RunSettings(budget=6, candidates=30)
NAMES = ["random", "entropy", "ueer"]


def run(path, sources, names, trials, jobs):
    return list(run_plan(make_plan(sources, names, SETTINGS, trials), path, jobs=jobs))


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    path = tmp_path_factory.mktemp("whole") / "results.sqlite"
    states = run(path, [load_named("wine"), Generated("xor")], NAMES, 3, jobs=2)
    assert [(s.done, s.total) for s in (states[0], states[-1])] == [(0, 18), (18, 18)]
    return path


def test_results_depend_on_no_order_subset_or_number_of_jobs(whole, tmp_path):
    path = tmp_path / "parts.sqlite"
    run(path, [Generated("xor")], ["ueer"], 2, jobs=1)
    first = stored_rows(path)
    last = run(path, [Generated("xor"), load_named("wine")], NAMES[::-1], 3, jobs=1)[-1]
    assert (last.resumed, last.done) == (2, 18)
    assert first.items() <= stored_rows(path).items()
    assert outcomes(path) == outcomes(whole)


def test_stored_rows_and_curves_are_what_scikit_learn_gets_from_those_rows(whole):
    wine, results = load_named("wine"), read_results(whole)
    assert results.settings == SETTINGS
    cell, trial = results.cells[Key("wine", "ueer", 2)], make_trial(wine, SETTINGS, 2)
    assert cell.start.tolist() == results.cells[Key("wine", "random", 2)].start.tolist()
    test = np.setdiff1d(np.arange(len(wine.y)), trial.rows)
    for count in range(7):
        rows = [*cell.start, *cell.queried[:count]]
        model = liblinear(tol=1e-10)
        said = model.fit(wine.X[rows], wine.y[rows]).predict(wine.X[test])
        assert cell.accuracy[count] == pytest.approx(np.mean(said == wine.y[test]))
        balanced = balanced_accuracy_score(wine.y[test], said)
        assert cell.balanced_accuracy[count] == pytest.approx(balanced)
        assert cell.f1[count] == pytest.approx(f1_score(wine.y[test], said, average="macro"))
        margins = model.decision_function(wine.X[test])
        assert cell.auc[count] == pytest.approx(roc_auc_score(wine.y[test], margins))
    whole_pool = model.fit(wine.X[trial.rows], wine.y[trial.rows]).score(wine.X[test], wine.y[test])
    assert results.cells[Key("wine", "random", 2)].reference["accuracy"] == pytest.approx(
        whole_pool
    )
    assert cell.majority_rate == pytest.approx(np.mean(wine.y[test] < 0))
    assert cell.cpu_seconds > 0


def test_classes_batches_a_start_and_a_model_are_what_scikit_learn_gets(tmp_path):
    iris, settings = load_named("iris"), RunSettings(budget=10, batch=4, initial=9, test_share=0.3)
    names = ["entropy", "entropy[model=naive-bayes,batch=5]"]
    plan = make_plan([iris], names, settings, 2)
    list(run_plan(plan, tmp_path / "r", jobs=1))
    results = read_results(tmp_path / "r")
    summary = summarise(results, "f1")
    other = next(name for name in plan.strategies if name.startswith("entropy["))
    assert summary.baselines == {"entropy": "random", other: other.replace("entropy", "random")}
    assert [summary.sets[0].counts[name].tolist() for name in ("entropy", other)] == [
        [0, 4, 8, 10],
        [0, 5, 10],
    ]
    assert (summary.sets[0].chance, len(results.datasets["iris"].classes)) == (1 / 3, 3)
    cell, pool = results.cells[Key("iris", "entropy", 1)], make_trial(iris, settings, 1).rows
    rows, test = [*cell.start, *cell.queried[:8]], np.setdiff1d(np.arange(150), pool)
    model = OneVsRestClassifier(liblinear(tol=1e-10)).fit(iris.X[rows], iris.y[rows])
    assert (len(cell.start), len(test)) == (9, 45)
    said, chances = model.predict(iris.X[test]), model.predict_proba(iris.X[test])
    assert cell.f1[2] == pytest.approx(f1_score(iris.y[test], said, average="macro"))
    assert cell.auc[2] == pytest.approx(roc_auc_score(iris.y[test], chances, multi_class="ovr"))


def test_every_set_gets_a_trial_before_any_gets_its_second():
    plan = make_plan([Generated("xor"), Generated("moons")], NAMES, SETTINGS, 2)
    assert [key.trial for key in plan.cells()] == [0] * 6 + [1] * 6


def test_closing_the_run_stops_a_cell_that_never_ends(tmp_path):
    def endless(state, candidates):
        import time

        time.sleep(10_000)

    path, others = tmp_path / "r.sqlite", set(psutil.Process().children())
    plan = make_plan([Generated("xor")], ["random", endless], SETTINGS, 1)
    with closing(run_plan(plan, path, jobs=1)) as states:
        next(state for state in states if state.done == 1)
        assert list(read_results(path).cells) == [Key("xor", "random", 0)]
        (busy,) = set(psutil.Process().children()) - others
    wait_until(lambda: is_gone(busy))
    assert not read_results(path).failures


def test_a_worker_of_another_version_refuses():
    with pytest.raises(UserError, match=r"this is 0\.0\.1\. Install the same"):
        worker.perform(None, worker.Job("0.0.1", SETTINGS, 0, b""), worker.run_cell)


def test_comparing_answers_from_the_fifth_trial_on_and_leaves_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(in_memory, "FIRST_ANSWER_SECONDS", 1000)
    others = set(psutil.Process().children())
    updates = list(compare(replace(load_named("wine"), own=True), NAMES, SETTINGS, 8))
    trials = [summarise(results).sets[0].trials for _, results in updates if results]
    assert (min(trials) >= 5, trials[-1], updates[-1][0].done) == (True, 8, 24)
    assert not list(tmp_path.rglob("*.sqlite*"))
    assert set(psutil.Process().children()) <= others


def test_comparing_caps_the_candidates_where_an_answer_would_be_slow_and_says_so(monkeypatch):
    slow = Forecast({("big", "eer"): Timing(1998, {32: 10.0, 256: 80.0})})
    monkeypatch.setattr(in_memory, "forecasts", lambda jobs, pairs: [slow])
    table = Table("big", *synthetic.sample("xor", 4000, seed=0), own=True)
    *_, (_, results) = compare(table, ["eer"], RunSettings(budget=3), 1)
    summary, cap = summarise(results), results.settings.candidates
    assert cap <= 1000
    assert f"at most {cap:,} candidates" in answer(summary, summary.sets[0]).basis
