"""What only a browser can show: that the pages draw their contents, and that input arrives."""

import re
import shlex
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect
from scipy import stats

from explorer.app.state.scenes import SCENES
from explorer.benchmark import load_results, make_plan, run_plan
from explorer.data import load, read_upload
from explorer.maps import Grid, preference_map, repeat, score_map
from explorer.settings import OPTIONS, Display, Reading, RunSettings, View
from explorer.trial import make_trial, run_strategy
from tests.explorer.app.harness import BrowserTab, Server
from tests.explorer.app.screen import SMALL
from tests.explorer.data.sample import as_csv, patients

MARKUP = "<img src=x onerror=alert(1)>"
PLUGIN = f"""
import strategies

@strategies.strategy(name={MARKUP.replace("=", " ")!r})
def rightmost(state, candidates):
    {MARKUP!r}
    return candidates.X[:, 0]

@strategies.strategy(name="mine[v2]")
def bracketed(state, candidates):
    return candidates.X[:, 1]

@strategies.strategy
def broken(state, candidates):
    return 1 / 0
"""


def bench(path, *sets):
    names, settings = ["random", "entropy", "ueer"], RunSettings(budget=6, seed=2)
    list(run_plan(make_plan(list(map(load, sets)), names, settings, 22), path, jobs=1))
    return load_results(path)


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    bench(path := tmp_path_factory.mktemp("results") / "results.sqlite", "xor", "wine")
    return path


@pytest.fixture(scope="module")
def server(tmp_path_factory, results):
    (plugin := tmp_path_factory.mktemp("plugin") / "mine.py").write_text(PLUGIN)
    with Server("--plugin", plugin, "--results", results) as server:
        yield server


def trial_of(tab):
    view = View().with_(**{name: text for name, text in tab.link.items() if name in OPTIONS})
    return view, make_trial(load(view["dataset"][0]), view.run, view["trial"])


def assert_shows_its_link(tab):
    view, trial = trial_of(tab)
    (step,), curves = view["step"] or [7], tab.curves()
    for plot, name in zip(tab.maps(), view["strategies"], strict=True):
        trace, grid = run_strategy(trial, name), Grid(*plot["extent"], view["resolution"])
        made, next_made = (trace.counts[min(n, len(trace.counts) - 1)] for n in (step, step + 1))
        expected = score_map(trial, name, trace.queried[:made], grid)
        np.testing.assert_allclose(plot["image"]["value"][0], expected.values.ravel(), 1e-5, 1e-30)
        np.testing.assert_allclose(np.c_[plot["pool"]["x"], plot["pool"]["y"]], trial.points)
        marked = [*trial.start, *trace.queried[:next_made]]
        marks = np.c_[plot["marks"]["x"], plot["marks"]["y"]]
        np.testing.assert_allclose(marks[: len(marked)], trial.points[marked])
        np.testing.assert_allclose(curves[name], trace.curves["accuracy"])


def lonely_points(trial):
    """Unlabelled positions, those furthest from any other point first."""
    gaps = np.sort(np.linalg.norm(trial.points[:, None] - trial.points, axis=2))[:, 1]
    return [int(row) for row in np.argsort(-gaps) if row not in trial.start]


def test_the_maps_fit_each_screen_and_grow_into_free_room(tab):
    tab.visit("page=explore")
    assert_shows_its_link(tab)
    for width, height, least in [(1024, 768, 170), (768, 1024, 340), (1440, 900, 270)]:
        tab.page.set_viewport_size({"width": width, "height": height})
        tab.settle()
        for box in (plot["box"] for plot in tab.maps()):
            assert least < box["width"] == pytest.approx(box["height"], abs=1)
            assert box["right"] <= width
    tab.visit(SMALL)
    assert tab.maps()[0]["box"]["width"] > 550
    tab.visit(f"{SMALL}&strategies=random,mmc,loss:best[C=[1,2,3,4]]")
    assert len({round(plot["box"]["y"]) for plot in tab.maps()}) == 2  # long names or short
    lines = [line.strip() for line in tab.page.locator("body").aria_snapshot().splitlines()]
    roles = ("- button", "- slider", "- combobox", "- spinbutton", "- textbox")
    assert sum(line.startswith(roles) for line in lines) > 40
    assert [line for line in lines if line.split(":")[0] in roles] == []  # all have names


