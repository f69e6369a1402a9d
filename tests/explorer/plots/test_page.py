"""The page that needs no server, opened in Chromium from a file."""

import re
from contextlib import contextmanager

import numpy as np
import pytest
from playwright.sync_api import expect

import strategies
from explorer import figures
from tests.explorer.app.harness import chromium
from tests.explorer.data.sample import patients

COLUMN = """([panel, layer, name]) => {
    const plot = Bokeh.documents[panel].roots()[0]
    const column = plot.renderers.at(layer).data_source.get(name)
    return [...(name == "image" ? column[0] : column)]
}"""


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@contextmanager
def opened(browser, picture, folder, width=1300):
    file, faults = folder / "a.html", []
    picture.save(file)
    with browser.new_context(viewport={"width": width, "height": 800}) as context:
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda m: m.type in ("error", "warning") and faults.append(m.text))
        page.on("request", lambda r: r.url.startswith("data:") or faults.append(r.url))
        page.goto(file.as_uri())
        page.wait_for_selector("body[data-ready]")
        yield page
    assert faults == [file.as_uri()]


def test_four_strategies_and_twenty_steps_are_small_and_play(browser, tmp_path):
    picture = figures.prepare("score", format="html")
    with opened(browser, picture, tmp_path) as page:
        assert (tmp_path / "a.html").stat().st_size < 8_000_000
        expect(page.locator("h2")).to_have_text(["eer", "ueer", "mli", "umli", "gaussians"])
        expect(page.locator("main > p")).to_have_text(picture.caption)
        expect(page.locator("output")).to_have_text("After 7 queries")
        for step in (0, 18):
            page.fill("input", str(step))
            panel = picture.content.screen.maps["mli"][step]
            shades = page.evaluate(COLUMN, [2, 0, "image"])
            np.testing.assert_allclose(shades, panel.shades.ravel(), atol=1 / 256)
            marked = [*panel.trial.start, *panel.scores.queried, *panel.next_picks]
            assert page.evaluate(COLUMN, [2, -3, "id"]) == marked
            assert page.evaluate(COLUMN, [2, -2, "number"]) == [str(n + 1) for n in range(step)]
            assert page.evaluate(COLUMN, [4, -2, "queries"]) == [step] * 4
        page.click("button")
        expect(page.locator("output")).to_have_text("After 20 queries", timeout=30_000)
        expect(page.locator("button")).to_have_text("Play")
        page.locator(".plot").first.hover()
        expect(page.get_by_text("score:").first).to_be_visible()


def test_a_preference_map_steps_through_its_rounds_on_a_phone(browser, tmp_path):
    picture = figures.prepare("preference", strategies="mmc,entropy", repetitions=5, budget=3)
    with opened(browser, picture, tmp_path, width=360) as page:
        overall = page.evaluate(COLUMN, [0, 0, "image"])
        page.fill("input", "2")
        expect(page.locator("output")).to_have_text("Query 2 alone")
        assert page.evaluate(COLUMN, [0, 0, "image"]) != overall
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        assert all(one.bounding_box()["width"] > 330 for one in page.locator(".plot").all())


def test_users_names_stay_text(browser, tmp_path):
    name = "</script><b id=bold>{x} $$y$$"
    strategies.strategy(lambda state, x: x.p, name=name)
    frame = patients()[["weight", "visits", "outcome"]].rename(columns={"weight": "$$kg$$"})
    frame = frame.replace(["ill", "well"], ["<i id=slanted>", "</script>"])
    picture = figures.prepare("score", dataset=frame, strategies=[name], budget=2, resolution=8)
    with opened(browser, picture, tmp_path) as page:
        expect(page.locator("h2").first).to_have_text(name)
        expect(page.locator("#bold, #slanted")).to_have_count(0)
    assert figures.read_recipe(tmp_path / "a.html").view["strategies"] == (name,)
    assert not re.search(
        r"<(script|link|img)[^>]*(src|href)=\"(?!data:)", (tmp_path / "a.html").read_text("utf-8")
    )
