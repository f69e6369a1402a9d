"""What the Benchmark page shows, and what its controls do to the link. No drawing."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from urllib.parse import urlencode

from explorer.app.state.actions import change
from explorer.app.state.link import Link, read_link
from explorer.app.state.running import BackgroundBenchmark
from explorer.benchmark import Progress, Results, SetSummary, Summary, summarise
from explorer.figures.kinds.captions import checked_rename
from explorer.settings import (
    BENCHMARK_BUDGET,
    BENCHMARK_STRATEGIES,
    OPTIONS,
    RunSettings,
    UserError,
    View,
)

BY_NAME = "set"
_COLUMNS: dict[str, Callable[[SetSummary], Any]] = {
    BY_NAME: lambda one: one.name.casefold(),
    "trials": lambda one: one.trials,
    "guessing": lambda one: one.chance,
}


@dataclass(frozen=True, eq=False)
class BenchmarkContent:
    """`origin` is "file", "quick" or "table". `problem` says why the results are missing."""

    link: Link
    origin: str
    results: Results | None
    summary: Summary | None
    problem: str
    running: bool
    progress: Progress | None

    @cached_property
    def sets(self) -> list[SetSummary]:
        """In the order that the link asks for."""
        sets, sort = list(self.summary.sets) if self.summary else [], self.link.sort or ""
        column, descending = sort.removeprefix("-"), sort.startswith("-")
        if self.summary and column in self.summary.strategies:
            return sorted(sets, key=lambda one: one.alc[column], reverse=descending)
        return (
            sorted(sets, key=_COLUMNS[column], reverse=descending) if column in _COLUMNS else sets
        )

    @cached_property
    def chosen(self) -> SetSummary:
        assert self.summary is not None
        return next((one for one in self.sets if one.name == self.link.focus), self.summary.sets[0])

    @property
    def trials(self) -> list[int]:
        assert self.results is not None
        return sorted({key.trial for key in self.results.cells if key.dataset == self.chosen.name})


def content_of(
    link: Link,
    origin: str,
    found: Results | str,
    run: BackgroundBenchmark | None,
    last: BenchmarkContent | None,
) -> BenchmarkContent:
    """`found` are the results, or why there are none. `last` may save summing them up again."""
    results, summary, problem = None, None, run.problem if run else ""
    display = link.view.display
    if isinstance(found, str):
        problem = found if origin == "file" else problem
    elif last and last.summary and (last.results, last.link.view.display) == (found, display):
        results, summary = found, last.summary
    else:
        try:
            results = found
            rename = checked_rename(display, [*found.strategies], [*found.datasets], strict=False)
            summary = summarise(found, display.measure, rename)
        except UserError as error:
            problem = str(error)
    running, progress = (run.is_running, run.progress) if run else (False, None)
    return BenchmarkContent(link, origin, results, summary, problem, running, progress)


def sort_by(link: Link, column: str) -> Link:
    """Names go up first and figures down. A second click turns the order round."""
    first, second = (column, f"-{column}") if column == BY_NAME else (f"-{column}", column)
    return change(link, sort=second if link.sort == first else first)


def trial_link(content: BenchmarkContent, number: str) -> tuple[Link, list[str]]:
    """That trial of the chosen set in Explore, and what may keep it from being the same."""
    results, summary, now = content.results, content.summary, content.link
    assert results is not None
    assert summary is not None
    # One table of the user's makes all sets go by balanced accuracy.
    name, measure = content.chosen.name, now["measure"]
    if summary.measure == "balanced" and content.chosen.dataset.kind != "own":
        measure = "balanced"
    view = View(summary.settings).with_(
        dataset=[name], strategies=summary.strategies, trial=number, measure=measure
    )
    link, problems = read_link(urlencode(view.spell(defaults=False)), [name])
    problems += [
        f"{strategy} has been edited since these results were made, so its run may differ."
        for strategy, now_is in link.entries.items()
        if results.strategies.get(strategy) not in (None, now_is.fingerprint)
    ]
    return link.with_(
        **{name: now[name] for name in ("theme", "sort", "focus", "rename")}
    ), problems


def comparison_of(link: Link) -> tuple[list[str], RunSettings]:
    """What to compare on a table: the user's choices, and elsewhere those of `prefmap bench`."""

    def chosen(name: str, otherwise: Any) -> Any:
        return otherwise if link[name] == OPTIONS[name].default else link[name]

    settings = link.view.with_(budget=chosen("budget", BENCHMARK_BUDGET)).run.unedited()
    wanted = link.with_(strategies=["random", *chosen("strategies", BENCHMARK_STRATEGIES)])
    return list(wanted.entries), settings
