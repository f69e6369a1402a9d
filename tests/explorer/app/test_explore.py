"""The Explore page in Chromium. What it draws is checked against the core and the oracle."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from explorer.data import load
from explorer.maps import Grid, score_map
from explorer.settings import OPTIONS, View
from explorer.trial import follow, make_trial, run_strategy
from tests.oracle import Oracle

SMALL = "size=30&resolution=32&strategies=eer,ueer"


def view_of(tab):
    return View().with_(**{name: text for name, text in tab.link.items() if name in OPTIONS})


def trial_of(tab):
    view = view_of(tab)
    return make_trial(load(view["dataset"][0]), view.run, view["trial"])


def assert_shows_its_link(tab):
    view, trial = view_of(tab), trial_of(tab)
    (step,), curves = view["step"] or [7], tab.curves()
    for plot, name in zip(tab.maps(), view["strategies"], strict=True):
        trace, grid = run_strategy(trial, name), Grid(*plot["extent"], view["resolution"])
        expected = score_map(trial, name, trace.queried[:step], grid)
        np.testing.assert_allclose(plot["image"]["value"][0], expected.values.ravel(), 1e-5, 1e-30)
        np.testing.assert_allclose(np.c_[plot["pool"]["x"], plot["pool"]["y"]], trial.points)
        marks = np.c_[plot["marks"]["x"], plot["marks"]["y"]]
        np.testing.assert_allclose(marks, trial.points[[*trial.start, *trace.queried[: step + 1]]])
        assert plot["marks"]["number"][2:-1] == [str(n + 1) for n in range(step)]
        np.testing.assert_allclose(curves[name], trace.accuracy)


def lonely_points(trial):
    """Unlabelled positions, those furthest from any other point first."""
    gaps = np.sort(np.linalg.norm(trial.points[:, None] - trial.points, axis=2))[:, 1]
    return [int(row) for row in np.argsort(-gaps) if row not in trial.start]


def test_it_opens_alive_with_four_square_maps_in_view(tab):
    assert tab.text(".heading h3:visible") == "eer ueer mli umli"
    assert_shows_its_link(tab)
    for box in (plot["box"] for plot in tab.maps()):
        assert box["width"] == pytest.approx(box["height"], abs=1)
        assert box["width"] > 250
        assert (box["right"] <= 1440, box["bottom"] <= 900) == (True, True)


def test_buttons_slider_and_keys_step_all_panels(tab):
    tab.visit(SMALL)
    slider = tab.page.get_by_role("slider", name="Query")
    for act, step in [
        (tab.button("Forward").click, 8),
        (lambda: tab.page.keyboard.press("ArrowRight"), 9),
        (tab.button("First").click, 0),
        (lambda: slider.fill("15"), 15),
        (lambda: tab.page.keyboard.press("ArrowLeft"), 14),
    ]:
        with tab.changing():
            act()
        assert tab.link["step"] == str(step)
        assert_shows_its_link(tab)


def test_space_plays_to_the_end(tab):
    tab.visit(f"{SMALL}&budget=3&step=0")
    tab.page.locator("h1").click()
    tab.page.keyboard.press("Space")
    tab.wait_until(lambda: tab.link["step"] == "3")
    expect(tab.button("Play")).to_be_visible()


def test_each_control_changes_what_is_drawn(tab):
    tab.visit(SMALL)

    def nudge(label):
        tab.page.get_by_role("slider", name=label, exact=True).press("ArrowRight")

    for act, setting, value in [
        (tab.button("moons").click, "dataset", "moons"),
        (tab.button("mmc").click, "strategies", "eer,ueer,mmc"),
        (lambda: tab.choose("Features", "fourier"), "features", "fourier"),
        (lambda: nudge("C"), "C", "1000"),
        (lambda: nudge("Budget"), "budget", "30"),
        (lambda: nudge("Pool size"), "size", "50"),
        (lambda: nudge("Label noise"), "noise", "0.05"),
        (
            lambda: (tab.page.get_by_label("Seed").fill("5"), tab.page.keyboard.press("Enter")),
            "seed",
            "5",
        ),
    ]:
        with tab.changing():
            act()
        assert tab.link[setting] == value
        assert_shows_its_link(tab)


def test_why_this_point(tab):
    tab.visit(f"{SMALL}&step=2")
    tab.click_at((-1.5, 1.5), panel=1)
    point, trial = np.array([tab.link["probe"].split(",")], float), trial_of(tab)
    np.testing.assert_allclose(point, [[-1.5, 1.5]], atol=0.05)
    labeled = [*trial.start, *run_strategy(trial, "ueer").queried[:2]]
    state = trial.X[labeled], trial.y[labeled], np.delete(trial.X, labeled, axis=0)
    oracle, row = Oracle(*state, point), tab.text(".why tbody:has-text('ueer')")
    for value in (*oracle.P[:, 0], *oracle.table("entropy")[:, 0]):
        assert f"{value:#.4g}".replace("-", "−") in row
    rank = 1 + np.sum(Oracle(*state).scores("ueer") > oracle.scores("ueer"))
    assert f"{rank} of 27" in row

    lines = tab.maps()[1]["lines"]
    dashed = [i for i, dash in enumerate(lines["dash"]) if dash == "dashed"]
    for i, [(_, _, w)] in zip(dashed, oracle.refitted, strict=True):
        margins = np.c_[lines["xs"][i], lines["ys"][i]] @ w[:2] + w[2]
        np.testing.assert_allclose(margins, 0, atol=1e-4)


def test_touching_the_data_and_taking_it_back(tab):
    tab.visit(SMALL)
    trial, links = trial_of(tab), [tab.link]
    a, b, c, d = lonely_points(trial)[:4]
    for tool, act in [
        ("Add positive", lambda: tab.click_at((0.3, -0.4))),
        ("Relabel", lambda: tab.click_at(trial.points[a])),
        ("Delete", lambda: tab.click_at(trial.points[b], panel=1)),
        ("Move", lambda: tab.drag(trial.points[c], (0.5, 0.8))),
        ("Start", lambda: tab.click_at(trial.points[d])),
    ]:
        tab.press(tool)
        act()
        assert_shows_its_link(tab)
        links.append(tab.link)
    edited = trial_of(tab)
    added, flipped, moved = edited.positions([30, a, c])
    np.testing.assert_allclose(edited.points[[added, moved]], [[0.3, -0.4], [0.5, 0.8]], atol=0.05)
    assert (edited.y[added], edited.y[flipped]) == (1, -trial.y[a])
    assert (b in edited.ids, d in edited.ids[list(edited.start)]) == (False, True)

    tab.press("Undo")
    tab.press("Undo")
    assert (tab.link["edits"], "start" in tab.link) == (links[3]["edits"], False)
    tab.press("Reset")
    assert "edits" not in tab.link
    assert_shows_its_link(tab)


def test_playing_against_them(tab):
    tab.visit(SMALL)
    trial = trial_of(tab)
    picks = lonely_points(trial)[:3]
    tab.press("You pick")
    assert len(set(tab.maps()[2]["pool"]["fill"])) == 1  # no label shows
    for row in picks:
        tab.click_at(trial.points[row], panel=2)
    np.testing.assert_allclose(tab.curves()["you, by hand"], follow(trial, picks).accuracy)


def test_a_finished_game_is_ranked(tab):
    tab.visit(f"{SMALL}&budget=2&tool=play&step=0")
    trial = trial_of(tab)
    for row in lonely_points(trial)[:2]:
        assert tab.text(".remark:visible") == ""
        tab.click_at(trial.points[row], panel=2)
    means = [curve.mean() for curve in tab.curves().values()]
    place = 1 + sum(mean > means[-1] for mean in means)
    assert tab.text(".remark:visible").endswith(f"{means[-1]:.3f} ranks {place} of 3.")


def test_a_point_has_one_tooltip_and_a_labelled_one_has_no_score(tab):
    tab.visit(f"{SMALL}&step=0")
    trial = trial_of(tab)

    def tooltip(row):
        x, y = tab.pixel(trial.points[row])
        tab.page.mouse.move(x + 30, y)
        tab.page.mouse.move(x, y, steps=3)
        tab.page.wait_for_timeout(200)
        return tab.text(".bk-tooltip-content:visible")

    row, start = lonely_points(trial)[0], trial.start[0]
    tab.wait_until(lambda: re.fullmatch(rf"point {row}: score -[\d.]+", tooltip(row)))
    tab.wait_until(lambda: tooltip(start) == f"point {start}")


def test_folding_the_settings_away_gives_the_maps_their_room(tab):
    tab.visit("size=30&resolution=16")
    before, fold = tab.maps()[0]["box"]["width"], tab.button("Hide or show the settings")
    fold.click()
    tab.wait_until(lambda: tab.maps()[0]["box"]["width"] > before + 30)
    fold.click()
    tab.wait_until(lambda: tab.maps()[0]["box"]["width"] == before)


def test_composing_a_strategy(tab):
    tab.visit(SMALL)
    tab.page.get_by_text("Compose your own").click()
    tab.choose("Criterion", "variance")
    tab.choose("Rule", "weighted")
    tab.press("Add this strategy")
    assert tab.link["strategies"] == "eer,ueer,variance:weighted"
    assert_shows_its_link(tab)


def test_real_data_has_a_map_only_when_it_is_learned_on_two_axes(tab):
    tab.visit(SMALL)
    with tab.changing():
        tab.choose("Real data", "wine")
    plot = tab.maps()[0]
    assert (plot["image"]["image"], len(set(plot["pool"]["fill"])) > 20) == ([], True)
    assert "Learning on all 13 features" in tab.text(".status:visible")
    tab.press("Learn on these two axes")
    assert "two axes alone" in tab.text(".status:visible")
    assert_shows_its_link(tab)


def test_zooming_recomputes_the_map_and_hover_gives_the_value(tab):
    tab.visit(SMALL)
    whole = tab.maps()[0]["extent"]
    tab.page.mouse.move(*tab.pixel((0, 0), panel=1))
    with tab.changing():
        tab.page.mouse.wheel(0, -300)
    zoomed = [float(end) for end in tab.link["window"].split(",")]
    assert zoomed[1] - zoomed[0] < 0.8 * (whole[1] - whole[0])
    assert tab.maps()[0]["image"]["x"] == [zoomed[0]]
    tab.press("Reset zoom")
    assert_shows_its_link(tab)

    grid = Grid(*whole, 32)
    tab.page.mouse.move(*tab.pixel((grid.x[2], grid.y[29])), steps=3)
    expect(tab.page.get_by_text(f"{tab.image()[29, 2]:.5g}", exact=True)).to_be_visible()


def test_layers_switch_off(tab):
    tab.visit(SMALL)
    for layer in ("map", "pool", "boundary", "trajectory", "next"):
        with tab.changing():
            tab.page.locator(f"#explore [data-action=layer][data-value={layer}]").click()
    plot = tab.maps()[0]
    assert (plot["image"]["image"], plot["pool"]["visible"]) == ([], False)
    assert (plot["lines"]["xs"], len(plot["marks"]["x"])) == ([], 2)


def test_a_newer_request_replaces_a_slow_one(tab):
    tab.visit("size=5000&strategies=evr&features=fourier&step=20", progress=["waiting"])
    tab.visit(SMALL)
    tab.server.wait_until_idle()
    assert_shows_its_link(tab)
