"""The Benchmark page: the answer, the table, one set's curves, ranks and costs."""

import time
from collections.abc import Callable, Iterator
from typing import Any

from explorer.app.benchmark import quick
from explorer.app.benchmark.charts import SummaryCharts
from explorer.app.benchmark.content import (
    BY_NAME,
    BenchmarkContent,
    comparison_of,
    content_of,
    sort_by,
    trial_link,
)
from explorer.app.benchmark.following import FollowedFile
from explorer.app.components import Markup
from explorer.app.curves import CurvesChart
from explorer.app.export import IN_MEMORY
from explorer.app.jobs import BackgroundJob
from explorer.app.page import Page
from explorer.app.state.link import Link
from explorer.app.state.running import BackgroundBenchmark
from explorer.app.state.tab import Tab
from explorer.benchmark import Dataset, Summary, compare
from explorer.figures import palette
from explorer.figures.kinds.learning_curves import LearningCurves
from explorer.report import answer, render
from explorer.settings import BENCHMARK_STRATEGIES

LOOK_SECONDS = 0.25
# A table of so few sets needs no column of its own.
FEW_SETS = 10
LAYOUTS = ("no-sets", "one-set", "few-sets", "many-sets")


class BenchmarkPage(Page[BenchmarkContent]):
    """`open_own` goes to a link on the user's table that a set of the results was made from."""

    name = "benchmark"

    def __init__(self, tab: Tab, open_own: Callable[[Dataset, Link, list[str]], None]) -> None:
        super().__init__(tab)
        self._open_own = open_own
        self._shown: BenchmarkContent | None = None
        self._file = FollowedFile(quick.path(), quick.part_of)
        if tab.launch.results is not None:
            self._file = FollowedFile(tab.launch.results)
        self._report_job = BackgroundJob(tab.tell)
        self._intro = Markup(
            tab,
            "benchmark",
            "table",
            lambda name, text: tab.change(measure=text or None),
            quick=lambda _: quick.start(),
            compare=lambda _: self.compare(),
            stop=lambda _: self._stop(),
            report=lambda _: self._send_report(),
        )
        self._answer = Markup(tab, "answer", "table")
        self._table = Markup(
            tab,
            "results",
            "table",
            sort=lambda column: tab.apply(sort_by, column),
            focus=lambda name: tab.change(focus=name),
        )
        self._trials = Markup(tab, "trials", "table", lambda _, number: self._open_trial(number))
        self._curves, self._ranks_note = CurvesChart(tab), Markup(tab, "ranks", "key")
        self._charts = SummaryCharts()
        self.parts = {
            "intro": self._intro,
            "answer": self._answer,
            "results": self._table,
            "set_curves": self._curves.layout,
            "trials": self._trials,
            "ranks_note": self._ranks_note,
            "ranks": self._charts.ranks,
            "cost": self._charts.cost,
        }

    def compare(self) -> None:
        """Compare the strategies on the user's table that the tab is on."""
        link, own = self.tab.link, self.tab.own
        table = self.tab.tables[link.dataset]
        own.start_comparison(table, BackgroundBenchmark(compare(table, *comparison_of(link))))
        self.tab.go(link.with_(page=self.name, focus=None))

    def _origin(self, link: Link) -> tuple[str, BackgroundBenchmark | None]:
        table, has_file = self.tab.tables.get(link.dataset), self.tab.launch.results is not None
        run = self.tab.own.comparison_on(table)
        if run is not None or (table is not None and not has_file):
            return "table", run
        return ("file", None) if has_file else ("quick", quick.run)

    def show_controls(self, link: Link) -> None:
        """All of this page follows from its results."""

    def work(self, link: Link) -> Iterator[BenchmarkContent | None]:
        """It never ends by itself, since results may change at any time."""
        last, drawn = self._shown, None
        while True:
            origin, run = self._origin(link)
            found = (run and run.results) or "" if origin == "table" else self._file.look()
            state = (found, run and (run.is_running, run.progress, run.problem))
            if state != drawn:
                last, drawn = content_of(link, origin, found, run, last), state
                yield last
            yield None
            time.sleep(LOOK_SECONDS)

    def draw(self, content: BenchmarkContent) -> bool:
        link, summary, before, self._shown = content.link, content.summary, self._shown, content
        names, settings = comparison_of(link)
        self._intro.show(
            content=content,
            file=self._file.path.name,
            quick={"sets": quick.SETS, "strategies": BENCHMARK_STRATEGIES, "trials": quick.TRIALS},
            comparison={"strategies": names, "budget": settings.budget},
        )
        count = len(content.sets)
        self.tab.layout = LAYOUTS[min(count, 2) + (count > FEW_SETS)]
        drawn = before and (before.summary, before.link, before.running)
        if summary and count and drawn != (summary, link, content.running):
            self._draw_results(content, summary)
        return True

    def _draw_results(self, content: BenchmarkContent, summary: Summary) -> None:
        colours, chosen = palette.strategy_colours(summary.strategies), content.chosen
        self._answer.show(answer=answer(summary, chosen), content=content)
        self._table.show(content=content, summary=summary, by_name=BY_NAME, colours=colours)
        learning = LearningCurves.of_set(chosen, summary.measure).as_shown(
            content.link.view.display
        )
        self._curves.show(summary.title(chosen.name), learning, colours, chosen.queries)
        self._trials.show(numbers=content.trials)
        self._charts.show(summary)
        self._ranks_note.show(ranking=summary.ranking)

    def figures(self, link: Link) -> dict[str, dict[str, Any]]:
        shown = self._shown
        if shown is None or shown.summary is None or not shown.sets:
            return {}
        path = IN_MEMORY if shown.origin == "table" else self._file.path
        inputs = {"results": path, "finished": shown.results, "measure": link["measure"]}
        inputs |= {"rename": shown.summary.titles, "hide": link["hide"]}
        if shown.origin == "quick":
            sets = [one.name for one in shown.summary.sets]
            inputs |= {"dataset": sets, "strategies": shown.summary.strategies}
            inputs |= {"trials": quick.TRIALS}
        return {
            "curves": inputs | {"dataset": [shown.chosen.name]},
            "ranks": inputs,
            "cost": inputs,
        }

    def _stop(self) -> None:
        if (run := self._origin(self.tab.link)[1]) is not None:
            run.stop()

    def _send_report(self) -> None:
        def work(summary: Summary) -> Iterator[bytes]:
            yield render(summary, "html").encode()

        if self._shown and self._shown.summary:
            self._report_job.start(
                work(self._shown.summary), lambda page: self._intro.download("report.html", page)
            )

    def _open_trial(self, number: str) -> None:
        if self._shown is None or not number:
            return
        link, problems = trial_link(self._shown, number)
        if self._shown.chosen.dataset.kind == "own":
            self._open_own(self._shown.chosen.dataset, link, problems)
        else:
            self.tab.go(link, problems)
