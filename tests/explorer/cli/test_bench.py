import csv
import io
import shlex
import shutil
import socket
import sys
from pathlib import Path

import numpy as np
import pytest

from explorer.benchmark import load_results, read_results
from explorer.workers import cluster
from tests.command import ROOT, prefmap
from tests.explorer.data.sample import as_csv, patients
from tests.shared import shared

SMALL = ["--budget", 5, "--trials", 2, "--jobs", 1]

PLUGIN = """
import os
import numpy as np
import strategies

@strategies.strategy
def farthest(state, candidates):
    print("thinking aloud")
    return abs(candidates.margin)

@strategies.strategy
def raises(state, candidates):
    return 1 / 0

@strategies.strategy
def scribbles(state, candidates):
    state.X_pool[:] = 0
    return np.zeros(len(candidates))

@strategies.strategy
def crashes(state, candidates):
    os._exit(3)
"""


def test_wdbc_comes_close_to_the_paper_and_is_reported_again(command):
    status, table, notes = command("bench", "wdbc", "--strategies", "random,ueer")
    assert status == 0
    (path,) = shlex.split(notes.splitlines()[0].removeprefix("Results are kept in "))
    assert "40 of 40 cells done" in notes
    assert command("report", path)[1].startswith(table)
    rows = csv.DictReader(io.StringIO(command("report", path, "--format", "csv")[1]))
    alc = {row["strategy"]: float(row["alc"]) for row in rows if row["trials"] == "20"}
    assert alc == pytest.approx({"random": 0.938, "ueer": 0.956}, abs=0.015)

    _, again, notes = command("bench", "WDBC", "--strategies", "random,ueer")
    assert again == table
    assert "40 of 40 cells are already there" in notes
    narrowed = command("report", path, "--dataset", "uci", "--strategies", "ueer", "--trials", 3)
    assert "1 set, 3 trials" in narrowed[1]
    assert "wdbc " not in command("report", path, "--strategies", "eer")[1]
    assert list(Path().iterdir()) == []


def test_a_report_goes_to_a_file_in_the_format_of_its_ending(command):
    shutil.copy(ROOT / "tests/fixtures/0.1.0/results.sqlite", "r.sqlite")
    flags = ["--against", "ueer", "--budget", 5, "--rename", "ueer=Ours", "--sd", "--balanced"]
    for name, format in [("a.MD", "markdown"), ("a.tex", "latex"), ("a.csv", "csv")]:
        assert command("report", "r.sqlite", *flags, "-o", name) == (0, "", "")
        printed = command("report", "r.sqlite", *flags, "--format", format)[1]
        assert Path(name).read_text(encoding="utf-8") == printed
        assert "Ours" in printed
    assert "budget 5," in Path("a.MD").read_text(encoding="utf-8")
    for name in ["a.MD", "a.tex", "a.csv", *["a.txt", "a.html"] * 2]:
        assert command("report", "r.sqlite", "-o", name) == (0, "", "")
    Path("mine.csv").write_bytes(as_csv(patients()))
    for wrong, message in [
        (["-o", "a.pdf"], "names no format"),
        (["-o", "r.sqlite", "--format", "text"], "is not a report"),
        (["-o", "mine.csv"], "is not a report"),
        (["-o", "no/a.md"], "no folder 'no'"),
        (["--budget", 11], "--budget 11 cannot be judged"),
        (["--against", "eer"], "Did you mean 'ueer'"),
    ]:
        status, _, errors = command("report", "r.sqlite", *wrong)
        assert (status, message in errors) == (1, True), errors
    assert len(read_results("r.sqlite").cells) == 18
    assert Path("mine.csv").read_bytes() == as_csv(patients())


def test_results_are_not_stored_under_the_name_of_a_report(command):
    status, _, errors = command("bench", "wine", "-o", "results.csv")
    assert (status, "the name of a database" in errors, [*Path().iterdir()]) == (1, True, [])


def test_a_rare_class_is_judged_by_balanced_accuracy(command):
    args = [shared("tables/rare-class.csv"), "--strategies", "random,entropy", "--budget", 30]
    text = command("bench", *args, "--trials", 8, "--jobs", 1, "-o", "r")[1]
    assert "mean test balanced accuracy" in text
    plain = " ".join(command("report", "r", "--accuracy")[1].split())
    assert "suits rare-class.csv? ==================================== No strategy learns" in plain
    assert "If a rare class matters, judge by --balanced" in plain


def test_a_users_file_gets_its_answer_and_another_class_is_refused(command):
    rng = np.random.default_rng(0)
    rows = [f"{rng.normal(n % 3):.3f},{rng.normal():.3f},{'abc'[n % 3]}" for n in range(60)]
    Path("my data.csv").write_text("\n".join(["x,y2,class", *rows]))
    args = ["bench", "my data.csv", "--strategies", "random,entropy", *SMALL, "--out", "r.sqlite"]
    status, table, notes = command(*args, "--positive", "a", "--candidates", 10)
    assert status == 0
    assert "my data.csv" in notes.splitlines()[0]
    assert "--candidates 10" in table
    assert "Which strategy suits my data.csv?" in table
    for cell in load_results("r.sqlite").itertuples():  # rows count as in a spreadsheet
        assert [rows[number - 2].endswith("a") for number in cell.start] == [False, True]

    before = Path("r.sqlite").read_bytes()
    status, table, notes = command(*args, "--positive", "b", "--candidates", 10)
    assert (status, table) == (1, "")
    assert "20 of class 'a'; now" in notes
    assert Path("r.sqlite").read_bytes() == before


