"""The quick suite. It shares the cache of `prefmap bench quick`, so either resumes the other."""

from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

from explorer.benchmark import (
    BENCHMARK_SETTINGS,
    Progress,
    Results,
    make_plan,
    read_results,
    run_plan,
)
from explorer.benchmark.cache import cached_results
from explorer.data import load_named, suites
from explorer.settings import BENCHMARK_STRATEGIES, OPTIONS, UserError

SETS = suites()["quick"]
TRIALS = OPTIONS["trials"].default


def run() -> Iterator[tuple[Path, Progress | None]]:
    plan = make_plan(list(map(load_named, SETS)), BENCHMARK_STRATEGIES, BENCHMARK_SETTINGS, TRIALS)
    path = plan.cache_path()
    with closing(run_plan(plan, path)) as reports:
        for progress in reports:
            yield path, progress
    yield path, None


def part_of(results: Results) -> Results:
    """The cache may hold other runs with the same settings."""
    return results.narrow(SETS, BENCHMARK_STRATEGIES, TRIALS)


def earlier_run() -> Path | None:
    """The file of a run that was started before, be it finished or not."""
    path = cached_results(BENCHMARK_SETTINGS)
    with suppress(UserError):
        planned = part_of(read_results(path)).planned
        if sum(planned.values()) == len(SETS) * len(BENCHMARK_STRATEGIES) * TRIALS:
            return path
    return None
