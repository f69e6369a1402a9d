"""Every flag of every command, with wrong, empty and huge values."""

import os
import resource
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import strategies
from explorer.cli import prefmap
from explorer.data import catalogue
from tests.command import PREFMAP, ROOT

VALID = {
    "figure": ["score", "-o", "a.pdf"],
    "bench": ["wine", "--out", "a.sqlite"],
    "report": ["results.sqlite"],
    "serve": ["--no-browser"],
    "strategies": [],
}
VALUES = {"wrong": "no/such\x1b[2J thing", "empty": "", "huge": "9" * 100_000}
FLAGS = [
    (name, option.opts[-1])
    for name in VALID
    for option in prefmap.commands[name].params
    if option.opts[-1].startswith("--") and not option.is_flag
]
# An empty list is a value of these, and a network address is tried in the tests of its command.
MAY_BE_EMPTY = ("--edits", "--picks", "--hide", "--rename", "--missing")
MAY_BE_EMPTY += ("--drop", "--numeric", "--categorical", "--text")
ADDRESSES = ("--scheduler", "--address")
CASES = [
    (name, flag, value)
    for name, flag in FLAGS
    for value in VALUES
    if flag not in (MAY_BE_EMPTY if value == "empty" else ADDRESSES)
]


@pytest.mark.parametrize(("name", "flag", "value"), CASES)
def test_a_bad_value_gets_a_line_or_two_and_leaves_no_file(command, name, flag, value):
    shutil.copy(ROOT / "tests/fixtures/0.1.0/results.sqlite", ".")
    status, output, errors = command(name, *VALID[name], flag, VALUES[value])
    assert status != 0
    assert output == ""
    assert errors.startswith("prefmap: ")
    assert errors.count("\n") <= 2
    assert len(errors) < 600
    assert "\x1b" not in errors
    assert [path.name for path in Path().iterdir()] == ["results.sqlite"]


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ("figrue", "figure"),
        ("figure scor -o a.pdf", "score"),
        ("figure score --stratgies eer", "--strategies"),
        ("figure score --strategies uer -o a.pdf", "ueer"),
        ("figure score --strategies skactiveml:corset -o a.pdf", "CoreSet"),
        ("figure score --dataset mons -o a.pdf", "moons"),
        ("figure preference --weighting unifrom -o a.pdf", "uniform"),
        ("bench leters", "letters"),
    ],
)
def test_a_misspelt_name_gets_a_suggestion(command, line, meant):
    status, _, errors = command(*line.split())
    assert status != 0
    assert meant in errors.partition("Did you mean")[2]


@pytest.mark.parametrize(
    ("line", "limit"),
    [
        ("figure score --size 100001 -o a.pdf", "100,000"),
        ("figure score --dataset synthetic --step 0,1,2,3,4 -o a.pdf", "150"),
        ("figure score --dataset synthetic --step 0,1 --resolution 1024 -o a.pdf", "40,000,000"),
        ("figure score --size 100000 --strategies aal -o a.pdf", "10,000 rows"),
        ("bench huge.csv", "500 MB"),
        ("bench long.csv", "1,000,000 rows"),
    ],
)
def test_a_size_past_a_limit_is_refused_under_a_cap_on_memory_and_time(tmp_path, line, limit):
    strategies.warm_up()
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(10**11)
    (tmp_path / "long.csv").write_bytes(b"1,0\n" * 5_000_000)

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (2 * 10**9,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (30, 30))

    threads = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS")}
    run = subprocess.run(
        [PREFMAP, *line.split()],
        cwd=tmp_path,
        env=os.environ | threads,
        preexec_fn=cap,
        capture_output=True,
        text=True,
    )
    assert (run.returncode, limit in run.stderr) == (1, True), run.stderr


@pytest.mark.parametrize("name", ["", *prefmap.commands])
def test_help_imports_no_numerical_library(name):
    line = [sys.executable, "-X", "importtime", PREFMAP, *name.split(), "--help"]
    run = subprocess.run(line, capture_output=True, text=True, check=True)
    imported = {line.split("|")[-1].strip() for line in run.stderr.splitlines()}
    assert "click" in imported
    assert not imported & {"numpy", "scipy", "numba", "pandas", "matplotlib"}


def test_the_lists_have_a_line_for_each_entry(command):
    for listing, names in (
        ("strategies", strategies.names()),
        ("datasets", [entry.name for entry in catalogue()]),
    ):
        status, output, _ = command(listing)
        assert status == 0
        assert set(names) <= {line.split(" ")[0] for line in output.splitlines()}
