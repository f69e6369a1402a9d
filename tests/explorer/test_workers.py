import os
import signal
import sys
import time
from contextlib import closing

import psutil
import pytest
from joblib import cpu_count

from strategies.processes import WorkerDied, Workers
from tests.command import PREFMAP
from tests.processes import is_gone, started, wait_until


@pytest.fixture
def pool():
    with closing(Workers(2)) as pool:
        yield pool


def test_many_calls_share_as_many_processes_as_were_asked_for(pool):
    calls = [pool.submit(lambda n: (n * n, os.getpid()), n) for n in range(50)]
    squares, processes = zip(*(call.result() for call in calls), strict=True)
    assert squares == tuple(n * n for n in range(50))
    assert len(set(processes)) <= 2
    assert os.getpid() not in processes


def test_a_death_fails_one_call_alone(pool, tmp_path):
    def patient():
        while not (tmp_path / "go").exists():
            time.sleep(0.01)
        return "unharmed"

    other = pool.submit(patient)
    with pytest.raises(WorkerDied):
        pool.submit(os._exit, 3).result()
    (tmp_path / "go").touch()
    assert (other.result(), pool.submit(abs, -1).result()) == ("unharmed", 1)


def test_an_error_comes_back_and_the_process_goes_on(pool):
    process = pool.submit(os.getpid).result()
    with pytest.raises(ValueError, match="'x'"):
        pool.submit(int, "x").result()
    assert pool.submit(os.getpid).result() == process


def test_printing_and_reading_leave_the_pipes_alone(pool, capfd):
    assert pool.submit(lambda: print("hello") or sys.stdin.read()).result() == ""
    assert capfd.readouterr() == ("", "hello\n")


def test_idle_processes_stop_and_others_start_when_needed(pool, monkeypatch):
    monkeypatch.setattr("strategies.processes.pool.IDLE_SECONDS", 0.05)
    first = pool.submit(os.getpid).result()
    wait_until(lambda: not psutil.pid_exists(first))
    assert pool.submit(os.getpid).result() != first


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.skipif(cpu_count() < 2, reason="one core starts no worker")
@pytest.mark.parametrize("how", ["Ctrl-C", "kill -9"])
def test_a_stopped_preference_map_leaves_no_worker_and_no_noise(tmp_path, how):
    line = [PREFMAP, "figure", "preference", "--repetitions", 10_000, "-o", "p.pdf"]
    two_cores = os.environ | {"LOKY_MAX_CPU_COUNT": "2"}
    with started(*line, cwd=tmp_path, env=two_cores, start_new_session=True) as run:
        wait_until(lambda: len(run.children()) == 2 or run.poll() is not None)
        family = run.children()
        os.killpg(run.pid, signal.SIGINT) if how == "Ctrl-C" else run.kill()
        _, errors = run.communicate()
        wait_until(lambda: all(map(is_gone, family)))
    assert (len(family), run.returncode) == (2, 130 if how == "Ctrl-C" else -9)
    assert "Traceback" not in errors
    assert "Warning" not in errors
    assert not list(tmp_path.iterdir())
