"""A user's code has fresh memory in each run, travels whole, and is known by what it reaches."""

import os
import pickle
import subprocess
import sys
from dataclasses import replace
from textwrap import dedent

import cloudpickle
import numpy as np
import pytest

import strategies
from explorer.data import load
from explorer.maps import Grid, explain, score_map
from explorer.settings import RunSettings
from explorer.trial import make_trial, run_strategy
from strategies import plugins, registry
from tests.strategies.problems import table

X, y = table("plane", 30)
HEAD = "import functools, itertools, threading\nimport numpy as np\nimport strategies\n"
USES = "\n@strategies.strategy\ndef mine(state, x):\n    return x.X[:, turn() % 2]\n"
HELPER = "N = -1\ndef bump():\n    global N\n    N += 1\n    return N\n"
MEMORIES = {
    "global": HELPER + "turn = bump",
    "list": "seen = []\ndef turn():\n    seen.append(1)\n    return len(seen) - 1",
    "array": "n = np.full(9, -1)\ndef turn():\n    n[0] += 1\n    return n[0]",
    "frame": "import pandas\nn = pandas.DataFrame({'n': [-1]})\n"
    "def turn():\n    n.iloc[0, 0] += 1\n    return n.n[0]",
    "default": "def turn(seen=[]):\n    seen.append(1)\n    return len(seen) - 1",
    "attribute": "def turn():\n    turn.n += 1\n    return turn.n\nturn.n = -1",
    "iterator": "turn = iter(range(1000)).__next__",
    "count": "turn = itertools.count(0, 3).__next__",
    "closure": """
        def make():
            n = -1
            def bump():
                nonlocal n
                n += 1
            def read():
                return n
            return bump, read
        bump, read = make()
        def turn():
            return bump() or read()""",
    "class": """
        class Count:
            n, lock = -1, threading.RLock()
            @classmethod
            def bump(cls):
                cls.n += 1
                return cls.n
        turn = lambda: Count.bump()""",
    "dataclass": """
        import dataclasses, enum
        class Step(enum.IntEnum):
            ONE = 1
        @dataclasses.dataclass
        class Count:
            n: int = -1
            def __call__(self):
                self.n += Step.ONE
                return self.n
        turn = Count()""",
    "cached": HELPER + "@functools.cache\ndef up(n):\n    return n and up(n - 1) + 1\n"
    "turn = lambda: up(bump())",
    "submodule": HELPER + "import xml.dom.minidom\nturn = lambda: xml.dom.minidom and bump()",
    "module": "import helper\ndef turn():\n    helper.bump()\n    return helper.N",
    "from module": "from helper import bump as turn",
    "inner import": "def turn():\n    import helper\n    return helper.bump()",
    "package": "def turn():\n    from pack import inner\n    return inner.turn()",
}


def write(folder, code, helper=HELPER):
    (folder / "pack").mkdir(parents=True)
    (folder / "pack/__init__.py").write_text("")
    (folder / "pack/inner.py").write_text(
        "def turn():\n    from .deep import bump\n    return bump()"
    )
    for name in ("helper.py", "pack/deep.py"):
        (folder / name).write_text(helper)
    (folder / "mine.py").write_text(HEAD + dedent(code) + USES)
    return folder / "mine.py"


def loaded(file):
    registry.STRATEGIES.pop("mine", None)
    plugins._loaded.clear()
    strategies.load_plugin(file)
    return strategies.get("mine")


def alternating(X, labeled, count):
    labeled = list(labeled)
    for step in range(count):
        labeled.append(next(i for i in np.argsort(-X[:, step % 2]) if i not in labeled))
    return labeled[-count:]


@pytest.mark.parametrize("memory", MEMORIES)
def test_every_run_has_fresh_memory_that_no_map_changes(memory, tmp_path):
    before = loaded(write(tmp_path, MEMORIES[memory])).fingerprint
    for _ in range(2):
        assert strategies.run("mine", X, y, [0, 1], 5).queried.tolist() == alternating(X, [0, 1], 5)

    trial, grid = make_trial(load("gaussians"), RunSettings(budget=5)), Grid(0, 1, 0, 1, 4)
    queried = run_strategy(trial, "mine").queried.tolist()
    assert queried == alternating(trial.X, trial.start, 5)
    for step in (3, 3, 4, 0, 1):
        made = score_map(trial, "mine", queried[:step], grid)
        assert made.next_picks == (queried[step],)
        np.testing.assert_array_equal(made.values.ravel(), grid.centres()[:, step % 2])
        assert explain(trial, "mine", queried[:step], grid, queried[step]).rank == 1
    assert strategies.get("mine").fingerprint == before


def test_memory_that_cannot_be_copied_is_refused_and_not_shared_between_runs(tmp_path):
    loaded(write(tmp_path, "turns = (n for n in range(99))\nturn = lambda: next(turns)"))
    with pytest.raises(strategies.PluginError, match=r"Copying strategy 'mine'.*generator"):
        strategies.run("mine", X, y, [0, 1], 5)