def test_buttons_keys_and_fields(tab):
    tab.visit(SMALL)
    page, seed = tab.page, tab.page.get_by_label("Seed")
    for act, setting, value in [
        (tab.button("Forward").click, "step", "8"),
        (lambda: page.keyboard.press("ArrowRight"), "step", "9"),
        (lambda: page.get_by_role("slider", name="Query").fill("2"), "step", "2"),
        (tab.button("moons").click, "dataset", "moons"),
        (tab.button("mmc").click, "strategies", "entropy,ueer,mmc"),
        (lambda: page.get_by_role("slider", name="C", exact=True).press("ArrowRight"), "C", "1000"),
        (lambda: (seed.fill("5"), seed.press("Enter")), "seed", "5"),
        (lambda: tab.choose("Features", "fourier"), "features", "fourier"),
        (tab.button("Undo").click, "features", None),
        (lambda: page.keyboard.press("Control+y"), "features", "fourier"),
        (tab.back, "features", None),
    ]:
        with tab.changing():
            act()
        assert tab.link.get(setting) == value
        assert_shows_its_link(tab)

    for field in (page.get_by_role("combobox", name="Features"), seed):
        field.press("ArrowLeft")
    seed.press("Space")
    seed.fill("-4")
    seed.press("Enter")
    expect(page.locator(".message")).to_contain_text("-4")
    expect(seed).to_have_value("5")
    assert tab.link["step"] == "2"


def test_editing_with_slow_hands_and_double_clicks(tab):
    tab.visit(SMALL)
    trial = trial_of(tab)[1]
    a, b = lonely_points(trial)[:2]
    tab.press("Add positive")
    tab.click_at((0.3, -0.4), delay=500)
    tab.press("Relabel")
    tab.click_at(trial.points[a], panel=1, click_count=2)
    tab.press("Move")
    tab.drag(trial.points[b], (0.5, 0.8))
    assert_shows_its_link(tab)
    view, edited = trial_of(tab)
    assert [edit.action for edit in view["edits"]] == ["pos", "flip", "move"]
    np.testing.assert_allclose(edited.points[[30, b]], [[0.3, -0.4], [0.5, 0.8]], atol=0.03)
    assert edited.y[a] == -trial.y[a]


def test_zooming_panning_and_hovering(tab):
    tab.visit(SMALL)
    whole = tab.maps()[0]["extent"]
    tab.page.mouse.move(*tab.pixel((0, 0), panel=1))
    with tab.changing():
        tab.page.mouse.wheel(0, -300)
    zoomed = [float(end) for end in tab.link["window"].split(",")]
    assert zoomed[1] - zoomed[0] < 0.8 * (whole[1] - whole[0])
    tab.drag((0, 0), (0.5, 0))
    assert tab.maps()[0]["image"]["x"] == pytest.approx([zoomed[0] - 0.5], abs=0.02)
    tab.press("Reset zoom")
    assert tab.maps()[1]["extent"] == whole
    grid = Grid(*whole, 16)
    tab.page.mouse.move(*tab.pixel((grid.x[0], grid.y[15])), steps=3)
    shown = tab.page.locator(".bk-tooltip-content b").inner_text()
    assert float(shown) == pytest.approx(tab.image()[15, 0], rel=1e-4)


def test_fingers_tap_and_pinch(context, server):
    tablet = context.browser.new_context(viewport={"width": 820, "height": 1180}, has_touch=True)
    tab = BrowserTab(tablet, server, SMALL)
    trial, whole, screen = (
        trial_of(tab)[1],
        tab.maps()[0]["extent"],
        tablet.new_cdp_session(tab.page),
    )
    point = lonely_points(trial)[0]
    tab.page.touchscreen.tap(*tab.pixel(trial.points[point]))
    tab.wait_until(lambda: tab.link.get("probe") == str(point))

    def touch(kind, *gaps):
        fingers = [{"x": x + gap, "y": y, "id": number} for number, gap in enumerate(gaps)]
        screen.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": fingers})

    x, y = tab.pixel((0, 0))
    with tab.changing():
        touch("Start", -30, 30)
        for gap in (40, 50, 60):
            touch("Move", -gap, gap)
        touch("End")
    assert tab.maps()[1]["extent"] == pytest.approx(np.divide(whole, 2), abs=0.02)
    assert (tab.link["probe"], tab.faults) == (str(point), [])
    tablet.close()


def test_the_charts_follow_the_theme(tab):
    tab.visit(f"{SMALL}&theme=light")
    painted = "viewsOnShow('curves')[0].canvas_view.primary.canvas.toDataURL()"
    light = tab.page.evaluate(painted)
    tab.press("Switch between light and dark")
    tab.wait_until(lambda: tab.page.evaluate(painted) != light)
    tab.press("Switch between light and dark")
    tab.wait_until(lambda: tab.page.evaluate(painted) == light)


