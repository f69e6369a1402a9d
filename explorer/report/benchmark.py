"""A whole benchmark in one call, for Python and for the command."""

import math
from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from explorer import data as sets
from explorer.benchmark import (
    Plan,
    Results,
    Summary,
    make_plan,
    narrowed,
    read_results,
    run_plan,
    summarise,
)
from explorer.benchmark.summary import titles_for
from explorer.figures.files.shell import command_line
from explorer.progress import progress_display, tell
from explorer.report.formats import (
    FORMAT_OF_ENDING,
    brief,
    format_for,
    render,
    require_results,
    save_report,
)
from explorer.report.rows import as_rows
from explorer.settings import (
    BENCHMARK_BUDGET,
    BENCHMARK_STRATEGIES,
    OPTIONS,
    TABLE_SETTINGS,
    TRIAL_SETTINGS,
    UserError,
    View,
    check_keywords,
    named,
)
from explorer.workers import JOBS
from strategies import model_name

if TYPE_CHECKING:
    import pandas as pd

_BENCH_KEYWORDS = ["strategies", "trials", "out", "jobs", "scheduler", "measure", "rename"]
_BENCH_KEYWORDS += [*TRIAL_SETTINGS, *TABLE_SETTINGS]
_REPORT_SETTINGS = ["dataset", "strategies", "trials", "budget", "measure", "rename"]


@dataclass(frozen=True, eq=False, repr=False)
class Benchmark:
    """The results of `bench`. It displays as its main table and its answers.

    `path` is the results file, `table` has a row for each set and strategy, `cells` one for each
    run, and `summary` the figures behind a report.
    """

    path: Path
    results: Results
    measure: str | None = None
    rename: tuple[tuple[str, str], ...] = ()

    @cached_property
    def summary(self) -> Summary:
        return summarise(self.results, self.measure, self.rename)

    @property
    def table(self) -> "pd.DataFrame":
        """A DataFrame with the columns of `prefmap report --format csv`."""
        import pandas as pd

        rows = as_rows(self.summary)
        return pd.DataFrame(
            {k: math.nan if v is None else v for k, v in row.items()} for row in rows
        )

    @property
    def cells(self) -> "pd.DataFrame":
        """A DataFrame of every run, with its queried rows and its learning curves."""
        return self.results.frame()

    def report(
        self,
        format: str | None = None,
        *,
        out: str | PathLike[str] | None = None,
        against: str | None = None,
        against_paper: bool = False,
        sd: bool = False,
        **settings: Any,
    ) -> str:
        """The whole report, as `prefmap report` writes it.

        Parameters
        ----------
        format : "text", "markdown", "latex", "csv" or "html"
            By default the one that the ending of `out` names, or text.
        out : path, optional
            A file to write it to as well.
        against : str, optional
            A strategy, such as your own, to test against each of the others.
        against_paper : bool
            Whether to set the 2016 paper's figures beside these.
        sd : bool
            Whether to show each ALC's standard deviation.
        **settings
            `measure` and `rename`; and `dataset`, `strategies`, `trials` and `budget` to report on
            a part.

        Examples
        --------
        >>> results.report(out="table.tex", against="mine", rename={"mine": "Ours"})
        """
        check_keywords(settings, _REPORT_SETTINGS)
        display = View().with_(**{"measure": self.measure} | settings).display
        part = narrowed(self.results, None, settings)
        shown = part.strategies | part.datasets
        titles = {old: new for old, new in self.summary.titles.items() if old in shown}
        summary = summarise(part, display.measure, titles | dict(display.rename))
        file = None if out is None else Path(out)
        format = format_for(file, format)
        text = render(summary, format, against=against, against_paper=against_paper, sd=sd)
        if file:
            save_report(text, file)
        return text

    def __repr__(self) -> str:
        return brief(self.summary)

    def _repr_html_(self) -> str:
        return brief(self.summary, html=True)


