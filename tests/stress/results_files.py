"""Kills at random moments, also within a migration; a full disk; and two runs on one file.

    python -m tests.stress.results_files [--kills 50] [--seed 0]

Each must lose no finished cell, double none, and end in the table of an undisturbed run.
"""

import argparse
import random
import resource
import shutil
import signal
import sqlite3
import tempfile
import time
from collections import Counter
from contextlib import closing, suppress
from pathlib import Path

import psutil

from explorer.benchmark import read_results
from explorer.benchmark.schema import format_of
from tests.command import ROOT, prefmap
from tests.explorer.benchmark.running import bench_started, outcomes, stored_rows
from tests.processes import is_gone, wait_until

KILLS = ("parent", "all", "commit", "interrupt", "worker", "start")


class Stress:
    def __init__(self, folder, trials):
        self.folder = folder
        self.args = ["gaussians", "iris", "--strategies", "entropy,ueer[batch=4]", "--budget", 15]
        self.args += ["--trials", trials, "--jobs", 2]
        self.table = self.finish(folder / "undisturbed.sqlite")
        self.cells = outcomes(folder / "undisturbed.sqlite")

    def finish(self, path):
        run = prefmap("bench", *self.args, "--out", path)
        assert run.returncode == 0, run.stderr
        return run.stdout

    def check_resumes(self, path):
        before = stored_rows(path)
        assert self.finish(path) == self.table
        assert before.items() <= stored_rows(path).items()
        assert outcomes(path) == self.cells
        assert [file.name for file in self.folder.glob(f"{path.name}*")] == [path.name]

    def kills(self, count, seed):
        """How many kills there were of each kind, and how many left a commit half done."""
        path, rng, tally, kept = self.folder / "killed.sqlite", random.Random(seed), Counter(), {}
        for number in range(count):
            kind = KILLS[number % len(KILLS)]
            with bench_started(*self.args, "--out", path, start_new_session=True) as run:
                if kind == "start":
                    time.sleep(rng.uniform(0, 3))
                else:
                    _wait_for_more_cells(path, than=len(kept))
                    time.sleep(rng.uniform(0, 0.05))
                seen = stored_rows(path)
                assert run.poll() is None, "the run ended before the kill: it needs more trials"
                family = run.children(recursive=True)
                _kill(kind, run, family, path)
                run.wait()
                wait_until(lambda family=family: all(map(is_gone, family)))
            tally[kind] += 1
            tally["left a journal"] += Path(f"{path}-journal").exists()
            now = stored_rows(path)
            assert kept.items() <= seen.items() <= now.items(), "a finished cell was lost"
            kept = now
        self.check_resumes(path)
        return dict(tally), len(kept)

    def migrations(self, count, seed):
        """How many kills left a 0.1.0 file in each format. Each follows its first write."""
        path, rng, formats = self.folder / "old.sqlite", random.Random(seed), Counter()
        args = ["gaussians", "--strategies", "mli", "--budget", 10, "--jobs", 1, "--out", path]
        for number in range(count):
            cells = stored_rows(shutil.copy(ROOT / "tests/fixtures/0.1.0/results.sqlite", path))
            with bench_started(*args) as run:
                _wait_for_a_commit(run, path)
                time.sleep(rng.uniform(0, 0.02) * (number % 2))
                run.kill()
                assert run.wait() != 0, "the run ended before the kill"
            assert len(read_results(path).cells) >= len(cells) > 0
            assert cells.items() <= stored_rows(path).items(), "a cell of 0.1.0 was lost"
            with closing(sqlite3.connect(path)) as database:
                formats[format_of(database)] += 1
        assert prefmap("bench", *args).returncode == 0
        assert cells.items() < stored_rows(path).items()
        return dict(formats)

    def full_disk(self, room):
        """The cells stored before the system refused to let the file grow past `room` bytes."""
        path = self.folder / f"full-{room}.sqlite"

        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

        with bench_started(*self.args, "--out", path, preexec_fn=limit) as run:
            _, errors = run.communicate()
        assert run.returncode == 1, errors
        assert "Free some space" in errors.splitlines()[-1], errors
        assert "Traceback" not in errors
        stored = len(stored_rows(path))
        self.check_resumes(path)
        return stored

    def two_runs(self):
        """How many cells each of two runs, started together on a new file, stored."""
        path = self.folder / "shared.sqlite"
        args = [*self.args, "--out", path]
        with bench_started(*args) as first, bench_started(*args) as second:
            for run in (first, second):
                table, errors = run.communicate()
                assert (run.returncode, table) == (0, self.table), errors
        assert outcomes(path) == self.cells
        return sorted(Counter(row[0] for row in stored_rows(path).values()).values())


def _wait_for_more_cells(path, than):
    wait_until(lambda: len(stored_rows(path)) > than)


def _wait_for_a_commit(run, path):
    journal = Path(f"{path}-journal")
    while not journal.exists() and run.poll() is None:
        pass


def _kill(kind, run, family, path):
    victims = [run] if kind in ("parent", "commit", "start") else [run, *family]
    if kind == "commit":
        _wait_for_a_commit(run, path)
    if kind == "worker":
        before = len(stored_rows(path))
        family[0].kill()
        _wait_for_more_cells(path, than=before + 4)  # the run goes on
    for victim in victims:
        with suppress(psutil.NoSuchProcess):
            victim.send_signal(signal.SIGINT if kind == "interrupt" else signal.SIGKILL)
    if kind == "interrupt":
        _, errors = run.communicate()
        assert (run.returncode, "Traceback" in errors) == (130, False), errors


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if options.kills < 1:
        parser.error("without a kill, nothing could be lost")
    with tempfile.TemporaryDirectory() as folder:
        stress = Stress(Path(folder), trials=20 + 10 * options.kills)
        print(f"Undisturbed: {len(stress.cells):,} cells")
        tally, stored = stress.kills(options.kills, options.seed)
        print(f"{options.kills} kills {tally}, with {stored:,} cells stored between them")
        assert stored, "no cell was stored, so none could be lost"
        formats = stress.migrations(1 + options.kills // 5, options.seed)
        print(f"Kills as a 0.1.0 file was extended, by the format that they left: {formats}")
        whole = (stress.folder / "undisturbed.sqlite").stat().st_size
        for room in (10_000, whole * 3 // 4):
            stored = stress.full_disk(room)
            assert (0 if room == 10_000 else 1) <= stored < len(stress.cells)
            print(f"Disk full at {room:,} bytes, with {stored:,} cells stored")
        shares = stress.two_runs()
        assert sum(shares) == len(stress.cells)
        print(f"Two runs on one file stored {shares} cells")
    print("No cell was lost or doubled, and every final table equals the undisturbed one.")


if __name__ == "__main__":
    main()
