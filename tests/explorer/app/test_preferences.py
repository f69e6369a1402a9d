"""The Preferences page in Chromium."""

import numpy as np
import pytest

from explorer.data import load
from explorer.maps import difference_map, likeness, preference_map, repeat
from explorer.settings import Display, RunSettings

LINK = "page=preferences&strategies=entropy,umli&repetitions=40&size=50&resolution=32"
NAMES = ["entropy", "umli", "random"]


@pytest.fixture(scope="module")
def runs():
    *_, last = repeat(load("gaussians"), RunSettings(size=50), NAMES, 40, jobs=1)
    return last


def assert_densities(tab, runs, **display):
    for panel, name in enumerate(NAMES[:2]):
        expected = preference_map(runs, name, Display(resolution=32, **display)).density
        np.testing.assert_allclose(tab.image(panel), expected, rtol=1e-5, atol=1e-20)


def test_weightings_and_ranges_of_rounds(tab, runs):
    tab.visit(LINK)
    assert_densities(tab, runs)
    assert {"solid", "dashed"} <= set(tab.maps()[0]["lines"]["dash"])
    tab.press("Uniform")
    assert_densities(tab, runs, weighting="uniform")
    with tab.changing():
        tab.page.get_by_role("slider", name="First query").press("ArrowRight")
    assert_densities(tab, runs, rounds=(2, 20))
    tab.visit(f"{LINK}&rounds=1,3")
    tab.press("Forward")
    assert_densities(tab, runs, rounds=(2, 4))


def test_differences_against_random_or_any_other(tab, runs):
    tab.visit(LINK)
    tab.press("Difference")
    for against in ("random", "umli"):
        if against != "random":
            with tab.changing():
                tab.choose("against", against)
        expected = difference_map(runs, "entropy", Display(resolution=32, against=against))
        np.testing.assert_allclose(tab.image(), expected.difference, rtol=1e-5, atol=1e-20)
        neutral = tab.image(column="image") == 128
        np.testing.assert_array_equal(neutral, expected.beyond_noise == 0)
        assert 0 < neutral.mean() < 1


def test_likeness_and_mean_curves(tab, runs):
    tab.visit(LINK)
    names, distances = likeness([preference_map(runs, n, Display(resolution=32)) for n in NAMES])
    first_row = [names[0], *(f"{distance:.2f}" for distance in distances[0, 1:])]
    assert tab.text("table.likeness tr:nth-child(2)").split() == first_row
    for name, curve in tab.curves().items():
        np.testing.assert_allclose(curve, runs.accuracy[name].mean(axis=0))


def test_it_sharpens_as_repetitions_arrive_and_the_page_keeps_answering(tab):
    tab.visit("page=preferences&repetitions=20000&resolution=32", progress=["working"])
    first, bar = tab.image(), tab.page.locator(".count progress")
    tab.wait_until(lambda: not np.array_equal(tab.image(), first))
    assert 0 < int(bar.get_attribute("value")) < 20000
    tab.press("Explore")
    assert len(tab.maps()[0]["pool"]["x"]) == 200
    tab.server.wait_until_idle()


def test_too_few_repetitions_are_not_taken_for_no_difference(tab):
    tab.visit("page=preferences&maps=difference&strategies=entropy&repetitions=4&resolution=16")
    assert tab.text(".remark:visible").startswith("Too few repetitions")