def test_only_a_strategy_that_cannot_run_has_a_dashed_chip(tab):
    tab.visit(f"{SMALL}&budget=2&model=naive-bayes&strategies=mli[model=logistic],entropy")
    unfit = tab.text(".unfit").split()
    assert ("mli" in unfit, {"mli[model=logistic]", "entropy"} & {*unfit}) == (True, set())


@pytest.mark.parametrize("page", ["explore", "preferences", "benchmark"])
def test_every_page_renames_and_hides_bands_as_its_link_says(tab, page):
    tab.visit(f"{SMALL}&page={page}&repetitions=5&budget=3&hide=bands&rename=ueer=Ours,gone=Other")
    expect(tab.page.locator(f"#{page} .key").first).to_contain_text("Ours")
    assert tab.page.locator(f"#{page}").get_by_text("ueer").filter(visible=True).count() == 0
    (plot,) = tab.page.evaluate("readPlots('curves')")
    assert ("Ours" in plot["curves"]["name"], plot["bands"]["ys"]) == (True, [])
    tab.button("Export").click()
    expect(tab.page.locator(".command")).to_contain_text("--rename ueer=Ours ")
    tab.page.keyboard.press("Escape")


def test_the_game_is_played_again_on_the_same_data_and_exported_blind(tab):
    tab.visit(f"{SMALL}&budget=2&edits=flip_3&tool=play&step=0")
    trial = trial_of(tab)[1]
    for row in lonely_points(trial)[:2]:
        tab.click_at(trial.points[row], panel=2)
    means = [curve.mean() for curve in tab.curves().values()]
    assert f"You rank {1 + sum(m > means[-1] + 1e-12 for m in means)} of 3" in tab.text(".why h3")
    assert all(f"{mean:.4f}" in tab.text(".standings") for mean in means)
    tab.button("Export").click()
    assert "classes" in tab.page.locator(".command").inner_text()
    tab.page.keyboard.press("Escape")
    tab.press("Play again")
    assert (tab.link["edits"], tab.link["step"], "picks" in tab.link) == ("flip_3", "0", False)


def test_export_stops_the_play_and_is_what_its_command_makes(tab, command):
    tab.visit(f"{SMALL}&step=0&budget=25&edits=pos_1_1&window=-2,2,-2,2")
    tab.page.locator("h1").click()
    with tab.changing():
        tab.page.keyboard.press("Space")
    tab.button("Export").click()
    Path("exported.pdf").write_bytes(tab.download("Download"))
    line, caption = shlex.split(tab.text(".command")), tab.text(".caption")
    tab.page.keyboard.press("ArrowRight")
    tab.button("HTML").click()
    expect(tab.page.locator(".command")).to_contain_text("score.html")
    assert tab.download("Download").lower().startswith(b"<!doctype html>")
    assert tab.link["step"] == line[line.index("--step") + 1] != "25"
    tab.page.keyboard.press("Escape")
    assert command(*line[1:])[:2] == (0, caption + "\n")
    assert Path(line[-1]).read_bytes() == Path("exported.pdf").read_bytes()


def test_a_plug_in_has_its_map_its_words_stay_text_and_a_broken_one_stops_no_other(tab):
    tab.visit(f"{SMALL}&strategies=broken")
    tab.press(MARKUP.replace("=", " "))
    assert "ZeroDivisionError" in tab.text(".failure:visible")
    assert (np.diff(tab.image(1)) > 0).all()
    assert MARKUP in tab.text(".footing:visible")
    assert tab.page.locator("img").count() == 0
    tab.press("mine[v2]")
    assert (np.diff(tab.image(2), axis=0) > 0).all()


def test_a_scene_takes_one_click_and_a_newer_request_replaces_a_slow_one(tab):
    tab.visit("size=5000&strategies=evr&features=fourier&step=20", progress=["waiting"])
    tab.press(SCENES["trap"].title)
    expect(tab.page.get_by_text(SCENES["trap"].text)).to_be_visible()
    tab.server.wait_until_idle()
    assert_shows_its_link(tab)


def test_preferences_play_to_the_last_query_of_a_small_pool(tab):
    tab.visit("page=preferences&strategies=entropy&repetitions=10&size=10&resolution=16&rounds=4,6")
    tab.button("Play").click()
    tab.wait_until(lambda: tab.link["rounds"] == "6,8")
    expect(tab.button("Play")).to_be_visible()
    tab.settle()
    *_, runs = repeat(load("gaussians"), RunSettings(size=10), ["entropy"], 10, jobs=1)
    expected = preference_map(runs, "entropy", Display(resolution=16, rounds=(6, 8))).density
    np.testing.assert_allclose(tab.image(), expected, rtol=1e-5, atol=1e-20)
    assert re.search(r"\b0\b.* \d\.\d", tab.text(".scale:visible"))
    tab.button("Export").click()
    for kind in ("mean curves", "likeness"):
        tab.button(kind).click()
        expect(tab.page.locator(".command")).to_contain_text(kind.replace(" ", "-"))
    tab.page.keyboard.press("Escape")


