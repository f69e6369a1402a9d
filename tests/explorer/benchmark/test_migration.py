"""Results files of every release, which the fixtures hold as that release wrote them."""

import csv
import io
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from explorer.benchmark import read_results, summarise
from explorer.benchmark.schema import FORMAT_VERSION, format_of
from explorer.settings import UserError
from tests.command import ROOT

FIXTURES = ROOT / "tests/fixtures"
OLD_COLUMNS = "dataset, strategy, trial, run, majority_rate, cpu_seconds, start, queried, accuracy"


@pytest.fixture
def old(tmp_path):
    return tmp_path / shutil.copy(FIXTURES / "0.1.0/results.sqlite", tmp_path)


def contents(path):
    with closing(sqlite3.connect(path)) as database:
        return format_of(database), set(database.execute(f"SELECT {OLD_COLUMNS} FROM cells"))


def test_reading_gives_the_figures_of_0_1_0_and_changes_nothing(old, command):
    before = old.read_bytes()
    summary = summarise(read_results(old))
    assert {one.name: one.trials for one in summary.sets} == {"gaussians": 3, "clusters": 3}
    stored = {"random": 0.788955, "entropy": 0.837288, "ueer": 0.827227}
    assert summary.mean_alc == pytest.approx(stored, abs=1e-6)
    assert summary.sets[0].dataset.classes == {"negative": 100, "positive": 100}
    status, _, errors = command("report", old, "--auc")
    assert (status, "AUC is missing" in errors, "--balanced" in errors) == (1, True, True)
    assert (old.read_bytes(), list(old.parent.iterdir())) == (before, [old])


def test_a_file_of_0_2_0_opens_with_its_classes_batches_and_roles(tmp_path):
    results = read_results(shutil.copy(FIXTURES / "0.2.0/results.sqlite", tmp_path))
    summary = summarise(results, "f1")
    stored = [0.677435, 0.661445, 0.658214, 0.657922]
    assert list(summary.mean_alc.values()) == pytest.approx(stored, abs=1e-6)
    assert summary.baselines == {"entropy": "random", "ueer[batch=3]": "random[batch=3]"}
    flowers = summary.sets[0]
    assert flowers.counts["ueer[batch=3]"].tolist() == [0, 3, 6]
    assert (flowers.dataset.reading.label, len(flowers.dataset.classes)) == ("species", 3)
    assert 0.85 < flowers.reference <= 1


def test_a_0_1_0_file_is_extended_and_keeps_its_cells(old, command):
    _, cells = contents(old)
    args = ["bench", "gaussians", "clusters", "--strategies", "random,entropy,ueer,mli", "-o", old]
    assert command(*args, "--budget", 11)[0] == 1
    assert contents(old) == (1, cells)
    status, _, notes = command(*args, "--budget", 10, "--trials", 4, "--jobs", 1)
    assert (status, "18 of 32 cells are already there" in notes) == (0, True)
    assert "0.1.0 computed are kept" in notes
    version, extended = contents(old)
    assert (version, len(extended), cells < extended) == (FORMAT_VERSION, 32, True)
    with pytest.raises(UserError, match="missing from 18 of these 32 cells"):
        summarise(read_results(old), "f1")
    report = command("report", old, "--f1", "--strategies", "mli", "--format", "csv")[1]
    assert {row["measure"] for row in csv.DictReader(io.StringIO(report))} == {"macro F1"}


# Dies once the migration has begun its last statement, with its changes spilt to the file.
KILLED_MIGRATION = """
import os, pathlib, sys
from explorer.benchmark import make_plan, recorder, results_file
from explorer.data import Generated
from explorer.settings import RunSettings

def connect(path, connect=results_file.connect):
    database = connect(path)
    database.execute("PRAGMA cache_size = 1")
    database.set_trace_callback(lambda sql: "user_version = 2" in sql and os._exit(9))
    return database

results_file.connect = connect
plan = make_plan([Generated("xor")], ["mli"], RunSettings(budget=10))
recorder.Recorder(pathlib.Path(sys.argv[1]), plan)
"""


def test_a_kill_during_the_migration_loses_nothing(old):
    before = old.read_bytes()
    assert subprocess.run([sys.executable, "-c", KILLED_MIGRATION, old]).returncode == 9
    assert old.read_bytes() != before
    assert len(read_results(old).cells) == 18
    assert old.read_bytes() == before
