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


@pytest.mark.parametrize(
    ("default", "limits", "text", "value"),
    [
        (1.0, (0, 4), "0.5", 0.5),
        (1, (0.0, 4.0), "0.5", 0.5),
        (1, (0, 4), "2.0", 2),
        (None, (0, 4), "2", 2),
        (None, None, "false", False),
        (None, None, "2.5", 2.5),
        ("Fast", ("Fast", "Slow"), "slow", "Slow"),
        ("l2", ("l2", "none"), "none", "none"),
    ],
)
def test_a_value_reaches_the_function_as_it_was_meant(default, limits, text, value):
    details = {"limits": {"p": limits}} if limits else {}
    strategies.strategy(lambda state, x, p=default: p, name="mine", **details)
    given = strategies.get(strategies.get(f"mine[p={text}]").name).function(None, None)
    assert (given, type(given)) == (value, type(value))


def test_a_parameter_named_as_a_setting_of_the_run_does_not_change_the_baseline():
    def mine(state, x, C=1.0):
        return C * x.X[:, 0]

    (name,) = strategies.expand(partial(mine, C=3.0))
    assert strategies.get(name).baseline == "random"
    np.testing.assert_array_equal(strategies.score(name, *GIVEN), 3 * GIVEN[2][:, 0])
    with pytest.raises(strategies.InputError, match="Rename that parameter"):
        strategies.get(f"{name}[C=3]")


def test_a_decorated_function_keeps_its_own_batch_under_any_name():
    @strategies.strategy(choose=lambda state, x, n, skip=(1,): np.arange(n) + skip[0])
    def mine(state, x, skip=(1,)):
        return x.entropy

    def batch(strategy):
        return strategies.run(strategy, np.eye(9), np.arange(9) % 2, [0, 1], 2, batch=2).queried

    names = strategies.expand({"mine": mine, "Ours": mine})
    assert names == ["mine", "Ours"]
    assert [batch(name).tolist() for name in names] == [[3, 4]] * 2
    later = partial(mine, skip=(4,))
    assert [batch(one).tolist() for one in (later, *strategies.expand(later))] == [[6, 7]] * 2


def test_a_name_from_a_dict_does_not_stick_to_its_function():
    assert strategies.expand({"Ours": shaped}) == ["Ours"]
    powers = [partial(shaped, power=power) for power in (2, 3)]
    assert strategies.expand(powers) == ["shaped[power=2]", "shaped[power=3]"]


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
