"""Running a plan's missing cells and storing each as it finishes."""

import time
from collections.abc import Generator, Iterator
from contextlib import closing
from os import PathLike
from pathlib import Path

import strategies
from explorer.benchmark.jobs import Jobs, forecasts
from explorer.benchmark.plan import Plan
from explorer.benchmark.progress import Progress, Tally
from explorer.benchmark.recorder import Recorder
from explorer.benchmark.replay import check_stored
from explorer.benchmark.results import Key
from explorer.benchmark.worker import run_cell
from explorer.workers import Call
from explorer.workers.cluster import Cluster
from strategies.processes.resting import rested_workers

REPORT_SECONDS = 0.25


def run_plan(
    plan: Plan, path: str | PathLike[str], *, jobs: int | None = None, scheduler: str | None = None
) -> Generator[Progress, None, None]:
    """Run what the file lacks, failed cells included, and yield the progress every quarter second.

    The file exists from the first yield. Closing the generator stops the workers at once.
    """
    workers = rested_workers(jobs) if scheduler is None else closing(Cluster(scheduler))
    with workers as pool, closing(Recorder(Path(path), plan)) as recorder:
        yield from reports(Jobs(plan, pool), recorder, Tally(plan), compile_here=scheduler is None)


def reports(
    jobs: Jobs, recorder: Recorder, tally: Tally, *, compile_here: bool = False
) -> Iterator[Progress]:
    tally.notes += recorder.notes
    yield tally.progress(jobs.workers())
    if compile_here:
        strategies.warm_up()  # so that the workers do not each compile the kernels
    reported = time.monotonic()
    with closing(_work(jobs, recorder, tally)) as moments:
        for _ in moments:
            if time.monotonic() - reported >= REPORT_SECONDS:
                yield tally.progress(jobs.workers())
                reported = time.monotonic()
    yield tally.progress(jobs.workers())


def _work(jobs: Jobs, recorder: Recorder, tally: Tally) -> Generator[None, None, None]:
    """Check what is stored, time what may be slow, and run the rest. It yields now and then."""
    tally.notes += yield from check_stored(jobs, recorder)
    stored = recorder.finished()
    tally.resume(stored)
    unfinished = dict.fromkeys(key[:2] for key in jobs.plan.cells() if key not in stored)
    if not tally.forecast.timings:
        for forecast in forecasts(jobs, unfinished):
            tally.forecast = forecast
            yield

    def missing() -> Iterator[tuple[Key, Call]]:
        for key in jobs.plan.cells():
            if key in stored:
                continue
            if recorder.holds(key):  # by another run on the same file
                tally.skip(key)
            else:
                tally.begin(key)
                yield jobs.call(key, run_cell)

    for outcomes in jobs.run(missing()):
        if outcomes:
            recorder.store(outcomes)
        for key, outcome in outcomes.items():
            tally.end(key, outcome)
        yield
