"""What each scene says must be true of what it shows."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist

from explorer.app.preferences.rounds import sweep_to
from explorer.app.state.link import Link
from explorer.app.state.scenes import SCENES, scene_at
from explorer.data import load
from explorer.maps import repeat
from tests.explorer.app.screen import Screen


def single_runs(scene):
    """The content, and for each strategy the points asked and the learning curve."""
    content = Screen(SCENES[scene].seen_from(Link()).with_(resolution=16, step=1000).query).content
    return content, [
        (content.trial.points[list(shown.scores.queried)], content.curves[name].values)
        for name, shown in content.maps.items()
    ]


def many_runs(scene):
    """For each strategy: the points asked, and their distances from the boundary."""
    link = SCENES[scene].seen_from(Link())
    *_, runs = repeat(load(link.dataset), link.view.run, link["strategies"], 100, jobs=1)
    return [(asked, abs(asked.sum(axis=2)) / 2**0.5) for asked in runs.queries.values()]


@pytest.mark.parametrize("scene", SCENES.values(), ids=list(SCENES))
def test_a_scene_keeps_its_words_while_it_is_played_and_loses_them_on_other_data(scene):
    link = scene.seen_from(Link().with_(seed=8, C=1))
    assert scene_at(sweep_to(link, 20, 4).with_(step=3, tool="move")) is scene
    assert scene_at(link.with_(seed=8)) is scene_at(link.with_(C=1)) is None


def test_the_trap():
    content, [(asked, entropy), (_, random)] = single_runs("trap")
    assert np.sum(abs(asked[:, 1]) > 2) == 0
    assert entropy[-1] < 0.65 < random[-1] - 0.1
    assert content.reference_level > entropy[-1] + 0.15


def test_ueer_keeps_closer_to_the_boundary():
    (_, eer), (_, ueer) = many_runs("eer")
    assert ueer.mean() < 0.85 * eer.mean()


def test_umli_has_a_dense_centre_and_a_wide_halo():
    (_, mli), (asked, umli) = many_runs("mli")
    assert np.mean(mli > 2) < 0.05 < 0.2 < np.mean(umli > 2)
    radius = np.linalg.norm(asked, axis=2)
    assert np.mean(radius < 0.5) / 0.5**2 > 3 * np.mean(abs(radius - 2.5) < 0.5) / (3**2 - 2**2)


def test_mli_asks_more_outliers_than_aal():
    mli, aal = (np.sum(np.hypot(*asked.T) > 4.4) for asked, _ in single_runs("outliers")[1])
    assert mli >= aal + 2


def test_the_classifiers_that_bend_end_up_ahead():
    line, *others = (curve[-1] for _, curve in single_runs("models")[1])
    assert min(others) > line + 0.05


def test_a_plain_batch_crowds_together_and_learns_more_slowly():
    (plain, slow), (spread, fast) = single_runs("batches")[1]
    for batch in np.arange(30).reshape(3, 10):
        assert np.median(pdist(plain[batch])) < 0.5 * np.median(pdist(spread[batch]))
    assert fast.mean() > slow.mean() + 0.05


def test_tutor_asks_in_the_far_clusters_and_ends_up_ahead():
    (near, entropy), (far, tutor) = single_runs("tutor")[1]
    assert np.sum(abs(near[:, 1]) > 2) == 0 < np.sum(abs(far[:, 1]) > 2)
    assert entropy[-1] < 0.65 < tutor[-1] - 0.1
