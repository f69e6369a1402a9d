"""The real command, stopped, killed and starved. tests/stress/results_files.py does more."""

import os
import signal
import sys

import psutil
import pytest

from tests.command import prefmap
from tests.explorer.benchmark.running import (
    GATED_PLUGIN,
    bench_started,
    outcomes,
    stored_rows,
    waiting_workers,
)
from tests.processes import is_gone, wait_until

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits")

# The plug-in is called strategies.py and lies in the current folder, like our own package's name.
ARGS = ["wine", "xor", "--plugin", "strategies.py", "--strategies", "random,gated"]
ARGS += ["--budget", 5, "--trials", 4, "--out", "r.sqlite"]


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("undisturbed")
    (folder / "strategies.py").write_text(GATED_PLUGIN)
    (folder / "random.py").write_text("raise SystemExit('the wrong random')")
    run = prefmap("bench", *ARGS, "--jobs", 1, cwd=folder)
    assert run.returncode == 0, run.stderr
    return run.stdout, outcomes(folder / "r.sqlite")


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "strategies.py").write_text(GATED_PLUGIN)
    (tmp_path / "hold").touch()
    return tmp_path


def both_workers(folder):
    wait_until(lambda: len(waiting_workers(folder)) == 2)
    wait_until(lambda: len(stored_rows(folder / "r.sqlite")) == 2)
    return [psutil.Process(pid) for pid in waiting_workers(folder)]


@pytest.mark.parametrize("how", ["Ctrl-C", "kill -9"])
def test_a_stopped_run_leaves_no_worker_and_resumes(folder, undisturbed, how):
    with bench_started(*ARGS, "--jobs", 2, cwd=folder, start_new_session=True) as run:
        both_workers(folder)
        family, before = run.children(recursive=True), stored_rows(folder / "r.sqlite")
        os.killpg(run.pid, signal.SIGINT) if how == "Ctrl-C" else run.kill()
        wait_until(lambda: all(map(is_gone, family)))
        _, errors = run.communicate()
    if how == "Ctrl-C":
        assert run.returncode == 130
        assert errors.endswith("The same command resumes.\nprefmap: Interrupted.\n")
    assert "Traceback" not in errors
    assert "Warning" not in errors

    (folder / "hold").unlink()
    again = prefmap("bench", *ARGS, "--jobs", 1, cwd=folder)
    assert "2 of 16 cells are already there" in again.stderr
    assert before.items() <= stored_rows(folder / "r.sqlite").items()
    assert (again.stdout, outcomes(folder / "r.sqlite")) == undisturbed


def kill_a_worker_and_finish(folder, run):
    both_workers(folder)[0].kill()
    (folder / "hold").unlink()
    table, errors = run.communicate(timeout=300)
    assert run.returncode == 0, errors
    assert "Traceback" not in errors
    return table, outcomes(folder / "r.sqlite")


def test_a_dead_local_worker_is_replaced(folder, undisturbed):
    with bench_started(*ARGS, "--jobs", 2, cwd=folder) as run:
        assert kill_a_worker_and_finish(folder, run) == undisturbed


def test_dask_gives_the_same_cells_though_a_worker_is_killed(folder, undisturbed, cluster):
    address, _, start_worker = cluster
    start_worker(cwd=folder)
    start_worker()
    with bench_started(*ARGS, "--scheduler", address, cwd=folder) as run:
        wait_until(lambda: waiting_workers(folder))
        (folder / "strategies.py").unlink()  # the workers have no copy to read
        assert kill_a_worker_and_finish(folder, run) == undisturbed


def test_a_run_waits_for_workers_and_ends_when_the_scheduler_dies(folder, cluster):
    address, scheduler, start_worker = cluster
    with bench_started(*ARGS, "--scheduler", address, cwd=folder) as run:
        assert any("waiting for a worker" in line for line in run.stderr)
        start_worker(cwd=folder)
        wait_until(lambda: waiting_workers(folder) and stored_rows(folder / "r.sqlite"))
        scheduler.kill()
        errors = run.stderr.read()
        assert run.wait() == 1
    assert "Lost the scheduler" in errors.splitlines()[-1]
    assert "Traceback" not in errors
    assert list(stored_rows(folder / "r.sqlite")) == [("wine", "random", 0)]
