"""What the Preferences page shows, and how its range of rounds moves. No browser."""

import numpy as np
import pytest

from explorer.app.preferences import rounds
from explorer.app.preferences.content import LatestRepetitions, PreferencesContent
from explorer.app.state.link import Correction, Link
from explorer.data import load
from explorer.maps import difference_map, repeat

LINK = Link(page="preferences").with_(
    strategies="entropy,umli", repetitions=40, size=50, resolution=16
)
SOURCE = load("gaussians")


@pytest.mark.parametrize("queries", [1, 2, 8, 20])
@pytest.mark.parametrize("counted", [None, (1, 1), (2, 6), (1, 20)])
def test_play_keeps_the_width_of_the_range_and_stays_within_the_run(queries, counted):
    link, seen = LINK.with_(rounds=counted), []
    for first in [*range(1, 25), 1]:
        link = rounds.sweep_to(link, queries, first)
        seen.append(link["rounds"])
    assert len({last - first for first, last in seen}) == 1
    assert (seen[0][0], seen[-2][1], seen[-1]) == (1, queries, seen[0])


def test_a_range_past_the_last_query_is_cut_to_fit():
    for counted, fitted in [((5, 20), (5, 8)), ((9, 20), None)]:
        (outcome,) = LatestRepetitions().contents(SOURCE, LINK.with_(size=10, rounds=counted))
        assert (type(outcome), outcome.link["rounds"]) == (Correction, fitted)


def test_with_batches_the_range_counts_rounds():
    link = LINK.with_(batch=4, budget=10, repetitions=3)
    (outcome,) = LatestRepetitions().contents(SOURCE, link.with_(rounds=(2, 9)))
    assert outcome.link["rounds"] == (2, 3)
    assert rounds.queries_in(outcome.link, 10) == (5, 10)
    assert rounds.sweep_to(link, link.count_rounds(10), 9)["rounds"] == (3, 3)


@pytest.mark.parametrize(("maps", "shown"), [("preference", ["entropy"]), ("difference", [])])
def test_a_run_that_ends_before_the_range_stops_no_other(maps, shown):
    names = ["entropy", "entropy[batch=5]"]
    link = LINK.with_(strategies=names, against=names[1], budget=10, rounds=(3, 6), maps=maps)
    *_, content = LatestRepetitions().contents(SOURCE, link)
    assert (list(content.shades), list(content.learning.curves)) == (shown, [*names, "random"])
    assert ("spent before round 3" in content.remarks.get("entropy", "")) == (not shown)


def test_the_level_of_all_labels_is_not_shown_beside_another_model():
    for name, is_shown in (("entropy", True), ("entropy[model=naive-bayes]", False)):
        link = LINK.with_(strategies=name, repetitions=2, budget=2)
        *_, content = LatestRepetitions().contents(SOURCE, link)
        assert (content.learning.reference is not None) == is_shown


def test_dropping_a_strategy_keeps_the_others_repetitions():
    latest = LatestRepetitions()
    *_, both = latest.contents(SOURCE, LINK)
    first = next(latest.contents(SOURCE, LINK.with_(strategies="umli")))
    assert (type(first), first.repetitions.done) == (PreferencesContent, 40)
    np.testing.assert_array_equal(first.values["umli"], both.values["umli"])


def test_a_difference_is_blank_where_it_is_within_noise():
    link = LINK.with_(maps="difference", against="mmc", strategies="umli")
    *_, content = LatestRepetitions().contents(SOURCE, link)
    *_, runs = repeat(SOURCE, link.view.run, ["umli", "mmc"], 40, jobs=1)
    expected = difference_map(runs, "umli", link.view.display)
    np.testing.assert_allclose(content.values["umli"], expected.difference)
    np.testing.assert_array_equal(content.shades["umli"] == 0.5, expected.beyond_noise == 0)
    assert 0 < np.mean(expected.beyond_noise == 0) < 1
