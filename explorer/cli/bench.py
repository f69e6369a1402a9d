"""`prefmap bench`: run the benchmark, or resume it."""

import os
from collections.abc import Sequence
from pathlib import Path

import click

from explorer.cli.flags import as_list, given, load_plugins, note, plugin_flag, setting_flags
from explorer.settings import (
    BENCHMARK_BUDGET,
    BENCHMARK_STRATEGIES,
    TABLE_SETTINGS,
    TRIAL_SETTINGS,
    UserError,
    View,
)

DEFAULTS = View().with_(dataset="quick", strategies=BENCHMARK_STRATEGIES, budget=BENCHMARK_BUDGET)


@click.command()
@click.argument("sets", nargs=-1, metavar="[NAME_OR_SUITE_OR_FILE]...")
@setting_flags("dataset", "strategies", "trials", defaults=DEFAULTS)
@click.option(
    "-o",
    "--out",
    metavar="FILE",
    type=click.Path(dir_okay=False, readable=False),
    help="Results file to create, resume or extend.  [default: in your cache]",
)
@click.option(
    "--jobs", metavar="N", help="Worker processes.  [default: all cores, as memory allows]"
)
@click.option("--scheduler", metavar="ADDRESS", help="Run on the workers of this dask scheduler.")
@plugin_flag
@setting_flags(*TABLE_SETTINGS, "measure", "rename")
@setting_flags(*TRIAL_SETTINGS, defaults=DEFAULTS)
def bench(
    sets: tuple[str, ...],
    out: str | None,
    jobs: str | None,
    scheduler: str | None,
    plugins: Sequence[Path],
    **flags: str | None,
) -> None:
    """Compare strategies over many trials, on the suite 'quick' unless sets are named.

    Each result is stored as it arrives, so the same command resumes a run that was stopped.
    """
    lists = [text for text in (*map(as_list, sets), flags["dataset"]) if text is not None]
    if not all(lists):
        raise UserError("A data set needs a name. 'prefmap datasets' lists them.")
    if scheduler is None:
        _start_workers(jobs, has_file=any(map(os.path.isfile, sets)))
    _refuse_spaced_list(sets, flags["strategies"])
    view = DEFAULTS.with_(**given(flags | {"dataset": ",".join(lists) or None}))
    load_plugins(plugins)

    from explorer.report import brief
    from explorer.report.benchmark import run_benchmark

    try:
        done = run_benchmark(
            list(view["dataset"]), view["strategies"], view, out, jobs, scheduler, note
        )
    except KeyboardInterrupt:
        raise click.Abort from None  # before click adds an empty line
    failures = done.results.failures
    if done.summary.sets or not failures:
        click.echo(brief(done.summary), nl=False)
    if failures:
        first_errors = {key.strategy: error for key, error in reversed(failures.items())}
        for strategy, error in first_errors.items():
            note(f"{strategy} failed: {error}")
        raise UserError(
            f"{len(failures):,} of {sum(done.results.planned.values()):,} cells failed. "
            "The same command tries them again."
        )


def _start_workers(jobs: str | None, has_file: bool) -> None:
    from explorer.workers import JOBS
    from strategies.processes.resting import start_ahead

    modules = ["explorer.benchmark.worker", *["sklearn.impute"] * has_file]
    start_ahead(None if jobs is None else JOBS.read("jobs", jobs), *modules)


def _refuse_spaced_list(sets: tuple[str, ...], chosen: str | None) -> None:
    """In `--strategies random entropy`, the second would be taken for a data set."""
    import strategies

    for name in sets if chosen else ():
        if name.strip(",") in strategies.names() and not os.path.exists(name):
            raise UserError("Write --strategies with commas and no spaces, as in random,entropy.")
