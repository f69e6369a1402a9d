"""The Benchmark page: the table, one set's curves, ranks and costs."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import panel as pn
from bokeh.models import Plot

import strategies
from explorer.app.benchmark import quick
from explorer.app.benchmark.charts import charts
from explorer.app.benchmark.reading import Reading, readings
from explorer.app.components import Markup
from explorer.app.curves import Curve, Curves
from explorer.app.jobs import Job
from explorer.app.page import Page
from explorer.app.place import Place, read_query
from explorer.app.tab import Tab
from explorer.benchmark import (
    BASELINE,
    Progress,
    Results,
    SetSummary,
    Summary,
    make_plan,
)
from explorer.figures import palette
from explorer.settings import BENCHMARK_STRATEGIES, View

BY_NAME = "set"
MOST_TRIAL_BUTTONS = 20


@dataclass(frozen=True, eq=False)
class Picture:
    """Without a reading, there is no file yet. `charts` is None if those on show still hold."""

    place: Place
    reading: Reading | None = None
    charts: tuple[Plot, Plot] | None = None


class Benchmark(Page[Picture]):
    name = "benchmark"

    def __init__(self, tab: Tab) -> None:
        super().__init__(tab)
        self._reading: Reading | None = None
        self._quick_job = Job(self._quick_failed)
        self._intro = Markup(
            "benchmark", "table", run=lambda _: self._run_quick(), stop=lambda _: self._stop_quick()
        )
        self._table = Markup(
            "results", "table", sort=self._sort_by, focus=lambda name: tab.change(focus=name)
        )
        self._trials = Markup("trials", "table", trial=self._open_trial)
        self._curves, self._ranks_note = Curves(), Markup("ranks", "key")
        self._ranks, self._cost = (
            pn.pane.Bokeh(margin=0, sizing_mode="stretch_both") for _ in "rc"
        )
        self._running: tuple[int, int] | None = None
        self.parts = {
            "intro": self._intro,
            "results": self._table,
            "set_curves": self._curves.layout,
            "trials": self._trials,
            "ranks_note": self._ranks_note,
            "ranks": pn.Column(self._ranks, margin=0, sizing_mode="stretch_both"),
            "cost": pn.Column(self._cost, margin=0, sizing_mode="stretch_both"),
        }

    def show_controls(self, place: Place) -> None:
        if place.page == self.name:
            self._intro.show(
                file=self.tab.launch.results,
                summary=self._reading and self._reading.summary,
                running=self._running,
                quick=quick.SETS,
                strategies=BENCHMARK_STRATEGIES,
                trials=quick.TRIALS,
            )

    def work(self, place: Place) -> Iterator[Picture | None]:
        self.tab.results = self.tab.results or quick.earlier_run()
        if self.tab.results is None:
            yield Picture(place)
            return
        for reading in readings(self.tab.results, self._reading, self._of_interest):
            if reading is None:
                yield None
            else:
                is_new = reading is not self._reading and reading.summary.sets
                yield Picture(place, reading, charts(reading.summary) if is_new else None)

    def _of_interest(self, results: Results) -> Results:
        return results if self.tab.launch.results else quick.part_of(results)

    def draw(self, picture: Picture) -> bool:
        place, self._reading = picture.place, picture.reading
        self.show_controls(place)
        self.tab.compared_sets = len(picture.reading.summary.sets) if picture.reading else 0
        if picture.reading is None or not self.tab.compared_sets:
            return True
        summary = picture.reading.summary
        colours, chosen = palette.strategy_colours(summary.strategies), _focused(summary, place)
        if place.focus not in (None, chosen.name):
            self.tab.tell(f"These results do not hold {place.focus}, so here is {chosen.name}.")
        self._table.show(
            summary=summary,
            sets=_sorted(summary, place.sort),
            sort=place.sort or "",
            by_name=BY_NAME,
            baseline=BASELINE,
            chosen=chosen,
            colours=colours,
        )
        curves = {n: Curve(c.mean, colours[n], c.high - c.mean) for n, c in chosen.curves.items()}
        budget = max(len(curve.mean) for curve in chosen.curves.values()) - 1
        self._curves.show(chosen.name, curves, budget, chosen.majority_rate)
        self._trials.show(numbers=self._finished_trials(chosen.name)[:MOST_TRIAL_BUTTONS])
        self._ranks_note.show(ranking=summary.ranking)
        if picture.charts is not None:
            self._ranks.object, self._cost.object = picture.charts
        return True

    def figure_kinds(self, place: Place) -> tuple[str, ...]:
        return ("curves", "ranks", "cost") if self.tab.compared_sets else ()

    def figure_inputs(self, place: Place, kind: str) -> dict[str, Any]:
        assert self._reading is not None
        summary, inputs = self._reading.summary, {}
        if self.tab.launch.results is None:
            sets = [one.name for one in summary.sets]
            inputs = {"dataset": sets, "strategies": summary.strategies, "trials": quick.TRIALS}
        if kind == "curves":
            inputs["dataset"] = [_focused(summary, place).name]
        return inputs | {"results": self.tab.results}

    def _finished_trials(self, dataset: str) -> list[int]:
        assert self._reading is not None
        return sorted({key.trial for key in self._reading.results.cells if key.dataset == dataset})

    def _sort_by(self, column: str) -> None:
        """Names go up first and figures down. A second click turns the order round."""
        first, second = (column, f"-{column}") if column == BY_NAME else (f"-{column}", column)
        self.tab.change(sort=second if self.tab.place.sort == first else first)

    def _open_trial(self, number: str) -> None:
        assert self._reading is not None
        tab, results, summary = self.tab, self._reading.results, self._reading.summary
        dataset = _focused(summary, tab.place).dataset
        name: str | None = dataset.name
        if dataset.kind == "own":
            held = make_plan(list(tab.tables.values()), ()).datasets
            name = next((n for n, own in held.items() if own.digest == dataset.digest), None)
        if name is None:
            tab.tell(f"{dataset.name} is a file of yours. Upload it in Explore, then try again.")
            return
        view = View(summary.settings).with_(
            dataset=[name], strategies=summary.strategies, trial=number
        )
        place, problems = read_query(urlencode(view.spell(defaults=False)), tab.tables)
        problems += [
            f"{strategy} has been edited since these results were made, so its run may differ."
            for strategy in place["strategies"]
            if results.strategies.get(strategy) not in (None, strategies.get(strategy).fingerprint)
        ]
        tab.go(place.with_(theme=tab.place.theme))
        tab.tell(*problems)

    def _run_quick(self) -> None:
        self._running = (0, 0)
        self.show_controls(self.tab.place)
        self._quick_job.start(quick.run(), self._show_progress)

    def _show_progress(self, report: tuple[Path, Progress | None]) -> None:
        path, progress = report
        self._running = None if progress is None else (progress.done, progress.total)
        self.show_controls(self.tab.place)
        if self.tab.results is None or progress is None:
            self.tab.results = path
            if self.tab.place.page == self.name:
                self.refresh(self.tab.place)

    def _stop_quick(self) -> None:
        self._quick_job.cancel()
        self._running = None
        self.show_controls(self.tab.place)

    def _quick_failed(self, message: str) -> None:
        self._stop_quick()
        self.tab.tell(message)


def _focused(summary: Summary, place: Place) -> SetSummary:
    return next((one for one in summary.sets if one.name == place.focus), summary.sets[0])


def _sorted(summary: Summary, sort: str | None) -> list[SetSummary]:
    column, descending = (sort or "").removeprefix("-"), (sort or "").startswith("-")
    if column in summary.strategies:
        return sorted(summary.sets, key=lambda one: one.alc[column], reverse=descending)
    if column == BY_NAME:
        return sorted(summary.sets, key=lambda one: one.name.casefold(), reverse=descending)
    return list(summary.sets)
