"""Starting, watching and stopping real benchmark runs."""

import sqlite3
import subprocess
import time
from contextlib import closing, contextmanager, suppress

import psutil

from tests.command import PREFMAP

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


def wait_until(condition, seconds=300):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return result


def is_gone(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@contextmanager
def started(*command, **options):
    """A process that is gone afterwards, with all that it started."""
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    with psutil.Popen(list(map(str, command)), encoding="utf-8", **options) as process:
        try:
            yield process
        finally:
            with suppress(psutil.NoSuchProcess):
                for member in [process, *process.children(recursive=True)]:
                    with suppress(psutil.NoSuchProcess):
                        member.kill()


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
