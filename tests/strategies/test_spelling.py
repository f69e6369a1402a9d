from functools import partial

import numpy as np
import pytest

import strategies
from tests.strategies.problems import problem

USUAL = strategies.Defaults()
GIVEN = problem("plane")[:3]


@pytest.mark.parametrize(
    ("typed", "names"),
    [
        (" UEER [ c = 1e1 ] ", ["ueer[C=10]"]),
        ("ueer[]", ["ueer"]),
        ("ueer[C=[1,10,100]]", ["ueer[C=1]", "ueer[C=10]", "ueer"]),
        ("ceer[batch=5,alpha=[1,2.5]]", ["ceer[batch=5]", "ceer[alpha=2.5,batch=5]"]),
        ("entropy[model=logistic,batch=1,spread=5]", ["entropy"]),
        ("combined:worst[alpha=0]", ["combined:worst[alpha=0]"]),
        (
            "random[model=[KNN,svm[gamma=[Auto,scale]]]]",
            ["random[model=knn]", "random[model=svm[gamma=auto]]", "random[model=svm]"],
        ),
    ],
)
def test_each_entry_has_one_spelling(typed, names):
    assert strategies.expand([typed], USUAL) == names == strategies.expand(names, USUAL)


def test_a_setting_is_left_out_only_where_the_run_has_it_anyway():
    typed = ["ceer[alpha=1,C=100,batch=1]", "ceer[alpha=2,C=1,batch=3]"]
    run = strategies.Defaults(C=1, batch=3, alpha=2)
    assert strategies.expand(typed, run) == [typed[0], "ceer"]
    assert strategies.expand(typed) == typed
    np.testing.assert_array_equal(
        strategies.score("ceer[alpha=1,C=100]", *GIVEN, C=1, alpha=2),
        strategies.score("ceer", *GIVEN),
    )


@pytest.mark.parametrize("found", [str, strategies.get])
def test_settings_in_a_name_are_those_of_a_call(found):
    np.testing.assert_array_equal(
        strategies.score(found("ceer[alpha=2]"), *GIVEN, C=3),
        strategies.score(found("ceer[C=3]"), *GIVEN, alpha=2),
    )


def test_the_baseline_shares_model_and_batch():
    assert strategies.get("ceer[alpha=2,spread=1]").baseline == "random"
    assert (
        strategies.get("eer[batch=2,model=svm[C=3]]").baseline == "random[model=svm[C=3],batch=2]"
    )


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("ueer[C=1", "do not match"),
        ("ueer[C=1]]", "do not match"),
        ("ueer[C=1][batch=2]", "do not match"),
        ("ueer[10]", "name=value"),
        ("ueer[C=1,c=2]", "twice"),
        ("ueer[C=[]]", "empty list"),
        ("ueer[alpha=2]", "Unknown setting of ueer 'alpha'"),
        ("ueer[bach=2]", "Did you mean 'batch'"),
        ("ueer[batch=2.5]", "whole number from 1 to 1000"),
        ("ueer[C=nan]", "a number"),
        ("ueer[C=__import__('os')]", "a number"),
        ("ueer[model=svm,C=3]", r"Write svm\[C=10\]"),
        ("ueer[model=svm[gamma=big]]", "scale or auto or a number"),
        ("ueer[C=[1,2,3,4,5,6,7,8,9],batch=[1,2,3,4,5,6,7,8]]", "more than 64"),
        ("ueer" + "[a=" * 200 + "1" + "]" * 200, "at most 300"),
    ],
)
def test_a_wrong_name_gets_its_cause(typed, cause):
    with pytest.raises(strategies.InputError, match=cause):
        strategies.expand([typed])


def shaped(state, candidates, power=1.0, axis=0, flip=False, how="plain", alpha=0.5):
    return alpha * (-1) ** flip * abs(candidates.X[:, axis]) ** power + len(how)


def test_keyword_arguments_are_parameters():
    strategies.strategy(shaped)
    typed = "shaped[how=odd,flip=True,axis=1,power=2,alpha=0.5]"
    assert strategies.get(typed).name == "shaped[power=2,axis=1,flip=true,how=odd]"
    expected = 3 - 0.5 * GIVEN[2][:, 1] ** 2
    np.testing.assert_allclose(strategies.score(typed, *GIVEN, alpha=7), expected)


class Along:
    def __init__(self, axis):
        self.axis = axis

    def __call__(self, state, candidates):
        return candidates.X[:, self.axis]


def test_functions_partials_and_objects_get_names():
    def entropy(state, candidates):
        return -candidates.entropy

    given = [shaped, partial(shaped, power=2), Along(0), Along(1), entropy, "entropy"]
    given.append(partial(shaped, how=[1, 2]))
    names = strategies.expand(given)
    assert names == [
        "shaped",
        "shaped[power=2]",
        "Along",
        "Along-2",
        "entropy-2",
        "entropy",
        "shaped-2",
    ]
    for name, function in zip(names, given, strict=True):
        np.testing.assert_array_equal(*(strategies.score(one, *GIVEN) for one in (name, function)))
    assert strategies.expand({"mine": Along(1)}) == ["mine"]
