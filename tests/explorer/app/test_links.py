"""Links, history, scenes, themes and tabs."""

import numpy as np
import pytest
from playwright.sync_api import expect

from explorer.app.place import _OWN, Place, read_query
from explorer.app.scenes import SCENES
from explorer.settings import OPTIONS
from tests.command import ROOT
from tests.explorer.app.harness import Tab

SMALL = "size=30&resolution=32&strategies=eer,ueer"


def test_a_link_from_version_0_1_0_opens_whole_and_a_copy_restores_it(tab, context):
    query = (ROOT / "tests/fixtures/0.1.0/link.txt").read_text().strip().partition("?")[2]
    place, problems = read_query(query, [])
    assert (problems, len(place["edits"]), place["C"], place.probe) == ([], 4, 10, (0.5, -1))
    tab.visit(query)
    tab.button("Copy link").click()
    link = tab.wait_until(lambda: tab.page.evaluate("navigator.clipboard.readText()"))
    assert read_query(link.partition("?")[2], []) == (place, [])
    other = Tab(context, tab.server, link.partition("?")[2])
    np.testing.assert_equal(other.maps(), tab.maps())

    before = tab.maps()
    other.press("xor")
    np.testing.assert_equal(tab.maps(), before)  # tabs share nothing
    other.page.close()


def test_back_forward_and_reload(tab):
    tab.visit(SMALL)
    first = tab.image()
    tab.press("circles")
    second = tab.image()
    for move, expected in ((tab.page.go_back, first), (tab.page.go_forward, second)):
        move()
        tab.wait_until(lambda expected=expected: np.array_equal(tab.image(), expected))
    tab.page.reload()
    tab.settle()
    np.testing.assert_array_equal(tab.image(), second)


def test_a_bad_value_is_named_and_the_rest_applies(tab):
    tab.visit("C=-3&size=30&strategies=uer,mmc&edits=drop_999,drop_2&<b>x</b>=1&seed=4")
    message = tab.text(".message")
    for part in ("C must be", "Did you mean 'ueer'", "point 999", "'<b>x</b>'"):
        assert part in message
    kept = {"size": "30", "strategies": "mmc", "edits": "drop_2", "seed": "4"}
    assert tab.link == kept | {"page": "explore"}
    assert len(tab.maps()[0]["pool"]["x"]) == 29


@pytest.mark.parametrize("value", ["no/such thing", "", "9" * 5000, "-1e999", "%00"])
@pytest.mark.parametrize("name", [*OPTIONS, *_OWN])
def test_no_value_of_any_parameter_harms_the_others(name, value):
    other = "seed" if name != "seed" else "budget"
    place, problems = read_query(f"{name}={value}&{other}=3", [])
    assert place[other] == 3
    assert all(len(problem) < 400 for problem in problems)
    assert problems or read_query(place.query, []) == (place, [])


def test_a_link_never_reads_a_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("table", "table.csv"):
        (tmp_path / name).write_text("a,y\n" + "1,0\n2,1\n" * 5)
        for spelling in (name, tmp_path / name):
            place, problems = read_query(f"dataset={spelling}&plugin={spelling}", [])
            assert (place, len(problems)) == (Place(), 2)


def test_the_longest_list_of_edits_fits_a_link(tab, context):
    edits = ",".join(f"move_{point}_-1.234_-2.345" for point in range(200))
    other = Tab(context, tab.server, f"strategies=entropy&edits={edits}")
    assert set(other.maps()[0]["pool"]["x"]) == {-1.234}
    other.page.close()


def test_an_error_is_a_plain_message_and_the_page_lives_on(tab):
    tab.visit(
        f"{SMALL}&page=preferences&dataset=wine&features=quadratic&learn_on=all&rounds=90,99&budget=100&repetitions=2"
    )
    assert "a run has only 87 queries" in tab.text(".problem")
    tab.visit(SMALL)
    assert (tab.text(".problem"), len(tab.maps())) == ("", 2)


@pytest.mark.parametrize("scene", SCENES.values(), ids=list(SCENES))
def test_a_scene_takes_one_click(tab, scene):
    tab.visit(SMALL)
    tab.press(scene.title, progress=["working", "ready"])
    expect(tab.page.get_by_text(scene.text)).to_be_visible()
    assert tab.text(".heading h3:visible") == scene.settings["strategies"].replace(",", " ")


def test_themes_labels_and_the_narrowest_layout(tab):
    def ground():
        return tab.page.evaluate("getComputedStyle(document.body).backgroundColor")

    tab.visit("resolution=32")
    assert ground() == "rgb(244, 246, 249)"
    tab.press("Switch between light and dark")
    assert ground() == "rgb(18, 23, 30)"

    lines = [line.strip() for line in tab.page.locator("body").aria_snapshot().splitlines()]
    roles = ("- button", "- slider", "- combobox", "- spinbutton", "- textbox")
    controls = [line for line in lines if line.startswith(roles)]
    assert len(controls) > 40
    assert [line for line in controls if line.split(":")[0] in roles] == []

    tab.page.set_viewport_size({"width": 1024, "height": 768})
    tab.wait_until(lambda: tab.maps()[3]["box"]["right"] <= 1024)
    assert tab.maps()[3]["box"]["width"] > 170
    tab.page.set_viewport_size({"width": 1440, "height": 900})
