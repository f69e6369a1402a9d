"""What the user's actions do to the view, and what Explore then shows. No browser."""

import random

import numpy as np
import pytest

from explorer.app.explore import tools
from explorer.app.explore.layers import panel_lines, panel_marks, pool_dots
from explorer.app.state import actions
from explorer.app.state.controls import in_page_words
from explorer.app.state.link import ADDING, read_link
from explorer.app.state.scenes import SCENES
from explorer.figures import palette
from explorer.maps import YOU
from explorer.settings import LAYERS
from explorer.trial import follow, run_strategy
from tests.explorer.app.screen import SMALL, Screen
from tests.oracle import Oracle

SETTINGS = {
    "dataset": ["gaussians", "moons", "imbalanced", "spiral"],
    "size": [10, 20, 30],
    "classes": [2, 3],
    "C": [1, 100],
    "budget": [1, 3, 6, 40],
    "batch": [1, 1, 2, 4],
    "initial": [None, 4],
    "features": ["linear", "quadratic"],
    "seed": [0, 1, 2],
    "model": ["logistic", "logistic", "naive-bayes"],
    "measure": [None, "f1"],
    "step": [0, 2, 50],
}


def chosen_part(link):
    return link.with_(**{name: type(link)()[name] for name in actions.LOOKING})


def assert_is_consistent(screen):
    link, content, trial = screen.link, screen.content, screen.trial
    assert read_link(link.query, []) == (link, [])
    assert content.link == link
    assert 0 <= content.step <= content.last_step <= trial.budget
    assert len(content.picks) <= trial.budget
    for name, shown in content.maps.items():
        if isinstance(shown, str):
            assert shown == link.panels[name]
            continue
        made = content.curves[name].at(content.step)[0]
        assert len({*trial.start, *shown.scores.queried}) == len(trial.start) + made
        assert len(panel_marks(content, name)) >= len(trial.start)
        assert all(np.isfinite(line.points).all() for line in panel_lines(content, name))


@pytest.mark.parametrize("seed", range(4))
def test_a_random_walk_over_all_actions(seed):
    rng, screen = random.Random(seed), Screen(f"{SMALL}&budget=4&strategies=entropy,mli")
    tab, done, undone = screen.tab, [], []

    def edit():
        tool = rng.choice([*ADDING[: len(screen.trial.labels)], "flip", "drop", "move"])
        before, starts, point = screen.pool(), screen.starts(), rng.choice([*screen.pool()])
        here = [rng.uniform(-1, 1), rng.uniform(-1, 1)]
        if tool == "move":
            screen.move(point, here)
        else:
            screen.click(tool, here if tool in ADDING else point)
        after = screen.pool()
        changed = {key for key in before | after if before.get(key) != after.get(key)}
        assert changed == (set() if tab.notices else {max(after) if tool in ADDING else point})
        assert set(starts) - set(screen.starts()) <= (changed if tool == "drop" else set())

    def setting():
        name = rng.choice([*SETTINGS])
        screen.change(**{name: rng.choice(SETTINGS[name])})

    moves = [
        *[edit, setting] * 3,
        *[lambda: screen.click("play", [rng.gauss(0, 1), rng.gauss(0, 1)])] * 2,
        lambda: screen.click("start", rng.choice(screen.others())),
        lambda: screen.click("why", rng.choice([rng.choice([*screen.pool()]), [0.1, 0.2]])),
        lambda: screen.change(**actions.UNTOUCHED),
        lambda: screen.do(tab.apply, actions.switch_layer, rng.choice(LAYERS)),
        lambda: screen.do(tab.apply, actions.switch_strategy, rng.choice(["entropy", "mmc"])),
        lambda: screen.do(tab.apply, actions.zoom, [-2, rng.uniform(0, 2), -1, 1]),
    ]
    for _ in range(100):
        before, luck = chosen_part(screen.link), rng.random()
        if luck < 0.25:
            back, forth = (done, undone) if luck < 0.15 else (undone, done)
            screen.do(tab.undo if back is done else tab.redo)
            assert chosen_part(screen.link) == (back[-1] if back else before)
            if back:
                back.pop()
                forth.append(before)
        else:
            rng.choice(moves)()
            if chosen_part(screen.link) != before:
                done.append(before)
                undone.clear()
        assert not any("went wrong" in notice for notice in tab.notices)
        assert (tab.history.can_undo, tab.history.can_redo) == (bool(done), bool(undone))
        assert_is_consistent(screen)


def test_undo_takes_back_the_last_action_and_leaves_the_step_alone():
    screen = Screen()
    screen.click("pos", [0.3, 0.4])
    screen.change(C=1)
    screen.change(step=3)
    screen.do(screen.tab.undo)
    assert (screen.link["C"], len(screen.link["edits"]), screen.link["step"]) == (100, 1, (3,))