def bench(
    data: Any = "quick",
    strategies: Any = BENCHMARK_STRATEGIES,
    trials: int = 20,
    out: str | PathLike[str] | None = None,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    **settings: Any,
) -> Benchmark:
    """Compare strategies over many trials, on all cores. Runs that are stored are not repeated.

    Parameters
    ----------
    data : name, suite, path, DataFrame or (X, y); or a list of them, or a dict that names them
    strategies : list
        Names such as "ueer" or "entropy[batch=10]", and functions of your own.
    trials : int
        Splits of each set. In a trial all strategies get the same one.
    out : path, optional
        The results file to create, resume or extend. By default it lies in your cache.
    jobs : int, optional
        Worker processes. By default, as many as there are cores and memory for.
    scheduler : str, optional
        The address of a dask scheduler to run on instead.
    **settings
        Those of `prefmap bench --help`, such as `budget`, `batch`, `label` and `measure`. `model`
        may be a scikit-learn classifier.

    Returns
    -------
    Benchmark
        With `table` and `report()`. A strategy that fails is named there, and stops no other.

    Examples
    --------
    >>> results = prefmap.bench("wdbc", ["random", "entropy"], trials=5)
    >>> results.table[["strategy", "alc", "beats_random"]]
    """
    check_keywords(settings, _BENCH_KEYWORDS)
    if isinstance(strategies, str):
        strategies = OPTIONS["strategies"].read(strategies)
    elif (
        hasattr(strategies, "shape") and hasattr(data, "shape") and len(strategies) == data.shape[0]
    ):
        raise UserError("Give the features and the labels as one pair: bench((X, y)).")
    if "model" in settings:
        settings["model"] = model_name(settings["model"])
    view = View().with_(**{"budget": BENCHMARK_BUDGET, "trials": trials} | settings)
    if isinstance(data, Mapping):  # a catalogue's set keeps its name, and is shown under its key
        keys = {item: key for key, item in data.items() if sets.is_named(item)}
        view = view.with_(rename=keys | dict(view.display.rename))
    done = run_benchmark(data, strategies, view, out, jobs, scheduler, tell, verbose=False)
    require_results(done.summary)
    for sentence in done.summary.notes:
        tell(sentence)
    return done


def run_benchmark(
    data: Any,
    strategies: Any,
    view: View,
    out: str | PathLike[str] | None,
    jobs: object,
    scheduler: str | None,
    note: Callable[[str], None],
    *,
    verbose: bool = True,
) -> Benchmark:
    """Check every name, and have all the data at hand, before any computing starts."""
    workers = None if jobs is None else JOBS.read("jobs", jobs)
    if jobs is not None and scheduler is not None:
        raise UserError(
            f"{named('jobs')} counts local workers, and {named('scheduler')} brings its own. "
            "Drop one."
        )
    if scheduler is not None and not scheduler.strip():
        raise UserError(f"{named('scheduler')} needs an address, such as tcp://127.0.0.1:8786.")
    path = None if out is None else _results_path(out)
    sources = sets.load_all(data, view.reading)
    plan = make_plan(sources, strategies, view.run, view.selection.trials)
    for source in plan.sources.values():
        if isinstance(source, sets.Table) and source.own:
            note(source.note)
    titles_for(view.display.rename, plan.strategies, plan.datasets)
    path = path or plan.cache_path()
    _follow(plan, path, workers, scheduler, note, verbose)
    results = read_results(path).narrow(list(plan.datasets), list(plan.strategies), plan.trials)
    return Benchmark(path.absolute(), results, view.display.measure, view.display.rename)


def _results_path(out: str | PathLike[str]) -> Path:
    path = Path(out).expanduser()
    if out == "" or (path.suffix.lower() in FORMAT_OF_ENDING and not path.exists()):
        raise UserError(
            f"{named('out')} needs the name of a database, such as results.sqlite. "
            "A report is made from that afterwards."
        )
    return path


def _follow(
    plan: Plan,
    path: Path,
    jobs: int | None,
    scheduler: str | None,
    note: Callable[[str], None],
    verbose: bool,
) -> None:
    with closing(run_plan(plan, path, jobs=jobs, scheduler=scheduler)) as run:
        state, told = next(run), 0
        if verbose:
            note(f"Results are kept in {command_line([str(path)])}")
        try:
            with progress_display(paced=False) as show:
                show(str(state), 0, state.total)
                for state in run:
                    for sentence in state.notes[told:]:
                        note(sentence)
                    told = len(state.notes)
                    show(str(state), state.done + state.failed, state.total)
        except KeyboardInterrupt:
            note("The finished cells are stored. The same command resumes.")
            raise
    if verbose:
        note(str(state))
