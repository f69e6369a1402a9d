import os
import pickle
import runpy
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier

import strategies
from tests.oracle import Oracle, assert_exact
from tests.strategies.problems import SHAPES, problem, stored

X, y, POOL, _ = problem("plane")


@pytest.fixture
def load(tmp_path):
    def load(code, name="mine.py"):
        (tmp_path / name).write_text(f"import numpy as np\nimport strategies\n{code}\n")
        strategies.load_plugin(tmp_path / name)

    return load


def returning(expression, name="mine"):
    return f"@strategies.strategy\ndef {name}(state, candidates):\n    return {expression}"


@pytest.mark.parametrize("shape", SHAPES)
def test_an_own_criterion_and_rule_get_the_exact_refit(shape):
    strategies.criterion(lambda refit: abs(refit.pool_margins).sum(axis=1), name="margins")
    strategies.rule(lambda P, V: V.mean(axis=0), name="mean")
    X, y, pool, _ = problem(shape)
    oracle = Oracle(X, y, pool)
    V = [[abs(oracle.U @ w).sum() for *_, w in row] for row in oracle.refitted]
    ours = strategies.score("margins:mean", stored(shape, X), y, stored(shape, pool))
    assert_exact(ours, -np.mean(V, axis=0))


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("1 / 0", r"raised ZeroDivisionError \(mine.py, line 5\)"),
        ("exit(3)", "raised SystemExit"),
        ("candidates.p * np.nan", "returned NaN"),
        ("candidates.P", r"returned shape \(2, 14\), not \(14,\)"),
        ("None", "returned NoneType"),
        ("candidates.p * 1j", "returned complex128"),
        ("np.ma.log(candidates.p - 0.5)", "returned masked"),
        ("candidates.X.fill(0)", "writes to its input"),
        ("state.y_labeled.sort()", "writes to its input"),
    ],
)
def test_a_faulty_strategy_is_named(load, expression, message):
    load(returning(expression))
    with pytest.raises(strategies.PluginError, match=f"Strategy 'mine' {message}"):
        strategies.score("mine", X, y, POOL)


@pytest.mark.parametrize(
    ("code", "message"),
    [
        (returning("1") + "\n" + returning("1", "EER"), "'EER' is in use"),
        (returning("1") + "\nimport nowhere", "ModuleNotFoundError"),
        (returning("1") + "\n" + returning("2"), "'mine' is in use"),
        ("strategies.strategy(poolonly=True)(lambda s, x: 1)", "takes no 'poolonly'"),
        ("strategies.rule(limits={'q': (0, 1)})(lambda P, V, p=1: 1)", "'q', which is none"),
        ("strategies.rule(limits={'p': 3})(lambda P, V, p=1: 1)", "lowest and the highest"),
        ("strategies.rule(limits={'p': (1, 2, 3)})(lambda P, V, p=1: 1)", "lowest and the highest"),
        ("def f(:", "SyntaxError"),
        ("", "registers nothing"),
    ],
)
def test_a_faulty_file_is_named_and_leaves_nothing_behind(load, code, message):
    before = strategies.names()
    with pytest.raises(strategies.PluginError, match=f"mine.py was not loaded.*{message}"):
        load(code)
    assert strategies.names() == before


def test_a_fault_in_an_object_is_given_its_line(load):
    load("@strategies.strategy\nclass Mine:\n    def __call__(self, state, x):\n        1 / 0")
    with pytest.raises(strategies.PluginError, match=r"mine.py, line 6"):
        strategies.score("Mine", X, y, POOL)


def test_a_fault_in_a_module_beside_the_file_is_given_that_modules_line(load, tmp_path):
    (tmp_path / "faulty.py").write_text("def fail():\n    1 / 0")
    load("from faulty import fail\n" + returning("fail()"))
    with pytest.raises(strategies.PluginError, match=r"faulty.py, line 2"):
        strategies.score("mine", X, y, POOL)


def test_an_edited_file_takes_the_place_of_what_was_loaded(load):
    load(returning("candidates.X[:, 0]") + "\n" + returning("1", "gone"))
    load(returning("candidates.X[:, 1]"))
    with pytest.raises(strategies.PluginError, match="SyntaxError"):
        load("def f(:")
    np.testing.assert_array_equal(strategies.score("mine", X, y, POOL), POOL[:, 1])
    assert "gone" not in strategies.names()


