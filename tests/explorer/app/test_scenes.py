"""What each scene says must hold for most seeds."""

import numpy as np

from explorer.app.place import Place
from explorer.app.scenes import SCENES
from explorer.data import load
from explorer.maps import repeat
from explorer.trial import make_trial, run_strategy

MOST = 0.75


def places(scene, seeds):
    return [SCENES[scene].seen_from(Place().with_(seed=seed)) for seed in range(seeds)]


def single_runs(scene):
    """For each seed and strategy: the points asked, and the learning curve."""
    for place in places(scene, 40):
        trial = make_trial(load(place.dataset), place.view.run)
        traces = [run_strategy(trial, name) for name in place["strategies"]]
        yield [(trial.points[trace.queried], trace.accuracy) for trace in traces]


def many_runs(scene):
    """For each seed and strategy: the points asked, and their distances from the boundary."""
    for place in places(scene, 3):
        *_, runs = repeat(load(place.dataset), place.view.run, place["strategies"], 100, jobs=1)
        yield [(asked, abs(asked.sum(axis=2)) / 2**0.5) for asked in runs.queries.values()]


def test_the_trap():
    holds = [
        entropy[0] < 0.6 and np.sum(abs(asked[:, 1]) > 2) <= 2 and entropy[-1] < random[-1] - 0.1
        for (asked, entropy), (_, random) in single_runs("trap")
    ]
    assert np.mean(holds) >= MOST


def test_ueer_keeps_closer_to_the_boundary():
    for (_, eer), (_, ueer) in many_runs("eer"):
        assert ueer.mean() < 0.85 * eer.mean()


def test_umli_has_a_dense_centre_and_a_wide_halo():
    for (_, mli), (asked, umli) in many_runs("mli"):
        assert np.mean(mli > 2) < 0.05 < 0.2 < np.mean(umli > 2)
        radius = np.linalg.norm(asked, axis=2)
        assert np.mean(radius < 0.5) / 0.5**2 > 3 * np.mean(abs(radius - 2.5) < 0.5) / (3**2 - 2**2)


def test_mli_asks_more_outliers_than_aal():
    counts = [
        [np.sum(np.linalg.norm(asked, axis=1) > 4.4) for asked, _ in runs]
        for runs in single_runs("outliers")
    ]
    assert np.mean([mli > aal for mli, aal in counts]) >= MOST
