"""The Explore page: its controls, its panels, its curves and its table of reasons."""

from collections.abc import Iterator
from typing import Any

from explorer.app.components import Markup, Transport
from explorer.app.curves import CurvesChart
from explorer.app.explore import tools
from explorer.app.explore.content import (
    ExploreContent,
    hidden_layers,
    is_blind,
    is_playing,
    step_of,
)
from explorer.app.explore.layers import MOST_DOTS, supposed_boundaries
from explorer.app.explore.plot import ScorePlot
from explorer.app.explore.runs import LatestRuns
from explorer.app.legend import Legend
from explorer.app.map_plots import MapGrid
from explorer.app.page import Page
from explorer.app.state.actions import MAKES_POOL, TOUCHES, UNTOUCHED
from explorer.app.state.link import ADDING, Correction, Link
from explorer.app.state.tab import Tab
from explorer.benchmark import Curve
from explorer.data import Table
from explorer.figures import palette
from explorer.figures.kinds.learning_curves import LearningCurves
from explorer.figures.palette import ColourBar
from explorer.maps import YOU
from explorer.progress import duration
from explorer.settings import LAYERS, named
from explorer.trial.chance import chance_level

BARS = {
    "rank": ColourBar(palette.SCORE, "rank of score", {0: "0", 0.5: "50", 1: "100%"}),
    "value": ColourBar(palette.SCORE, "score", {0: "lowest", 1: "highest"}),
}


class ExplorePage(Page[ExploreContent]):
    name = "explore"

    def __init__(self, tab: Tab) -> None:
        super().__init__(tab)
        self._runs = LatestRuns()
        self._shown: ExploreContent | None = None
        self._maps = MapGrid(
            tab,
            self.name,
            ScorePlot,
            click=lambda here: tab.apply(tools.click, self._shown, here),
            drag=lambda ends: tab.apply(tools.drag, self._shown, *ends),
        )
        self._transport = Transport(tab, lambda step: tab.change(step=step))
        self._toolbar = Markup(
            tab,
            "toolbar",
            "toolbar",
            tool=lambda tool: tab.change(tool=tool, probe=None),
            reset=lambda _: tab.change(**UNTOUCHED),
        )
        self._legend, self._curves = Legend(tab), CurvesChart(tab)
        self._why = Markup(
            tab,
            "why",
            "table",
            clear=lambda _: tab.change(probe=None),
            again=lambda _: tab.change(picks=()),
        )
        self.parts = {
            "transport": self._transport,
            "toolbar": self._toolbar,
            "score_maps": self._maps.layout,
            "score_pointer": self._maps.pointer,
            "score_legend": self._legend.markup,
            "run_curves": self._curves.layout,
            "why": self._why,
        }

    def show_controls(self, link: Link) -> None:
        self._transport.active = link.page == self.name
        if not self._transport.active:
            return
        shown, last = self._shown, link.count_rounds(link["budget"])
        of_length = MAKES_POOL | {"budget", "batch", "strategies"}
        if shown and not link.differences(shown.link) & of_length:
            last = shown.last_step
        self._transport.param.update(step=step_of(link, last), last=last, noun=link.step_noun)
        classes = shown.trial.class_names if shown else ("negative", "positive")
        self._toolbar.show(
            words=tools.TOOL_WORDS,
            adding=dict(zip(ADDING, classes, strict=False)),
            chosen=link.tool,
            disabled=tools.EDITING if shown and shown.trial.plane is None else (),
            touched=any(link[name] for name in TOUCHES),
        )
        self._maps.resize(len(link.panels) + is_playing(link))

    def work(self, link: Link) -> Iterator[ExploreContent | Correction | str | None]:
        source = yield from self.load(link)
        yield from self._runs.contents(source, link)

    def draw(self, content: ExploreContent) -> bool:
        link, trial, self._shown = content.link, content.trial, content
        self.show_controls(link)
        colours = palette.strategy_colours([*link.panels]) | {YOU: palette.PLAYER}
        self._maps.frame(content.grid)
        for plot, name in zip(self._maps.plots, content.maps, strict=True):
            plot.show(name, colours[name], content)
        lines = ["boundary"] * (trial.plane is not None) + ["reference"] * (not is_blind(link))
        self._legend.show(
            link,
            ("map", "pool", *lines, "trajectory", "next"),
            bar=BARS[link["colour"]],
            source=trial.source,
            classes=trial.class_names,
            axis_names=trial.axis_names,
            grid=content.grid,
            note=f"{MOST_DOTS:,} of {len(trial.y):,} points drawn." * (len(trial.y) > MOST_DOTS),
        )
        self._draw_curves(content, colours)
        supposed = {k for name in content.reasons for k in supposed_boundaries(content, name)}
        self._why.show(content=content, you=YOU, colours=colours, drawn=sorted(supposed))
        self._transport.drawn = -1 if content.behind else content.step
        self.tab.activity = _waiting_words(content)
        return content.whole

    def _draw_curves(self, content: ExploreContent, colours: dict[str, str]) -> None:
        trial, measure = content.trial, content.measure
        curves = {name: Curve(c.counts, *[c.values] * 3) for name, c in content.curves.items()}
        chance = chance_level(measure, len(trial.labels), trial.majority_rate)
        learning = LearningCurves("", measure, curves, chance, content.reference_level)
        numbered = bool(trial.number or self.tab.launch.results or isinstance(trial.source, Table))
        title = "Learning curves" + f" of trial {trial.number}" * numbered
        self._curves.show(title, learning, colours, trial.budget)
        made = [c.at(content.step)[0] for name, c in content.curves.items() if name != YOU]
        self._curves.mark((min(made), max(made)) if made else None)

    def figures(self, link: Link) -> dict[str, dict[str, Any]]:
        if not link.entries:
            return {}
        hidden = [layer for layer in LAYERS if layer in hidden_layers(link)]
        view = link.view.with_(step=self._transport.step, hide=hidden, strategies=[*link.entries])
        return {k: {"view": view, "sources": self.tab.tables} for k in ("score", "trajectory")}


def _waiting_words(content: ExploreContent) -> str:
    if not content.seconds_left:
        return ""
    words = f"This classifier is refitted for every place: {duration(content.seconds_left)} left."
    has_maps = content.trial.plane is not None and content.grid.resolution > 32
    return words + f" A lower {named('resolution')} is quicker." * has_maps