def test_failing_plug_ins_stop_no_other_strategy_and_an_edit_runs_afresh(tmp_path):
    def bench(code, names):
        (tmp_path / "mine.py").write_text(code)
        flags = ["--plugin", "mine.py", "--strategies", names, "--out", "r.sqlite"]
        run = prefmap("bench", "xor", *SMALL, "--trials", 1, *flags, cwd=tmp_path)
        return run, read_results(tmp_path / "r.sqlite")

    run, first = bench(PLUGIN, "raises,scribbles,crashes,entropy,farthest")
    assert run.returncode == 1
    assert run.stderr.endswith("3 of 5 cells failed. The same command tries them again.\n")
    assert "Traceback" not in run.stderr
    errors = {key.strategy: error for key, error in first.failures.items()}
    assert "ZeroDivisionError (mine.py, line 13)" in errors["raises"]
    assert "writes to its input" in errors["scribbles"]
    assert "worker died" in errors["crashes"]
    assert "majority entropy farthest" in " ".join(run.stdout.split())
    assert "thinking aloud" not in run.stdout

    run, second = bench(PLUGIN.replace("abs(", "-abs("), "entropy,farthest")
    assert run.returncode == 0, run.stderr
    assert "The code of farthest has changed" in run.stderr
    nearest = first.cells["xor", "entropy", 0].queried.tolist()
    assert first.cells["xor", "farthest", 0].queried.tolist() != nearest
    assert second.cells["xor", "farthest", 0].queried.tolist() == nearest


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("bench wdcb", "Did you mean 'wdbc'"),
        ("bench ''", "needs a name"),
        ("bench missing.csv", "no file"),
        ("bench xor --strategies ueeer", "Did you mean 'ueer'"),
        ("bench xor --strategies eer ueer", "no spaces"),
        ("bench xor --strategies eer, ueer", "no spaces"),
        ("bench xor --strategies ''", "1 to 64"),
        ("bench xor --trials 0", "from 1 to 20,000"),
        ("bench xor --trials 1e99", "from 1 to 20,000"),
        ("bench xor --budget many", "whole number"),
        ("bench xor --C nan", "must be a number"),
        ("bench xor --candidates 0", "whole number"),
        ("bench xor --jobs 0", "jobs must be"),
        ("bench xor --jobs ''", "jobs must be"),
        ("bench xor --jobs 100000", "jobs must be"),
        ("bench xor --jobs 2 --scheduler x", "Drop one"),
        ("bench xor --scheduler ''", "needs an address"),
        ("bench xor --label y", "your own file"),
        ("bench xor --plugin missing.py", "does not exist"),
        ("bench xor --out ''", "needs the name"),
        ("bench xor --out .", "is a directory"),
        ("bench xor --out no/such/r.sqlite", "folder exists"),
        ("bench xor --out notes.txt", "not a prefmap results file"),
        (f"bench xor --out {'x' * 300}", "too long"),
        ("report missing.sqlite", "no results file"),
        ("report notes.txt", "not a prefmap results file"),
        ("report .", "not a prefmap results file"),
        ("report notes.txt --format pdf", "'latex'"),
        ("report notes.txt --trials -1", "whole number"),
        ("report", "Missing argument"),
    ],
    ids=lambda text: text[:40],
)
def test_a_mistake_gets_one_line_and_leaves_nothing_behind(command, line, message):
    Path("notes.txt").write_text("mine")
    status, output, errors = command(*shlex.split(line))
    assert (bool(status), output, len(errors.splitlines())) == (True, "", 1)
    assert message in errors
    assert {file.name: file.read_text() for file in Path().iterdir()} == {"notes.txt": "mine"}


def test_a_scheduler_that_does_not_answer(command, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        port = deaf.getsockname()[1]
        for address in (f"tcp://127.0.0.1:{port}", f"nonsense://127.0.0.1:{port}"):
            status, _, errors = command("bench", "xor", "--scheduler", address, "--out", "r")
            assert status == 1
            assert errors.startswith("prefmap: No dask scheduler answers")
    assert list(Path().iterdir()) == []


def test_a_cluster_without_dask_names_the_extra(command, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert "dask[distributed]" in command("bench", "xor", "--scheduler", "unused")[2]


@pytest.mark.parametrize(
    "sets", [["xor", "a, b.csv"], ['xor,"a, b.csv"'], ["xor", "--dataset", "a, b.csv"]]
)
def test_sets_may_be_listed_as_for_figure_and_a_files_name_may_hold_a_comma(command, sets):
    Path("a, b.csv").write_bytes(as_csv(patients()))
    assert command("bench", *sets, "--strategies", "random", *SMALL, "-o", "r.sqlite")[0] == 0
    assert set(read_results("r.sqlite").datasets) == {"xor", "a, b.csv"}
    assert command("figure", "trajectory", "--dataset", "a, b.csv", "-o", "a.svg")[0] == 0