def test_one_drag_of_a_slider_is_one_action_and_undoing_it_brings_the_edits_back():
    screen = Screen()
    screen.click("flip", 3)
    edited, entry = screen.link, screen.tab.entry
    for size in (50, 100, 50):
        screen.do(screen.tab.change, size=size, gesture=1)
    assert (screen.link["edits"], screen.tab.entry) == ((), entry + 1)
    screen.do(screen.tab.undo)
    assert screen.link == edited


def test_undo_leaves_a_scene_whole_or_not_at_all():
    trap, screen = SCENES["trap"], Screen()
    before = screen.link
    screen.do(screen.tab.apply, trap.seen_from)
    from_link = Screen(screen.link.query)
    screen.do(screen.tab.undo)
    from_link.do(from_link.tab.undo)
    assert (screen.link, trap.is_at(from_link.link)) == (before, True)


def test_going_back_can_be_undone_by_the_time_that_the_header_is_drawn():
    tab, able = Screen().tab, []
    tab.on_link(lambda _: able.append(tab.history.can_undo))
    tab.visit(f"{SMALL}&C=1")
    assert able == [False, True]


def test_deleting_one_chosen_start_keeps_the_other():
    screen = Screen()
    for k in (0, 1):
        screen.click("start", next(p for p in screen.others() if screen.pool()[p][1] == k))
    first, second = screen.starts()
    screen.click("drop", first)
    assert (second in screen.starts(), len(screen.starts()), screen.tab.notices) == (True, 2, [])


def test_a_click_on_a_picture_that_lags_never_names_a_point_that_is_gone():
    screen = Screen(f"{SMALL}&tool=drop")
    point = screen.others()[0]
    for _ in range(2):
        screen.tab.apply(tools.click, screen.content, screen.place_of(point))
    assert [edit.point for edit in screen.link["edits"]].count(point) == 1
    screen.tab.change(dataset="moons")
    screen.tab.apply(tools.click, screen.content, screen.place_of(point))
    assert screen.link["edits"] == ()


def test_the_game_is_ranked_on_equal_budgets():
    screen = Screen(f"{SMALL}&budget=6")
    for point in screen.others()[:6]:
        screen.click("play", point)
    screen.change(budget=3)
    trial, picks = screen.trial, screen.trial.positions(screen.others()[:3])
    traces = {name: run_strategy(trial, name) for name in ("entropy", "ueer")}
    means = {
        n: t.curves["accuracy"].mean() for n, t in (traces | {YOU: follow(trial, picks)}).items()
    }
    assert {one.name: one.mean for one in screen.content.standings} == pytest.approx(means)
    for one in screen.content.standings:
        assert one.rank == 1 + sum(mean > means[one.name] for mean in means.values())


def test_the_player_sees_neither_labels_nor_the_model_made_from_them():
    content = Screen(f"{SMALL}&tool=play").content
    dots = pool_dots(content, 5)
    assert [len(set(dots[column])) for column in ("fill", "shape", "size")] == [1, 1, 1]
    assert (content.reference_boundaries, content.reference_level) == ({}, None)


def test_the_reference_is_the_model_with_all_the_labels():
    from sklearn.linear_model import LogisticRegression

    screen = Screen()
    trial, content = screen.trial, screen.content
    model = LogisticRegression(C=100, solver="liblinear", tol=1e-10).fit(trial.X, trial.y)
    (line,) = [one for one in panel_lines(content, "ueer") if one.colour == palette.REFERENCE]
    np.testing.assert_allclose(model.decision_function(line.points), 0, atol=1e-4)
    assert content.reference_level == model.score(trial.X_test, trial.y_test)


def test_why_this_point_agrees_with_the_oracle():
    screen = Screen(f"{SMALL}&step=2")
    screen.click("why", [-1.5, 1.5])
    trial, why = screen.trial, screen.content.reasons["ueer"]
    labeled = [*trial.start, *run_strategy(trial, "ueer").queried[:2]]
    state = trial.X[labeled], trial.y[labeled], np.delete(trial.X, labeled, axis=0)
    oracle = Oracle(*state, np.array([[-1.5, 1.5]]))
    assert why.rank == 1 + np.sum(Oracle(*state).scores("ueer") > oracle.scores("ueer"))
    for k, [(_, _, w)] in zip((1, 0), oracle.refitted, strict=True):
        colour = palette.class_look(k).line
        (line,) = [one for one in panel_lines(screen.content, "ueer") if one.colour == colour]
        np.testing.assert_allclose(line.points @ w[:2] + w[2], 0, atol=1e-4)


def test_a_refusal_changes_nothing_and_names_a_control():
    screen = Screen()
    before = screen.link
    screen.change(size=6000)
    assert (screen.link, screen.tab.history.can_undo) == (before, False)
    assert "“Pool size” goes up to 5,000" in in_page_words(screen.tab.notices[0])