def test_it_travels_with_its_modules_and_has_one_fingerprint_everywhere(tmp_path):
    files = [write(tmp_path / name, code) for name, code in MEMORIES.items()]
    files.append(write(tmp_path / "set", "WORDS = set('abcdef')\nturn = lambda: len(WORDS)"))
    sent = [(one.fingerprint, cloudpickle.dumps(one)) for one in map(loaded, files)]
    elsewhere = """
        import pickle, sys, strategies
        from strategies import plugins, registry
        X, y, files, sent = pickle.load(sys.stdin.buffer)
        runs = [strategies.run(pickle.loads(s), X, y, [0, 1], 5).queried.tolist() for s in sent]
        prints = []
        for file in files:
            strategies.load_plugin(file)
            prints.append(strategies.get(registry.STRATEGIES.pop("mine")).fingerprint)
        pickle.dump((runs, prints), sys.stdout.buffer)"""
    answer = subprocess.run(
        [sys.executable, "-c", dedent(elsewhere)],
        input=pickle.dumps((X, y, files, [packed for _, packed in sent[:-1]])),
        env=os.environ | {"PYTHONHASHSEED": "77"},
        stdout=subprocess.PIPE,
        check=True,
    )
    runs, prints = pickle.loads(answer.stdout)
    assert runs == [alternating(X, [0, 1], 5)] * len(MEMORIES)
    assert prints == [fingerprint for fingerprint, _ in sent]


@pytest.mark.parametrize("memory", ["module", "from module", "inner import", "package"])
def test_an_edit_to_a_module_changes_the_fingerprint_and_a_comment_does_not(memory, tmp_path):
    helpers = HELPER, "# A remark.\n\n" + HELPER, HELPER.replace("+= 1", "+= 3")
    first, remarked, edited = (
        loaded(write(tmp_path / str(n), MEMORIES[memory], helper)).fingerprint
        for n, helper in enumerate(helpers)
    )
    assert "" != first == remarked != edited


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (1, 2),
        (1, 1.0),
        ([1, [2]], [[1], 2]),
        ({"a": 1}, {"a": 2}),
        (np.zeros(5000), np.eye(1, 5000, 2500)[0]),
        (np.sin, np.cos),
        (np.mean, np.median),
        (lambda x: x + 1, lambda x: x - 1),
        (np.random.default_rng(0), np.random.default_rng(1)),
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_notebooks_globals_and_a_closures_values_are_in_the_fingerprint(old, new):
    def closure(value):
        return strategies.get(lambda state, x: value).fingerprint

    assert closure(old) == closure(old) != closure(new)
    notebook = {"__name__": "__main__", "value": old}
    exec("def helper(): return value\ndef mine(state, x): return helper()", notebook)
    strategies.strategy(notebook["mine"])
    before = strategies.get("mine").fingerprint
    notebook["unused"] = new
    assert strategies.get("mine").fingerprint == before
    notebook["value"] = new
    assert strategies.get("mine").fingerprint != before


def test_what_cannot_be_copied_is_shared(tmp_path):
    code = f"""
        log, lock, more = open({str(tmp_path / "log")!r}, "w"), threading.Lock(), memoryview(b"")
        def turn():
            with lock:
                print(more is not None, file=log, flush=True)
            return 0"""
    with loaded(write(tmp_path, code)).function.__globals__["log"]:
        strategies.run("mine", X, y, [0, 1], 3)
    assert (tmp_path / "log").read_text() == "True\n" * 3


def test_once_is_once_however_often_a_learner_is_asked(capsys):
    def centre(X):
        print("computed")
        return X.mean(axis=0)

    def shifted(by):
        return lambda X: X + by

    def far(state, candidates):
        assert state.once(shifted(2))[0, 0] - state.once(shifted(1))[0, 0] == 1
        assert state.once(np.abs).min() == 0
        return np.abs(candidates.X - state.once(centre)).sum(axis=1)

    learner = strategies.Learner(np.arange(-4.0, 5)[:, None], far, classes=[0, 1])
    for label in (0, 1, 0):
        learner.tell(learner.ask(1), [label])
    assert capsys.readouterr().out == "computed\n"


def test_candidates_can_be_taken_one_by_one_or_none_at_all():
    state = strategies.state_of(np.arange(5.0)[:, None], [0, 0, 1, 1, 1], [0, 4])
    assert [one.X.tolist() for one in state.candidates()] == [[[1.0]], [[2.0]], [[3.0]]]
    assert state.judge(lambda refit: refit.labeled_loss, state.candidates()[:0]).shape == (2, 0)
    with pytest.raises(ValueError, match="shape"):
        state.judge(lambda refit: refit.pool_margins, state.candidates())


@pytest.mark.parametrize("parts", [lambda s, c: c.entropy, lambda s, c: {"H": c.entropy[:1]}])
def test_parts_of_the_wrong_form_are_named(parts):
    state = strategies.state_of(np.arange(5.0)[:, None], [0, 0, 1, 1, 1], [0, 4])
    mine = replace(strategies.get(lambda state, candidates: candidates.entropy), parts=parts)
    with pytest.raises(strategies.PluginError, match="`parts` that are not a dict"):
        mine.terms(state, state.candidates())
