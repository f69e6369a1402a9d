"""Starting, watching and stopping real benchmark runs."""

import sqlite3
from contextlib import closing

from tests.command import PREFMAP
from tests.processes import started

# `gated` behaves like `entropy`, but while a file named hold exists it waits, and signs in with
# its process id. That stops a run at a known point.
GATED_PLUGIN = """
import os, pathlib, time
import strategies

FOLDER = pathlib.Path(__file__).parent

@strategies.strategy
def gated(state, candidates):
    while (FOLDER / "hold").exists():
        (FOLDER / f"{os.getpid()}.waiting").touch()
        time.sleep(0.05)
    return candidates.entropy
"""


def waiting_workers(folder):
    return [int(file.stem) for file in folder.glob("*.waiting")]


def bench_started(*args, **options):
    return started(PREFMAP, "bench", *args, **options)


def stored_rows(path):
    """Each stored cell's row, read with SQLite alone: {key: (run, cpu_seconds, *results)}."""
    if not path.exists():
        return {}
    with closing(sqlite3.connect(path, timeout=60)) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        if not database.execute("SELECT * FROM sqlite_master").fetchall():
            return {}
        rows = database.execute(
            "SELECT dataset, strategy, trial, run, cpu_seconds, error, start, queried, accuracy, "
            "balanced_accuracy, majority_rate FROM cells"
        ).fetchall()
    cells = {row[:3]: row[3:] for row in rows}
    assert len(cells) == len(rows), "a cell is stored twice"
    return cells


def outcomes(path):
    """The stored cells without what differs from run to run."""
    return {key: row[2:] for key, row in stored_rows(path).items()}
