import os
import signal
import sys
import time
from collections import ChainMap
from contextlib import closing

import psutil
import pytest
from joblib import cpu_count

from explorer.workers import Call, Dispatcher, Parcel
from strategies.processes import WorkerDied, Workers, memory
from strategies.processes.resting import rested_workers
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


def test_an_abandoned_call_frees_its_core(pool, monkeypatch):
    monkeypatch.setattr("strategies.processes.pool.GRACE_SECONDS", 0.01)
    process = pool.submit(os.getpid).result()
    endless = pool.submit(time.sleep, 1000)
    wait_until(lambda: pool._busy)
    pool.abandon(endless)
    wait_until(lambda: not psutil.pid_exists(process))


@pytest.mark.parametrize(("free", "need", "fit"), [(100e9, 1e9, 8), (4e9, 1e9, 3), (1e9, 5e9, 1)])
def test_workers_fit_in_the_memory_that_is_free(monkeypatch, free, need, fit):
    monkeypatch.setattr("strategies.processes.pool.cpu_count", lambda: 8)
    monkeypatch.setattr(memory, "free_bytes", lambda: int(free))
    assert (Workers().slots(int(need)), Workers(8).slots(int(need))) == (fit, 8)


def test_a_worker_that_outgrows_the_guess_makes_room(monkeypatch):
    monkeypatch.setattr("strategies.processes.pool.cpu_count", lambda: 8)
    monkeypatch.setattr("strategies.processes.pool.RECOUNT_SECONDS", 0)
    monkeypatch.setattr(memory, "free_bytes", lambda: 1_000_000_000)
    with closing(Workers()) as pool:
        assert pool.slots(0) == 4
        pool.submit(exec, "import sys; sys.held = b'x' * 400_000_000").result()
        assert pool.slots(0) == 3


def test_a_containers_limit_counts(monkeypatch, tmp_path):
    monkeypatch.setattr(memory, "CONTAINER", tmp_path)
    (tmp_path / "memory.stat").write_text("anon 3000\nfile 5000\n")
    (tmp_path / "memory.max").write_text("10000\n")
    assert memory.free_bytes() == 7000
    (tmp_path / "memory.max").write_text("max\n")
    assert memory.free_bytes() > 10**7


def test_the_dispatcher_tries_a_call_again_once_after_a_death(pool, tmp_path):
    def work(folder, name, deaths):
        with open(folder / name, "a") as tries:
            tries.write("x")
        return name if (folder / name).stat().st_size > deaths else os._exit(1)

    parcel, deaths = Parcel(tmp_path), {"safe": 0, "unlucky": 1, "deadly": 5}
    calls = [(name, Call(work, parcel, (name, count))) for name, count in deaths.items()]
    results = ChainMap(*Dispatcher(pool, 0).run(calls))
    assert (results["safe"], results["unlucky"]) == ("safe", "unlucky")
    assert isinstance(results["deadly"], WorkerDied)
    assert (tmp_path / "deadly").read_text() == "xx"


def test_workers_serve_the_next_job_unless_it_has_other_surroundings_or_one_fails(
    monkeypatch, tmp_path
):
    def worker():
        with rested_workers(1) as workers:
            return workers.submit(lambda: (os.getpid(), os.getcwd(), os.getenv("MINE"))).result()

    first = worker()
    assert worker() == first
    monkeypatch.chdir(tmp_path)
    assert worker()[1:] == (str(tmp_path), None)
    assert not psutil.pid_exists(first[0])
    monkeypatch.setenv("MINE", "1")
    process, _, variable = worker()
    assert variable == "1"
    with pytest.raises(KeyboardInterrupt), rested_workers(1):
        raise KeyboardInterrupt
    assert not psutil.pid_exists(process)