def test_a_module_may_be_reloaded(tmp_path):
    for column in (0, 1):
        code = "import strategies\n" + returning(f"candidates.X[:, {column}]")
        (tmp_path / "lab.py").write_text(code)
        runpy.run_path(tmp_path / "lab.py", run_name="lab")
    np.testing.assert_array_equal(strategies.score("mine", X, y, POOL), POOL[:, 1])


def test_half_a_pair_is_told_what_it_lacks():
    doubt = strategies.criterion(lambda refit: refit.pool_entropy, name="doubt")
    even = strategies.rule(lambda P, V: V.mean(axis=0), name="even")
    for pair, halves in ("doubt:expected", [doubt, "doubt"]), ("entropy:even", [even, "even"]):
        for half in halves:
            with pytest.raises(strategies.InputError, match=pair):
                strategies.get(half)


def test_a_rule_is_not_given_the_criterions_parameter():
    strategies.rule(lambda P, V, alpha=0.5: alpha * V.max(axis=0), name="mixed")
    with pytest.raises(strategies.PluginError, match="both have a parameter alpha"):
        strategies.get("combined:mixed")


def test_a_decorated_model_may_be_passed_itself():
    near = strategies.model(lambda: KNeighborsClassifier(2), name="near")
    assert strategies.model_name(near) == "near"
    by_name, itself = (strategies.score("entropy", X, y, POOL, model=m) for m in ("near", near))
    np.testing.assert_array_equal(by_name, itself)


@pytest.mark.parametrize(
    "code",
    [
        returning("-abs(candidates.P[0] - 0.5)"),
        returning("candidates.log_P[0] + candidates.log_P[1]"),
        "@strategies.strategy\ndef mine(state, x):\n    P = x.P\n    return P[0] * P[1]",
        "strategies.criterion(lambda refit: refit.pool_P[0].sum(axis=1), name='mine')",
    ],
)
def test_the_first_two_rows_are_not_taken_for_all_classes(load, code):
    load(code)
    here = strategies.get("mine:best" if "criterion" in code else "mine")
    for strategy in here, pickle.loads(pickle.dumps(here)):
        assert strategies.score(strategy, X, y, POOL).shape == (14,)
        rows, labels, *_ = problem("plane", classes=3)
        with pytest.raises(strategies.PluginError, match=r"two classes.* P\[0\].* 3\."):
            strategies.run(strategy, rows, labels, [0, 1], 1)


@pytest.mark.parametrize(
    "function",
    [
        lambda state, x, row=0: x.P[row],
        lambda state, x: x.P[0] / x.P.max(axis=0),
        lambda state, x: x.P[0] * x.P[2],
        lambda state, x: sum(one.P[0] for one in x.binary),
        lambda state, x: x.P[0] if len(state.labels) == 2 else x.entropy,
    ],
)
def test_a_strategy_for_many_classes_may_read_the_first_row(function):
    assert strategies.score(function, *problem("plane", classes=3)[:3]).shape == (14,)


def test_installed_packages_register_by_an_entry_point(tmp_path):
    (tmp_path / "lab.py").write_text("import strategies\n" + returning("candidates.p"))
    (about := tmp_path / "lab-1.0.dist-info").mkdir()
    (about / "METADATA").write_text("Metadata-Version: 2.1\nName: lab\nVersion: 1.0\n")
    (about / "entry_points.txt").write_text("[prefmap.strategies]\ngone = nowhere\nlab = lab\n")
    run = subprocess.run(
        [sys.executable, "-c", "import strategies; print(strategies.names()[-1])"],
        env=os.environ | {"PYTHONPATH": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert run.stdout == "mine\n"
    assert "Installed plug-in gone was not loaded" in run.stderr


def test_a_built_in_strategy_cannot_pick_among_scores_that_are_nan():
    broken = replace(strategies.get("entropy"), function=lambda _, x: x.p * np.nan)
    with pytest.raises(strategies.StrategyError, match="NaN"):
        strategies.run(broken, np.eye(4), [0, 1, 0, 1], [0, 1], 1)
