"""The Benchmark page in Chromium."""

import os

import numpy as np
import pytest
from playwright.sync_api import expect

from explorer.benchmark import load_results, make_plan, run_plan
from explorer.data import load
from explorer.settings import RunSettings
from tests.explorer.app.harness import Server, Tab

NAMES = ["random", "entropy", "ueer"]


def run(path, *sets):
    plan = make_plan([load(name) for name in sets], NAMES, RunSettings(budget=6, seed=2), 3)
    list(run_plan(plan, path, jobs=1))
    return load_results(path)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("results") / "results.sqlite"


@pytest.fixture(scope="module")
def server(path):
    run(path, "xor", "wine")
    with Server("--results", path) as server:
        yield server


def test_the_table_sorts_and_follows_a_growing_file(tab, path):
    alc = run(path, "clusters").pivot_table("alc", "dataset", "strategy")[NAMES]
    rows = tab.page.locator("table.results tbody tr")
    expect(rows).to_have_count(3)
    tab.press("entropy")
    ranked = alc.sort_values("entropy", ascending=False)
    expected = [[name, *(f"{value:.3f}" for value in row)] for name, row in ranked.iterrows()]
    assert [[row[0], *row[3:]] for row in map(str.split, rows.all_inner_texts())] == expected
    for chart in ("ranks", "cost"):
        (plot,) = tab.wait_until(lambda chart=chart: tab.page.evaluate(f"readPlots('{chart}')"))
        assert sorted(plot["0"]["strategy"]) == sorted(NAMES)


def test_a_set_shows_its_curves_and_a_trial_opens_in_explore(tab, path):
    tab.visit("page=benchmark")
    cells = load_results(path).query("dataset == 'wine' and strategy == 'ueer'").set_index("trial")
    tab.press("wine")
    np.testing.assert_allclose(tab.curves()["ueer"], np.mean(cells.accuracy.tolist(), axis=0))
    tab.press("Open trial 2 in Explore")
    assert tab.link["page"] == "explore"
    np.testing.assert_allclose(tab.curves()["ueer"], cells.accuracy[2])


def test_without_a_file_it_offers_the_quick_suite_and_finds_it_again(context, tmp_path):
    with Server(env=os.environ | {"XDG_CACHE_HOME": str(tmp_path)}) as server:
        tab = Tab(context, server, "page=benchmark")
        tab.button("Run the quick suite").click()
        expect(tab.page.locator("table.results tbody tr")).to_have_count(5)
        tab.button("Stop").click()
        expect(tab.button("Carry on")).to_be_visible()
        server.wait_until_idle()
        tab.page.reload()
        expect(tab.button("Carry on")).to_be_visible()
        expect(tab.page.locator("table.results tbody tr")).to_have_count(5)
        assert (tab.faults, "Traceback" in server.log) == ([], False)
        tab.page.close()
