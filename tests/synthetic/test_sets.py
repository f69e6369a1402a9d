import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier

import synthetic

every_set = pytest.mark.parametrize("name", synthetic.names())


def test_the_sets_by_name():
    wanted = "gaussians clusters tilted-u imbalanced outliers moons circles xor spiral"
    assert synthetic.names() == wanted.split()


@every_set
def test_a_seed_fixes_the_sample(name):
    X, y = synthetic.sample(name, 101, seed=4)
    assert (X.shape, set(y)) == ((101, 2), {-1, 1})
    np.testing.assert_equal(synthetic.sample(name, 101, seed=4), (X, y))
    assert not np.array_equal(synthetic.sample(name, 101, seed=5)[0], X)


@every_set
def test_balance_noise_and_spread(name):
    X, y = synthetic.sample(name, 1000, balance=0.3)
    assert np.sum(y > 0) == 300
    same_points, noisy = synthetic.sample(name, 1000, balance=0.3, noise=0.1)
    assert np.array_equal(same_points, X)
    assert np.sum(noisy != y) == 100
    wider, same_labels = synthetic.sample(name, 1000, balance=0.3, spread=2)
    assert np.array_equal(same_labels, y)
    assert wider.var() > X.var()


@every_set
def test_the_smallest_sample_has_both_classes(name):
    assert set(synthetic.sample(name, 2, balance=0.01, noise=0.5)[1]) == {-1, 1}


def test_gaussians_are_as_defined():
    X, y = synthetic.sample("gaussians", 40_000)
    np.testing.assert_allclose((X * y[:, None]).mean(axis=0), [1, 1], atol=0.02)
    np.testing.assert_allclose(np.cov((X - y[:, None]).T), np.eye(2), atol=0.03)


def test_clusters_are_as_defined():
    X, y = synthetic.sample("clusters", 40_000)
    negative = X * -y[:, None]
    remote = np.linalg.norm(negative - [2, -3], axis=1) < 1.8
    assert remote.mean() == pytest.approx(0.4, abs=0.01)
    for members, centre, deviation in ((remote, [2, -3], 0.5), (~remote, [-1, 0], 0.8)):
        np.testing.assert_allclose(negative[members].mean(axis=0), centre, atol=0.02)
        np.testing.assert_allclose(negative[members].std(axis=0), deviation, atol=0.02)


def test_a_line_nearly_learns_tilted_u_and_one_bar_misleads():
    X, y = synthetic.sample("tilted-u", 6000)
    assert 0.85 <= LogisticRegression().fit(X, y).score(X, y) <= 0.90
    cos, sin = np.cos(np.pi / 6), np.sin(np.pi / 6)
    across, up = X @ [cos, sin], X @ [-sin, cos]
    for bar in (across < -1.7, (abs(across) < 1.7) & (up < -1), across > 1.7):
        model = LogisticRegression().fit(X[bar], y[bar])
        assert model.score(X[~bar], y[~bar]) < 0.75


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"name": "gausians"}, "Did you mean 'gaussians'"),
        ({"size": 1}, "size"),
        ({"size": 10**12}, "size"),
        ({"spread": np.nan}, "spread"),
        ({"balance": 1}, "balance"),
        ({"noise": 0.6}, "noise"),
        ({"seed": -1}, "seed"),
    ],
)
def test_bad_input(change, cause):
    with pytest.raises(ValueError, match=cause):
        synthetic.sample(**{"name": "xor"} | change)


@pytest.mark.parametrize("classes", [3, 8])
@pytest.mark.parametrize("name", [n for n in synthetic.names() if synthetic.describe(n).draw_many])
def test_more_classes_are_all_present_and_can_be_told_apart(name, classes):
    X, y = synthetic.sample(name, 2400, classes=classes)
    counts = np.bincount(y)
    assert np.ptp(counts[:-1]) <= 1
    assert counts[-1] == (480 if name == "imbalanced" else 2400) / classes
    neighbours = KNeighborsClassifier().fit(X[:1800], y[:1800])
    assert neighbours.score(X[1800:], y[1800:]) > 0.75
    same_points, noisy = synthetic.sample(name, 2400, classes=classes, noise=0.1)
    assert np.array_equal(same_points, X)
    assert np.mean(noisy != y) == pytest.approx(0.1, abs=0.002)
    assert set(synthetic.sample(name, classes, classes=classes)[1]) == set(range(classes))


def test_a_two_class_shape_names_those_that_take_more():
    with pytest.raises(ValueError, match=r"moons has two classes.*spiral"):
        synthetic.sample("moons", classes=3)
