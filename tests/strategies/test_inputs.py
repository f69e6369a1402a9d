import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import strategies
from tests.strategies.problems import table

X, y = table("narrow", 40)
X = X.astype(np.float32).astype(float)
INDEX = np.arange(40)[::-1] * 7


def read_only(array):
    array = array.copy()
    array.setflags(write=False)
    return array


def picks(X, y, name="ueer"):
    return strategies.run(name, X, y, initial=[0, 1], budget=8).queried.tolist()


@pytest.mark.parametrize(
    "form",
    [
        X.tolist(),
        X.astype(np.float32),
        read_only(X),
        np.asfortranarray(X),
        np.repeat(X, 2, axis=1)[:, ::2],
        sparse.csr_matrix(X),
        sparse.coo_array(X),
        pd.DataFrame(X, index=INDEX),
        pd.DataFrame(X, index=[f"row {i}" for i in INDEX], dtype="Float64"),
    ],
)
def test_forms_of_features(form):
    assert picks(form, y) == picks(X, y)


@pytest.mark.parametrize(
    "form",
    [
        y.tolist(),
        (y > 0).astype(int),
        y > 0,
        read_only(y.astype(np.float32)),
        y[:, None],
        np.where(y > 0, "benign", "malignant"),
        pd.Series(np.where(y > 0, "yes", "no"), index=INDEX),
        pd.Series(y + 3, index=INDEX, dtype="category"),
    ],
)
def test_forms_of_labels(form):
    assert picks(X, form) == picks(X, y)


@pytest.mark.parametrize("name", strategies.names())
def test_the_callers_data_is_left_alone(name):
    dense, labels = X.copy(), y.copy()
    # Repeated and unsorted entries, which scipy tidies in place if it may.
    untidy = sparse.csr_array((np.arange(120.0) % 7, [50, 3, 50] * 40, np.arange(41) * 3))
    before = untidy.data.copy(), untidy.indices.copy()
    picks(dense, labels, name), picks(untidy, labels, name)
    np.testing.assert_equal((dense, labels, untidy.data, untidy.indices), (X, y, *before))
    assert all(part.flags.writeable for part in (dense, labels, untidy.data))


def with_value(value):
    changed = X.copy()
    changed[5, 2] = value
    return changed


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"X": with_value(np.nan)}, "NaN at row 5, column 2"),
        ({"X": with_value(-np.inf)}, "infinity at row 5, column 2"),
        ({"X": sparse.csr_array(np.tile(with_value(np.nan), 9))}, "NaN at row 5, column 2"),
        ({"X": X[:, 0]}, "a column for each feature"),
        ({"X": [["a", "b"]] * 40}, "real numbers"),
        ({"X": X * 1j}, "real numbers"),
        ({"batch": 0}, "batch"),
        ({"y": y[:-1]}, "shapes do not match"),
        ({"y": np.where(y > 0, 1, np.nan)}, "missing label"),
        ({"C": 0}, "C must be positive"),
        ({"C": -1.0}, "C must be positive"),
        ({"C": np.nan}, "C must be positive"),
        ({"initial": [0, 40]}, "row 40"),
        ({"initial": [3, 3]}, "twice"),
        ({"initial": [0.5, 1]}, "whole numbers"),
        ({"initial": y > 0}, "For a mask"),
        ({"X": [[10**400]] * 40}, "real numbers"),
        ({"budget": -1}, "budget"),
        ({"seed": -1}, "seed"),
        ({"max_candidates": 0}, "max_candidates"),
        ({"strategy": "uer"}, "Did you mean 'ueer'"),
        ({"strategy": "entropy:wieghted"}, "Did you mean 'weighted'"),
    ],
)
def test_bad_input_names_its_cause(change, cause):
    with pytest.raises(strategies.InputError, match=cause):
        strategies.run(**{"strategy": "eer", "X": X, "y": y, "initial": [0, 1]} | change)


@pytest.mark.parametrize("classes", [3, "ab"])
def test_classes_are_a_list(classes):
    with pytest.raises(strategies.InputError, match="classes must be a list of labels"):
        strategies.Learner(X, classes=classes)


def test_tables_must_agree():
    with pytest.raises(strategies.InputError, match="X_pool has 3 features, not 9"):
        strategies.score("eer", X[:5], y[:5], X[5:, :3])
    with pytest.raises(strategies.InputError, match="candidates has 3 features, not 9"):
        strategies.score("eer", X[:5], y[:5], X[5:], X[:, :3])
    frame = pd.DataFrame(X)
    with pytest.raises(strategies.InputError, match="same columns"):
        strategies.score("eer", frame[:5], y[:5], frame.iloc[5:, ::-1])


def test_a_fit_that_does_not_converge_is_an_error():
    twice = X[[0, 0, 2]] * 1e20
    with pytest.raises(strategies.ConvergenceError, match="Standardise the features"):
        strategies.score("eer", twice, [1, -1, 1], X[30:] * 1e20, C=1e20)
