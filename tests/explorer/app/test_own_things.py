"""Uploads, plug-ins and exports in Chromium."""

import shlex
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.explorer.app.harness import Server, Tab
from tests.explorer.data.sample import as_csv, patients

MARKUP = "<img src=x onerror=alert(1)>"
PLUGIN = f"""
import strategies

@strategies.strategy(name={MARKUP!r})
def rightmost(state, candidates):
    {MARKUP!r}
    return candidates.X[:, 0]

@strategies.strategy
def broken(state, candidates):
    return 1 / 0
"""
SMALL = "size=30&resolution=16"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    (plugin := tmp_path_factory.mktemp("plugin") / "mine.py").write_text(PLUGIN)
    with Server("--plugin", plugin) as server:
        yield server


def test_a_plug_in_has_its_maps_and_a_broken_one_stops_no_other(tab):
    tab.visit(f"{SMALL}&strategies=broken")
    tab.press(MARKUP)
    assert "Strategy 'broken' raised ZeroDivisionError" in tab.text(".failure:visible")
    assert (np.diff(tab.image(1)) > 0).all()
    assert MARKUP in tab.text(".heading h3:visible")

    def tooltip():
        tab.page.mouse.move(0, 0)
        tab.page.mouse.move(*tab.curve_pixel(MARKUP, 3), steps=3)
        tab.page.wait_for_timeout(200)
        return tab.page.get_by_text(" after 3").all_inner_texts()

    assert MARKUP in tab.wait_until(tooltip)[0]
    tab.visit(f"{SMALL}&page=preferences&repetitions=5&strategies=broken,{MARKUP}")
    assert tab.image(1)[:, 8:].sum() > 2 * tab.image(1)[:, :8].sum()
    assert tab.page.locator("img").count() == 0


def test_a_borrowed_strategy_that_scores_the_pool_alone_says_so(tab):
    tab.visit(f"{SMALL}&budget=8&strategies=skactiveml:Quire,skactiveml:CoreSet")
    assert tab.text(".remark:visible") == "This strategy scores the pool alone."
    assert [len(plot["image"]["image"]) for plot in tab.maps()] == [0, 1]


def test_an_upload_stays_in_its_tab_and_its_words_stay_text(tab, context):
    tab.visit(f"{SMALL}&strategies=eer")
    frame = patients().rename(columns={"weight": MARKUP})[[MARKUP, "visits", "outcome"]]
    with tab.changing():
        tab.upload("<i>mine.csv", as_csv(frame.replace("ill", "<u>ill"), sep=";", decimal=","))
    assert set(tab.maps()[0]["pool"]["x"]) <= set(frame[MARKUP])
    assert "<i>mine.csv: 40 rows, 2 features" in tab.text(".note:visible")
    assert all(part in tab.text(".legend:visible") for part in ("<u>ill", MARKUP))

    other = Tab(context, tab.server, tab.page.url.partition("?")[2])
    assert "A link does not carry a file" in other.text(".message")
    assert len(other.maps()[0]["pool"]["x"]) == 30
    other.page.close()


def test_an_upload_that_cannot_be_read_says_why_and_can_be_mended(tab, tmp_path):
    tab.visit(f"{SMALL}&strategies=eer")
    message = tab.page.locator(".message")
    tab.upload("empty.csv", b"")
    expect(message).to_contain_text("empty.csv: It is empty")
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(10**9)
    tab.page.locator("input[type=file]").set_input_files(tmp_path / "huge.csv")
    expect(message).to_contain_text("larger than the limit of 50 MB")

    tab.upload("two.csv", as_csv(patients().assign(smoker=np.arange(40) % 2)))
    expect(message).to_contain_text("Choose with “Label column”: 'outcome', 'smoker'")
    with tab.changing():
        tab.page.get_by_label("Label column").fill("smoker")
        tab.page.keyboard.press("Enter")
    assert "label 'smoker'" in tab.text(".note:visible")

    tab.press("moons")
    assert "label" not in tab.link
    tab.visit(f"{SMALL}&strategies=eer&dataset=two.csv")
    assert "--label smoker" in exported_command(tab)


def exported_command(tab):
    tab.button("Export").click()
    line = tab.page.locator(".command").inner_text()
    tab.page.keyboard.press("Escape")
    return line


def test_an_exports_command_loads_the_plug_in_that_it_needs(tab):
    tab.visit(f"{SMALL}&strategies={MARKUP}")
    assert "--plugin mine.py" in exported_command(tab)
    tab.visit(f"{SMALL}&strategies=eer")
    assert "--plugin" not in exported_command(tab)


def test_the_server_opens_on_its_flags_and_the_file_that_they_name(context, tmp_path):
    file = tmp_path / "two.csv"
    file.write_bytes(as_csv(patients().assign(smoker=np.arange(40) % 2)))
    with Server("--dataset", file, "--label", "smoker", "--C", 3, "--strategies", "mmc") as server:
        tab = Tab(context, server)
        wanted = {"dataset": "two.csv", "label": "smoker", "C": "3", "strategies": "mmc"}
        assert tab.link == {"page": "explore"} | wanted
        assert "label 'smoker'" in tab.text(".note:visible")
        tab.page.close()


@pytest.mark.parametrize(
    "link",
    ["step=3&edits=pos_1_1&window=-2,2,-2,2", "page=preferences&maps=difference&repetitions=9"],
)
def test_the_export_is_what_its_command_makes_and_opens_again(tab, link, command, context):
    tab.visit(f"{SMALL}&strategies=ueer,mmc&{link}")
    tab.button("Export").click()
    with tab.page.expect_download() as download:
        tab.page.get_by_role("link", name="Download").click()
    download.value.save_as("exported.pdf")
    line, caption = shlex.split(tab.text(".command")), tab.text(".caption")
    tab.page.keyboard.press("Escape")
    assert command(*line[1:])[:2] == (0, caption + "\n")
    assert Path(line[-1]).read_bytes() == Path("exported.pdf").read_bytes()

    with Server("--from", Path("exported.pdf").absolute()) as again:
        other = Tab(context, again)
        np.testing.assert_array_equal(other.image(), tab.image())
        other.page.close()
