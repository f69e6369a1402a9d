"""Stored cells are reused only for code that still behaves the same."""

import sqlite3
from contextlib import closing

import pytest

from tests.command import prefmap
from tests.explorer.benchmark.running import stored_rows

PLUGIN = """
import pathlib
import strategies
import taste

LATE_SIGN = pathlib.Path({folder!r}, "sign.txt")

@strategies.strategy
def mine(state, candidates):
    late = len(state.labeled_rows) > 8
    return taste.liking(candidates) * (float(LATE_SIGN.read_text()) if late else 1)
"""
ARGS = ["xor", "moons", "--strategies", "random,mine", "--budget", 10, "--trials", 2]


@pytest.mark.parametrize("workers", ["local", "dask"])
def test_an_edited_module_or_data_file_runs_its_strategy_afresh(tmp_path, workers, request):
    where = ["--jobs", 1]
    if workers == "dask":
        address, _, start_worker = request.getfixturevalue("cluster")
        start_worker()
        where = ["--scheduler", address]
    (code := tmp_path / "code").mkdir()
    (code / "mine.py").write_text(PLUGIN.format(folder=str(code)))

    def bench(liking, sign):
        (code / "taste.py").write_text(f"def liking(candidates):\n    return {liking}\n")
        (code / "sign.txt").write_text(sign)
        run = prefmap("bench", *ARGS, "--plugin", "code/mine.py", "-o", "r", *where, cwd=tmp_path)
        assert run.returncode == 0, run.stderr
        return run.stderr, run.stdout

    _, first = bench("candidates.entropy", "1")
    notes, other_data = bench("candidates.entropy", "-1")
    assert "mine no longer repeats its stored cells" in notes
    assert "4 of 8 cells are already there" in notes
    notes, other_module = bench("-candidates.entropy", "-1")
    assert "The code of mine has changed" in notes
    assert len({first, other_data, other_module}) == 3
    notes, again = bench("candidates.entropy", "1")
    assert (again, "4 of 8 cells are already there" in notes) == (first, True)


def test_our_own_changed_code_is_found_out_and_nothing_is_thrown_away(command, tmp_path):
    """Cells are tampered with, as if other code of the same version had computed them."""
    args = ["bench", "xor", "moons", "wine", "--strategies", "random,entropy", "--budget", 5]
    args += ["--trials", 2, "--jobs", 1, "-o", "r"]
    table, before = command(*args)[1], stored_rows(tmp_path / "r")
    with closing(sqlite3.connect("r")) as database:
        database.executescript(
            "UPDATE cells SET accuracy = zeroblob(48) "
            "WHERE strategy = 'entropy' AND dataset = 'xor';"
            "UPDATE cells SET start = zeroblob(16) WHERE strategy = 'random' AND dataset = 'wine'"
        )
    _, again, notes = command(*args)
    assert (again, "entropy no longer" in notes, "trials of wine" in notes) == (table, True, True)
    kept = {key[:2] for key, row in stored_rows(tmp_path / "r").items() if row == before[key]}
    assert kept == {("xor", "random"), ("moons", "random")}
    with closing(sqlite3.connect("r")) as database:
        assert database.execute("SELECT count(*) FROM outdated").fetchone() == (8,)
