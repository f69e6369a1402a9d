"""The Explore page's runs are those of the command line, also where they come in pieces."""

import shutil
from itertools import count

import numpy as np
import pytest

import strategies
from explorer.app.explore import runs
from explorer.app.explore.layers import panel_marks
from explorer.app.opening import launch_for
from explorer.app.sidebar import OF_DRAFT, StrategyDraft
from explorer.app.state import actions
from explorer.app.state.link import Link, read_link
from explorer.app.state.tab import Tab
from explorer.data import load
from explorer.figures import prepare
from explorer.maps import score_map
from explorer.trial import run_strategy
from tests.command import ROOT
from tests.explorer.app.screen import SMALL, Screen
from tests.explorer.data.sample import as_csv, patients


def test_a_slow_classifier_shows_the_time_left_and_a_coarse_map_first(monkeypatch):
    monkeypatch.setattr(runs, "INTERIM_SECONDS", 0)
    name = "eer[model=naive-bayes]"
    link = Link().with_(size=12, budget=2, step=1, resolution=16, strategies=["entropy", name])
    seen = [one for one in runs.LatestRuns().contents(load("moons"), link) if one]
    first_round = [one for one in seen if one.behind == {name: 0}]
    assert any(one.seconds_left > 0 for one in first_round)
    assert first_round[-1].maps["entropy"].scores.whole  # the quick one has not waited
    sides = [len(values) for one in seen if (values := one.maps[name].scores.values) is not None]
    assert (sides[0], sides[-1], seen[-1].whole, seen[-1].seconds_left) == (8, 16, True, 0)

    last = seen[-1]
    trace = run_strategy(last.trial, name)
    np.testing.assert_array_equal(last.curves[name].values, trace.curves["accuracy"])
    expected = score_map(last.trial, name, trace.queried[:1], last.grid)
    np.testing.assert_allclose(last.maps[name].scores.values, expected.values)


def test_a_strategy_with_a_memory_asks_as_in_a_run_and_its_star_is_its_next_query():
    calls = count()

    @strategies.strategy
    def alternating(state, candidates):
        return candidates.X[:, 0] * (-1) ** next(calls)

    screen = Screen(f"{SMALL}&strategies=alternating&budget=6")
    queried = run_strategy(screen.trial, "alternating").queried.tolist()
    for step in (4, 1, 2, 5):
        screen.change(step=step)
        scores = screen.content.maps["alternating"].scores
        assert [*scores.queried, *scores.next_picks] == queried[: step + 1]


def test_a_batch_appears_together_beside_single_queries():
    screen = Screen(f"{SMALL}&strategies=entropy,entropy[batch=4]&budget=10&step=2&classes=3")
    assert screen.content.last_step == 10
    marks = panel_marks(screen.content, "entropy[batch=4]")
    assert [mark.number for mark in marks if mark.number] == [*"11112222"]
    assert sum(mark.shape == "star" for mark in marks) == 2  # the budget has two left
    assert len({(mark.shape, mark.fill) for mark in marks[:3]}) == 3


def test_a_strategy_that_needs_weights_says_so_and_comes_back_with_them():
    screen = Screen(f"{SMALL}&strategies=entropy,mli&C=10&budget=2")
    screen.change(model="knn")
    assert "weights" in screen.content.maps["mli"]
    assert read_link(screen.link.query, []) == (screen.link, [])
    screen.change(model="logistic")
    assert screen.content.maps["mli"].scores.whole


def test_composing_adds_a_panel_for_each_value():
    draft = StrategyDraft().with_("strategy", "ceer").with_(f"{OF_DRAFT}alpha", "1, 2, 4")
    link = actions.add_strategies(Link().with_(strategies="eer"), draft.name)
    link = actions.add_strategies(link, StrategyDraft().with_(f"{OF_DRAFT}C", "10").name)
    assert [*link.panels] == ["eer", "ceer", "ceer[alpha=2]", "ceer[alpha=4]", "loss:best[C=10]"]
    assert [*actions.change(link, alpha=2).panels][1:3] == ["ceer", "ceer[alpha=4]"]


@pytest.mark.parametrize("kind", ["score", "difference"])
def test_the_server_opens_on_an_exported_figure(tmp_path, kind):
    settings = {"size": 20, "strategies": "mmc", "resolution": 16, "C": 3}
    prepare(kind, **settings, repetitions=6).save(tmp_path / "a.pdf")
    link = Tab(launch_for(tmp_path / "a.pdf", None, {"seed": "4"}, ())).link
    assert link.page == ("explore" if kind == "score" else "preferences")
    assert link.with_(**settings, seed=4) == link


def test_the_server_opens_on_a_trajectorys_last_step_and_on_a_benchmarks_measure(tmp_path):
    prepare("trajectory", strategies="mmc", budget=12, size=20).save(tmp_path / "a.pdf")
    assert Tab(launch_for(tmp_path / "a.pdf", None, {}, ())).link["step"] == (12,)
    results = shutil.copy(ROOT / "tests/fixtures/0.1.0/results.sqlite", tmp_path)
    shown = {"measure": "balanced", "hide": "bands", "rename": "random=Chance"}
    prepare("curves", results=results, **shown).save(tmp_path / "b.pdf")
    link = Tab(launch_for(tmp_path / "b.pdf", results, {}, ())).link
    assert link.with_(**shown, page="benchmark") == link


def test_the_server_opens_on_a_file_read_as_its_flags_say(tmp_path):
    (file := tmp_path / "a, b.csv").write_bytes(as_csv(patients()))
    flags = {"dataset": f'"{file}"', "label": "town", "drop": "visits"}
    tab = Tab(launch_for(None, None, flags, ()))
    assert (tab.link.dataset, tab.link["label"], tab.notices) == ("a, b.csv", "town", [])
    assert ("visits" in tab.tables["a, b.csv"].columns, tab.launch.paths) == (
        False,
        {file.name: file},
    )
