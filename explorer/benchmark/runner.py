"""Running a plan's missing cells and storing each as it finishes."""

import time
from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import strategies
from explorer.benchmark.forecast import make_forecast
from explorer.benchmark.jobs import Jobs
from explorer.benchmark.plan import BENCHMARK_SETTINGS, Plan, make_plan
from explorer.benchmark.progress import FEW_TRIALS, Progress, Tally
from explorer.benchmark.recorder import Recorder
from explorer.benchmark.replay import check_stored
from explorer.benchmark.results import Key, Results
from explorer.benchmark.worker import run_cell
from explorer.data import Source
from explorer.settings import BENCHMARK_STRATEGIES, RunSettings
from explorer.workers import Call
from explorer.workers.cluster import Cluster
from strategies.processes import Workers

REPORT_SECONDS = 0.25
# What `compare` allows its first few trials.
FIRST_ANSWER_SECONDS = 25


def run_plan(
    plan: Plan, path: str | PathLike[str], *, jobs: int | None = None, scheduler: str | None = None
) -> Generator[Progress, None, None]:
    """Run what the file lacks, failed cells included, and yield the progress every quarter second.

    The file exists from the first yield. Closing the generator stops the workers at once.
    """
    pool = Workers(jobs) if scheduler is None else Cluster(scheduler)
    with closing(pool), closing(Recorder(Path(path), plan)) as recorder:
        yield from _reports(Jobs(plan, pool), recorder, compile_here=scheduler is None)


def compare(
    source: Source,
    names: Any = BENCHMARK_STRATEGIES,
    settings: RunSettings = BENCHMARK_SETTINGS,
    trials: int = 20,
) -> Generator[tuple[Progress, Results | None], None, None]:
    """A benchmark of one table that leaves nothing on disk, for someone who waits for it.

    Results come whenever more trials are whole, from the fifth on. Where those would take long,
    the candidates are capped, as the results' settings then show.
    """
    plan = make_plan([source], names, settings, trials)
    with closing(Workers()) as pool:
        jobs, tally = Jobs(plan, pool), Tally(plan)
        strategies.warm_up()
        for _ in _time(jobs, tally, list(plan.pairs())):
            yield tally.progress(jobs.workers()), None
        first, forecast = min(FEW_TRIALS, trials), tally.forecast
        seconds = first * sum(forecast.cell_seconds(settings.candidates).values()) / jobs.workers()
        if seconds > FIRST_ANSWER_SECONDS:
            cap = forecast.cap_for(settings.candidates, FIRST_ANSWER_SECONDS / seconds)
            settings = replace(plan.settings, candidates=cap or settings.candidates)
            plan = replace(plan, settings=settings)
        with closing(Recorder(None, plan)) as recorder:
            shown = first - 1
            for progress in _reports(Jobs(plan, pool), recorder):
                results = None
                if (progress.done + progress.failed) // len(plan.strategies) > shown:
                    results = recorder.results()
                    ended = results.cells.keys() | results.failures.keys()
                    whole = next((key.trial for key in plan.cells() if key not in ended), trials)
                    results, shown = results if whole > shown else None, max(whole, shown)
                yield progress, results


def _reports(jobs: Jobs, recorder: Recorder, *, compile_here: bool = False) -> Iterator[Progress]:
    tally = Tally(jobs.plan)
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
    yield from _time(jobs, tally, list(unfinished))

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


def _time(jobs: Jobs, tally: Tally, pairs: list[tuple[str, str]]) -> Generator[None, None, None]:
    tally.forecast = yield from make_forecast(jobs, pairs)
