"""`prefmap bench`: run the benchmark, or resume it."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

import click

from explorer.cli.flags import as_list, load_plugins, note, plugin_flag, setting_flags, with_flags
from explorer.settings import BENCHMARK_BUDGET, BENCHMARK_STRATEGIES, OPTIONS, UserError, View
from explorer.settings.kinds import Integer

if TYPE_CHECKING:
    from explorer.benchmark import Plan

DEFAULTS = View().with_(dataset="quick", strategies=BENCHMARK_STRATEGIES, budget=BENCHMARK_BUDGET)
JOBS = Integer(1, 512)
RUN_FLAGS = [
    name
    for name, option in OPTIONS.items()
    if option.group == "run" and name not in ("edits", "start")
]


@click.command()
@click.argument("sets", nargs=-1, metavar="[NAME_OR_SUITE_OR_FILE]...")
@setting_flags("dataset", "strategies", "trials", "label", "positive", defaults=DEFAULTS)
@click.option(
    "-o",
    "--out",
    metavar="FILE",
    type=click.Path(dir_okay=False, readable=False),
    help="Results file to create, resume or extend.  [default: in your cache]",
)
@click.option("--jobs", metavar="N", help="Worker processes.  [default: all cores]")
@click.option("--scheduler", metavar="ADDRESS", help="Run on the workers of this dask scheduler.")
@plugin_flag
@setting_flags(*RUN_FLAGS, defaults=DEFAULTS)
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
    view = with_flags(DEFAULTS, flags | {"dataset": ",".join(lists) or None})
    workers = None if jobs is None else JOBS.read("jobs", jobs)
    if jobs is not None and scheduler is not None:
        raise UserError("--jobs counts local workers, and --scheduler brings its own. Drop one.")
    if scheduler is not None and not scheduler.strip():
        raise UserError("--scheduler needs an address, such as tcp://127.0.0.1:8786.")
    if out == "":
        raise UserError("--out needs the name of a file, such as results.sqlite.")
    load_plugins(plugins)

    from explorer.benchmark import read_results, run_plan, summarise
    from explorer.cli.bench_progress import show_progress
    from explorer.report import brief

    plan = _plan(view)
    path = plan.cache_path() if out is None else Path(out).expanduser()
    with closing(run_plan(plan, path, jobs=workers, scheduler=scheduler)) as run:
        last = show_progress(run, path)
    results = read_results(path).narrow(list(plan.datasets), list(plan.strategies), plan.trials)
    summary = summarise(results)
    if summary.sets or not last.failed:
        click.echo(brief(summary), nl=False)
    if results.failures:
        first_errors = {key.strategy: error for key, error in reversed(results.failures.items())}
        for strategy, error in first_errors.items():
            note(f"{strategy} failed: {error}")
        raise UserError(
            f"{len(results.failures):,} of {last.total:,} cells failed. "
            "The same command tries them again."
        )


def _plan(view: View) -> "Plan":
    """Check the names, and have all the data at hand, before any computing starts."""
    import strategies
    from explorer import data
    from explorer.benchmark import make_plan

    chosen = view.selection
    compared = [strategies.get(name) for name in chosen.strategies]
    names = data.expand(chosen.dataset)
    if (chosen.label or chosen.positive) and all(map(data.is_named, names)):
        raise UserError(data.NO_OWN_FILE)
    data.fetch(names)
    sources = [data.load(name, label=chosen.label, positive=chosen.positive) for name in names]
    for source in sources:
        if isinstance(source, data.Table) and source.own:
            note(source.note)
    return make_plan(sources, compared, view.run, chosen.trials)