def test_the_benchmark_follows_its_file_and_opens_any_trial(tab, results):
    tab.visit("page=benchmark&focus=wine")
    cells = load_results(results).query("dataset == 'wine' and strategy == 'ueer'")
    runs = np.array(cells.sort_values("trial").accuracy.tolist())
    np.testing.assert_allclose(tab.curves()["ueer"], runs.mean(axis=0))
    (plot,) = tab.page.evaluate("readPlots('curves')")
    low = stats.t.interval(0.95, len(runs) - 1, runs.mean(axis=0), stats.sem(runs))[0]
    np.testing.assert_allclose(plot["bands"]["ys"][2][: len(low)], low)
    tab.button("Export").click()
    assert str(results) in tab.page.locator(".command").inner_text()
    tab.page.keyboard.press("Escape")
    (ranks,) = tab.page.evaluate("readPlots('ranks')")
    assert sum(ranks["dots"]["rank"]) == pytest.approx(1 + 2 + 3)
    tab.press("guessing")
    with tab.changing():
        tab.choose("Open a trial in Explore", "21")
    np.testing.assert_allclose(tab.curves()["ueer"], runs[21])
    assert "Trial 21 of wine" in tab.text(".scenes")
    tab.press("Benchmark")
    names = tab.page.locator("table.results tbody th")
    expect(names).to_have_text(["wine", "xor"])

    results.unlink()
    expect(tab.page.locator(".intro [role=alert]")).to_be_visible()
    bench(results, "moons")
    expect(names).to_have_text(["moons"])


def test_a_trial_on_a_users_table_opens_once_that_table_is_uploaded(context, tmp_path):
    content = as_csv(patients(60))
    table = read_upload("mine.csv", content, Reading(label="town", drop=["visits"]))
    plan = make_plan([table], ["random", "entropy[batch=2]"], RunSettings(budget=4), 2)
    list(run_plan(plan, tmp_path / "own.sqlite", jobs=1))
    cells = load_results(tmp_path / "own.sqlite").query("strategy == 'random' and trial == 1")
    with Server("--results", tmp_path / "own.sqlite") as server:
        tab = BrowserTab(context, server, "page=benchmark&measure=accuracy")
        tab.choose("Open a trial in Explore", "1")
        expect(tab.page.locator(".message")).to_contain_text("needs mine.csv")
        tab.upload("mine.csv", as_csv(patients(50)))
        expect(tab.page.get_by_role("dialog")).to_contain_text("had other contents")
        tab.page.keyboard.press("Escape")
        tab.upload("renamed.csv", content)
        tab.wait_until(lambda: tab.link.get("trial") == "1")
        tab.settle()
        np.testing.assert_allclose(tab.curves()["random"], cells.accuracy.item())
        assert (tab.text("output:visible"), tab.faults) == ("Round 4 of 4", [])
        tab.page.close()


def test_from_an_upload_to_the_answer(tab, context, tmp_path):
    tab.visit(f"{SMALL}&strategies=entropy&budget=8")
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(10**9)
    tab.page.locator("input[type=file]").set_input_files(tmp_path / "huge.csv")
    expect(tab.page.locator(".message")).to_contain_text("50 MB")

    frame = patients(80).rename(columns={"town": MARKUP, "outcome": "health"})
    tab.upload("two.csv", as_csv(frame.assign(smoker=np.arange(80) // 3 % 2)))
    dialog = tab.page.get_by_role("dialog")
    expect(dialog).to_contain_text("Which column holds the class?")
    with tab.changing():
        tab.choose("Label column", "health")
    with tab.changing():
        tab.choose(f"Role of {MARKUP}", "left out")
    assert (tab.link["label"], tab.link["drop"]) == ("health", MARKUP)
    dialog.get_by_role("button", name="Compare strategies").click()
    expect(tab.button("Compare again")).to_be_visible()
    assert all(part in tab.text(".verdict") for part in ("health", "balanced accuracy", "20 "))
    headline = tab.text(".verdict h3")
    assert headline.encode() in tab.download("Download the report")

    other = BrowserTab(context, tab.server, tab.page.url.partition("?")[2])
    assert "A link does not carry a file" in other.text(".message")
    assert "health" not in other.text("main")
    other.page.close()
    tab.page.reload()
    expect(tab.page.locator(".verdict h3")).to_have_text(headline)
