from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import norm

import strategies
from explorer.data import load
from explorer.maps import (
    Grid,
    difference_map,
    likeness,
    preference_map,
    repeat,
    repetitions,
    round_weights,
    smoothing_for,
)
from explorer.maps.preference import counted_queries
from explorer.settings import Display, RunSettings
from explorer.trial import make_trial

# From an independent prototype: mean distance from the true boundary, and from the centre.
DISTANCES = {
    "random": (1.45, 1.77),
    "entropy": (0.46, 1.03),
    "eer": (0.62, 1.32),
    "ueer": (0.43, 1.00),
    "mli": (0.46, 1.26),
    "umli": (1.33, 1.84),
    "mmc": (0.50, 1.35),
}


def repeated(names, count, jobs=1, **settings):
    *_, last = repeat(load("gaussians"), RunSettings(**settings), names, count, jobs=jobs)
    return last


@pytest.fixture(scope="module")
def runs():
    return repeated(DISTANCES, 100)


@pytest.mark.parametrize("name", DISTANCES)
def test_queries_lie_where_the_prototypes_did(runs, name):
    places = runs.queries[name]
    each = np.array([abs(places.sum(axis=2)) / 2**0.5, np.linalg.norm(places, axis=2)]).mean(axis=2)
    # Both figures are means of 100 runs, so their gap has √2 times our standard error.
    error = 2**0.5 * each.std(axis=1) / 10
    assert (abs(each.mean(axis=1) - DISTANCES[name]) < 3 * error).all()


@pytest.mark.parametrize("weighting", ["decay", "first", "uniform"])
def test_a_map_is_a_weighted_kernel_density_that_integrates_to_1(runs, weighting):
    display = Display(weighting=weighting, resolution=64)
    made, r = preference_map(runs, "ueer", display), np.arange(1, 21)
    weights = {"decay": np.exp(-r / 20), "first": r == 1, "uniform": r > 0}[weighting]
    bandwidth = 0.15 * runs.points.std(axis=0)
    for row, column in [(32, 32), (28, 35), (38, 27)]:
        cell = made.grid.x[column], made.grid.y[row]
        kernels = norm.pdf(runs.queries["ueer"], cell, bandwidth).prod(axis=2)
        expected = np.average(kernels.mean(axis=0), weights=weights)
        assert made.density[row, column] == pytest.approx(expected, rel=1e-3)
    assert made.density.sum() * made.grid.cell_area == pytest.approx(1)


def test_a_range_of_rounds_counts_those_alike():
    assert round_weights(5, Display(rounds=(2, 3))).tolist() == [0, 0.5, 0.5, 0, 0]


def test_zooming_keeps_the_bandwidth(runs):
    zoomed, whole = (smoothing_for(runs, Display(window=w)) for w in ((0, 1, 0, 1), None))
    assert zoomed.bandwidth == whole.bandwidth


def test_two_independent_random_runs_leave_the_map_blank_about_95_times_in_100(runs):
    rng, blank = np.random.default_rng(0), 0
    for _ in range(400):
        pools = runs.points[rng.integers(len(runs.points), size=(40, 60))]
        draws = {name: rng.permuted(np.tile(range(60), (40, 1)), axis=1)[:, :10] for name in "ab"}
        queries = {n: np.take_along_axis(pools, d[..., None], axis=1) for n, d in draws.items()}
        made = difference_map(
            replace(runs, queries=queries, counts=dict.fromkeys("ab", np.arange(11))),
            "a",
            Display(against="b", resolution=32),
        )
        blank += not made.beyond_noise.any()
    assert 0.915 <= blank / 400 <= 0.985  # three standard errors to either side


def test_a_real_difference_shows(runs):
    made = difference_map(runs, "entropy", Display())
    shown, from_boundary = made.beyond_noise.ravel(), abs(made.grid.centres().sum(axis=1)) / 2**0.5
    assert from_boundary[shown > 0].max() < 1 < from_boundary[shown < 0].mean()


def test_a_zoom_changes_neither_the_scale_nor_the_remark(runs):
    whole, corner = (
        difference_map(runs, "entropy", Display(window=w)) for w in (None, (4, 5, 4, 5))
    )
    assert (corner.peak, corner.remark, corner.beyond_noise.any()) == (whole.peak, "", False)
    assert preference_map(runs, "entropy", Display(window=(4, 5, 4, 5))).peak > 0.1


def test_a_batch_shares_the_weight_of_its_round():
    runs = repeated(["entropy[batch=2]"], 1, budget=5)
    _, weights = counted_queries(runs, "entropy[batch=2]", Display())
    expected = np.exp(-np.array([1, 1, 2, 2, 3]) / 3)
    assert weights == pytest.approx(expected / expected.sum())


def test_a_few_far_points_do_not_set_the_frame():
    points = np.random.default_rng(0).normal(size=(1000, 2))
    assert Grid.around(points, 8).holds(points).all()
    points[:3] *= 200
    frame = Grid.around(points, 8)
    assert (frame.right - frame.left < 7, frame.holds(points).mean() > 0.97) == (True, True)


def test_like_strategies_are_neighbours(runs):
    maps = [preference_map(runs, name, Display()) for name in ("entropy", "random", "ueer")]
    names, distances = likeness(maps)
    assert abs(names.index("entropy") - names.index("ueer")) == 1
    apart = distances[names.index("entropy")]
    assert 0 < apart[names.index("ueer")] < apart[names.index("random")] < 1


def test_workers_give_the_same_repetitions_and_carry_a_plug_in(monkeypatch):
    monkeypatch.setattr(repetitions, "WORKER_START_SECONDS", 0)
    strategies.strategy(lambda state, x: x.X[:, 0], name="rightmost")
    strategies.strategy(lambda state, x: 1 / 0, name="broken")
    alone, shared = (repeated(["eer", "rightmost", "broken"], 30, jobs) for jobs in (1, 2))
    np.testing.assert_equal(shared.queries, alone.queries)
    assert (list(shared.queries), list(shared.failures)) == (["eer", "rightmost"], ["broken"])


def test_the_majority_rate_is_the_mean_over_the_repetitions():
    wine, settings = load("wine"), RunSettings(budget=1)
    *_, runs = repeat(wine, settings, ["random"], 12, measure="accuracy", jobs=1)
    shares = np.array([np.mean(make_trial(wine, settings, n).y_test > 0) for n in range(12)])
    assert np.ptp(shares) > 0.05
    assert runs.chance == pytest.approx(np.maximum(shares, 1 - shares).mean())
