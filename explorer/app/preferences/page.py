"""The Preferences page: its controls, its maps, its mean curves and its likeness matrix."""

from collections.abc import Iterator
from typing import Any

import strategies
from explorer.app.components import Markup, Transport
from explorer.app.curves import CurvesChart
from explorer.app.legend import Legend
from explorer.app.lines import MapLine, haloed
from explorer.app.map_plots import MapGrid, MapPlot
from explorer.app.page import Page
from explorer.app.preferences import rounds
from explorer.app.preferences.content import (
    LatestRepetitions,
    PreferencesContent,
    shown_strategies,
)
from explorer.app.state.link import Correction, Link
from explorer.app.state.tab import Tab
from explorer.figures import palette
from explorer.figures.palette import ColourBar
from explorer.maps import Repetitions, sample_runs


class PreferencesPage(Page[PreferencesContent | Repetitions]):
    name = "preferences"

    def __init__(self, tab: Tab) -> None:
        super().__init__(tab)
        self._repetitions = LatestRepetitions()
        self._shown: PreferencesContent | None = None
        self._maps = MapGrid(tab, self.name, MapPlot)
        self._sweep = Transport(tab, lambda n: tab.apply(rounds.sweep_to, self._made, n))
        self._sweep.param.update(first=1, css_classes=["buttons-only"])
        self._switches = Markup(
            tab,
            "weighting",
            "toolbar",
            self._set,
            weighting=lambda value: tab.change(weighting=value, rounds=None),
            maps=lambda value: tab.change(maps=value),
        )
        self._count, self._legend = Markup(tab, "count", "toolbar"), Legend(tab)
        self._curves, self._likeness = CurvesChart(tab), Markup(tab, "likeness", "table")
        self.parts = {
            "sweep": self._sweep,
            "weighting": self._switches,
            "count": self._count,
            "preference_maps": self._maps.layout,
            "preference_pointer": self._maps.pointer,
            "preference_legend": self._legend.markup,
            "mean_curves": self._curves.layout,
            "likeness": self._likeness,
        }

    @property
    def _made(self) -> int:
        """How many rounds the longest run makes."""
        link, shown = self.tab.link, self._shown
        known = shown and (shown.link.dataset, shown.link.view.run) == (link.dataset, link.view.run)
        return link.count_rounds(shown.queries if shown and known else link["budget"])

    def show_controls(self, link: Link) -> None:
        self._sweep.active = link.page == self.name
        if not self._sweep.active:
            return
        made = self._made
        counted = rounds.counted_range(link, made)
        step = counted[0] if link["rounds"] and counted != (1, made) else 0
        self._sweep.param.update(step=step, last=rounds.last_sweep_start(link, made))
        others = dict.fromkeys([*strategies.names(), *link["strategies"], link["against"]])
        self._switches.show(link=link, rounds=counted, made=made, others=list(others))
        self._maps.resize(len(shown_strategies(link)))

    def _set(self, name: str, text: str) -> None:
        if name == "against":
            self.tab.change(against=text)
        else:
            self.tab.apply(rounds.set_end, self._made, name, int(text))

    def work(self, link: Link) -> Iterator[PreferencesContent | Repetitions | Correction | str]:
        source = yield from self.load(link)
        listeners = {"progress": self.job.end_if_unwanted, "tell": self.say}
        yield from self._repetitions.contents(source, link, **listeners)

    def draw(self, content: PreferencesContent | Repetitions) -> bool:
        repetitions = content if isinstance(content, Repetitions) else content.repetitions
        self._count.show(repetitions=repetitions)
        if isinstance(content, PreferencesContent):
            self._shown = content
            self.show_controls(content.link)
            self._draw_maps(content)
            self._draw_curves(content)
            self._likeness.show(likeness=content.likeness, link=content.link)
            self._sweep.drawn = self._sweep.step
        return repetitions.done == repetitions.wanted

    def figures(self, link: Link) -> dict[str, dict[str, Any]]:
        """While repetitions are still arriving, the figures have those that are on show."""
        shown = self._shown
        if shown is None or not shown.shades or self.tab.progress == "waiting":
            return {}
        inputs = {"sources": self.tab.tables, "finished": {link.dataset: shown.repetitions}}
        names = {link.maps: list(shown.shades), "mean-curves": list(shown.learning.curves)}
        if shown.likeness:
            names["likeness"] = [
                name for name in shown.learning.curves if name in shown.likeness[0]
            ]
        return {kind: inputs | {"view": link.view.with_(strategies=names[kind])} for kind in names}

    def _draw_maps(self, content: PreferencesContent) -> None:
        link, repetitions = content.link, content.repetitions
        differs, against = link.maps == "difference", link.title(link["against"])
        ticks = palette.density_ticks(content.peak, signed=differs)
        bar = ColourBar(palette.PREFERENCE, "density of queries", ticks)
        if differs:
            bar = ColourBar(palette.DIFFERENCE, f"density minus {against}’s", ticks)
        colours = palette.strategy_colours([*link.panels])
        self._maps.frame(content.grid)
        for plot, name in zip(self._maps.plots, shown_strategies(link), strict=True):
            shades = None if "map" in link["hide"] else content.shades.get(name)
            plot.use_colours(bar.colormap, "difference" if differs else "density")
            plot.show_image(content.grid, shades, content.values.get(name))
            plot.show_lines(_lines(content, name))
            plot.heading.show(
                name=link.title(name) + f" − {against}" * differs,
                colour=colours[name],
                measure="ALC",
                value=repetitions.curves[name].mean() if name in repetitions.curves else None,
                failure=repetitions.failures.get(name, link.panels[name]),
                remark=content.remarks.get(name, ""),
            )
            plot.footing.show(strategy=link.entries.get(name), by_hand=False, ends=None)
        touched = link["edits"] or link["start"]
        self._legend.show(
            link,
            ["map", "outline", *["trajectory"] * (not differs and link.batches[0] == 1)],
            bar=bar,
            source=content.source,
            classes=repetitions.class_names,
            axis_names=repetitions.axis_names,
            grid=content.grid,
            note="Each run has a fresh pool and start, without your edits." if touched else "",
        )

    def _draw_curves(self, content: PreferencesContent) -> None:
        link, learning = content.link, content.learning
        colours = palette.strategy_colours([*link.panels, *learning.curves])
        title = "Mean learning curves" + ", with 95% bands" * learning.banded
        self._curves.show(title, learning, colours, content.queries)
        self._curves.mark(link["rounds"] and rounds.queries_in(link, content.queries))


def _lines(content: PreferencesContent, name: str) -> list[MapLine]:
    link, lines = content.link, []
    if "outline" not in link["hide"]:
        for number, paths in content.outline.items():
            look = palette.class_look(number)
            lines += haloed(paths, look.line, 1.3, look.dash)
    if "trajectory" not in link["hide"] and link.maps == "preference" and name in content.shades:
        runs = sample_runs(content.repetitions, name, link.view.display)
        lines += [MapLine(run, width=0.7, alpha=0.45) for run in runs]
    return lines
