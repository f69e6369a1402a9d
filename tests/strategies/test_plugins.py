import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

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
        ("def f(:", "SyntaxError"),
        ("", "registers nothing"),
    ],
)
def test_a_faulty_file_is_named_and_leaves_nothing_behind(load, code, message):
    before = strategies.names()
    with pytest.raises(strategies.PluginError, match=f"mine.py was not loaded.*{message}"):
        load(code)
    assert strategies.names() == before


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
