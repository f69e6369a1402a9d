from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

import strategies
from explorer.data import Generated, load_named
from explorer.maps import clock, repetitions
from explorer.maps.repetitions import Repeater, repeat
from explorer.settings import RunSettings
from explorer.trial import make_trial, run_strategy
from explorer.trial.forecast import Forecast, Timing
from tests.oracle import liblinear

SET, SETTINGS = Generated("gaussians"), RunSettings(size=30, budget=5)


def whole(coming):
    *_, last = coming
    return last


def assert_same(runs, other, names):
    for name in names:
        np.testing.assert_array_equal(runs.queries[name], other.queries[name])
        np.testing.assert_array_equal(runs.curves[name], other.curves[name])


def test_dropping_adding_and_stopping_repeat_no_run_and_change_none(monkeypatch):
    names = ["random", "entropy", "mmc"]
    fresh, made = whole(repeat(SET, SETTINGS, names, 30, measure="f1", jobs=1)), []

    def counting(trial, strategy, measures):
        made.append((strategy.name, trial.number))
        return run_strategy(trial, strategy, measures)

    monkeypatch.setattr(repetitions, "run_strategy", counting)
    repeater = Repeater(SET, SETTINGS, "f1")
    with closing(repeater.repeat(["random", "entropy"], 30, jobs=1)) as coming:
        first = next(coming)
    early = first.queries["entropy"].copy()
    assert list(whole(repeater.repeat(["entropy"], 20, jobs=1)).queries) == ["entropy"]
    assert_same(whole(repeater.repeat(names, 30, jobs=1)), fresh, names)
    (fewer,) = repeater.repeat(["mmc"], 7, jobs=1)
    assert (first.done, fewer.done, len(fewer.curves["mmc"])) == (1, 7, 7)
    assert len(made) == len(set(made)) == 90
    np.testing.assert_array_equal(first.queries["entropy"], early)


def test_slow_runs_go_to_workers_with_progress_before_the_first_result(monkeypatch):
    names, told = ["random", "ueer"], []
    here = whole(repeat(SET, SETTINGS, names, 6, measure="auc", jobs=1))
    monkeypatch.setattr(repetitions, "LARGE_POOL", 0)
    coming = repeat(SET, SETTINGS, names, 6, measure="auc", progress=lambda *now: told.append(now))
    there = whole(coming)
    assert_same(there, here, names)
    assert (told[0], told[-1], there.seconds_left) == ((0, 6), (6, 6), 0)
    assert (there.chance, there.reference) == (0.5, pytest.approx(here.reference))


def test_the_reference_is_the_mean_score_with_all_the_pools_labels():
    wine = load_named("wine")
    runs = whole(repeat(wine, SETTINGS, ["random"], 4, measure="accuracy", jobs=1))
    trials = [make_trial(wine, SETTINGS, number) for number in range(4)]
    scores = [liblinear(tol=1e-10).fit(t.X, t.y).score(t.X_test, t.y_test) for t in trials]
    assert runs.reference == pytest.approx(np.mean(scores))


def test_classes_and_batches():
    settings = replace(SETTINGS, classes=3, batch=2)
    runs = whole(repeat(SET, settings, ["entropy", "entropy[batch=4]"], 3, measure="balanced"))
    counts = {name: made.tolist() for name, made in runs.counts.items()}
    assert counts == {"entropy": [0, 2, 4, 5], "entropy[batch=4]": [0, 4, 5]}
    assert (runs.queries["entropy"].shape, runs.curves["entropy"].shape) == ((3, 5, 2), (3, 4))
    assert (list(runs.class_points), runs.chance) == ([0, 1, 2], 1 / 3)


def test_a_strategy_that_fails_stops_no_other():
    @strategies.strategy
    def broken(state, candidates):
        return 1 / 0

    runs = whole(repeat(SET, SETTINGS, ["broken", "random"], 5, jobs=1))
    assert (list(runs.queries), list(runs.failures), runs.done) == (["random"], ["broken"], 5)
    assert whole(repeat(SET, SETTINGS, ["broken"], 5, jobs=1)).done == 5


def test_long_work_says_so_at_once_and_moves_on_between_two_runs(monkeypatch):
    now, told = [0.0], []
    monkeypatch.setattr(clock, "monotonic", lambda: now[0])
    timings = {
        ("set", "random"): Timing(20_000, {32: 0.0, 256: 0.0}),
        ("set", "eer"): Timing(20_000, {32: 0.32, 256: 2.56}),
    }
    ticking, finished = clock.Clock(SETTINGS, 100, told.append), {"random": 2, "eer": 0}
    assert ticking.done(finished) == 1
    ticking.start(Forecast(timings), workers=2)
    now[0] = 50
    assert ticking.done(finished) == pytest.approx(0.5)
    now[0] = 1000
    assert ticking.done(finished) == pytest.approx(2)
    assert told == [
        "This will take about 2.8 hours. `candidates=1000` would cut that to about 8 min."
    ]
    assert ticking.done({"random": 100, "eer": 100}) == 100


def test_real_runs_are_timed_for_that_notice(monkeypatch):
    monkeypatch.setattr(repetitions, "LARGE_POOL", 0)
    monkeypatch.setattr(clock, "LONG_SECONDS", 1e-9)
    told = []
    with closing(repeat(SET, SETTINGS, ["ueer"], 50, tell=told.append)) as coming:
        assert next(coming).done < 50
    (notice,) = told
    assert notice.startswith("This will take about")
