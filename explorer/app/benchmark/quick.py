"""The quick suite. It shares the cache of `prefmap bench quick`, so either resumes the other."""

from contextlib import closing
from pathlib import Path

from explorer.app.state.running import BackgroundBenchmark, Reports
from explorer.benchmark import BENCHMARK_SETTINGS, Results, make_plan, run_plan
from explorer.benchmark.cache import cached_results
from explorer.data import load_named, suites
from explorer.settings import BENCHMARK_STRATEGIES, OPTIONS, UserError

SETS = suites()["quick"]
TRIALS = OPTIONS["trials"].default

# One for the whole server, as its file is.
run: BackgroundBenchmark | None = None


def start() -> None:
    global run
    if run is None or not run.is_running:
        run = BackgroundBenchmark(_reports())


def _reports() -> Reports:
    plan = make_plan(list(map(load_named, SETS)), BENCHMARK_STRATEGIES, BENCHMARK_SETTINGS, TRIALS)
    with closing(run_plan(plan, plan.cache_path())) as reports:
        for progress in reports:
            yield progress, None


def path() -> Path:
    return cached_results(BENCHMARK_SETTINGS)


def part_of(results: Results) -> Results | None:
    """The cache may hold other runs with the same settings, which are no visitor's business."""
    try:
        part = results.narrow(SETS, BENCHMARK_STRATEGIES, TRIALS)
    except UserError:
        return None
    was_started = sum(part.planned.values()) == len(SETS) * len(BENCHMARK_STRATEGIES) * TRIALS
    return part if was_started else None
