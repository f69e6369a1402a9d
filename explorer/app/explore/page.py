"""The Explore page: its controls, its panels, its curves and its table of reasons."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import strategies
from explorer.app.components import Markup, Transport
from explorer.app.curves import Curve, Curves
from explorer.app.explore.mending import fitting_points, fitting_trial
from explorer.app.explore.plot import MOST_DOTS, ScorePlot
from explorer.app.explore.study import Picture, Study, is_playing, step_of
from explorer.app.explore.tools import EDITING, LABELS, Tools, is_touched
from explorer.app.legend import Legend
from explorer.app.page import Mended, Page
from explorer.app.place import Place
from explorer.app.plots import MapGrid
from explorer.app.tab import Tab
from explorer.figures import palette
from explorer.maps import YOU

LAYERS = ("map", "pool", "boundary", "trajectory", "next")


class Explore(Page[Picture]):
    name = "explore"

    def __init__(self, tab: Tab) -> None:
        super().__init__(tab)
        self._study: Study | None = None
        self._tools = Tools(tab)
        self._maps = MapGrid(tab, partial(ScorePlot, tools=self._tools))
        self._transport = Transport()
        self._transport.param.watch(lambda event: self._step_to(event.new), "step")
        self._toolbar = Markup(
            "toolbar",
            "toolbar",
            tool=self._tools.choose,
            undo=lambda _: self._tools.undo(),
            reset=lambda _: self._tools.reset(),
        )
        self._legend, self._curves = Legend(tab), Curves()
        self._why = Markup("why", "table", clear=lambda _: tab.change(probe=None))
        self.parts = {
            "transport": self._transport,
            "toolbar": self._toolbar,
            "score_maps": self._maps.layout,
            "score_legend": self._legend.markup,
            "run_curves": self._curves.layout,
            "why": self._why,
        }

    def show_controls(self, place: Place) -> None:
        self._transport.active = place.page == self.name
        if not self._transport.active:
            return
        drawn = self._tools.picture
        same_run = drawn is not None and drawn.trial.settings == place.view.run
        budget = drawn.trial.budget if drawn is not None and same_run else place["budget"]
        self._move_slider(step_of(place, budget), budget)
        self._toolbar.show(
            tools=LABELS,
            chosen=place.tool,
            disabled=EDITING if drawn is not None and drawn.trial.plane is None else (),
            touched=is_touched(place),
        )
        self._maps.resize(len(place["strategies"]) + is_playing(place))

    def _move_slider(self, step: int, budget: int) -> None:
        self._slider_step = step
        self._transport.param.update(step=step, last=budget)

    def _step_to(self, step: int) -> None:
        if step != self._slider_step:
            self.tab.change(step=step)

    def work(self, place: Place) -> Iterator[Picture | Mended | None]:
        source, study = self.tab.source(place), self._study
        problems: list[str] = []
        wanted = (source, place.view.run, place["trial"], place["resolution"])
        if study is None or wanted != study.key:
            trial, place, problems = fitting_trial(source, place)
            study = self._study = Study(trial, place["resolution"])
        place, more_problems = fitting_points(study.trial, place)
        if problems or more_problems:
            yield Mended(place, problems + more_problems)
        else:
            yield from study.pictures(place)

    def draw(self, picture: Picture) -> bool:
        place, trial = picture.place, picture.trial
        self._tools.picture = picture
        self.show_controls(place)
        colours = palette.strategy_colours(place["strategies"]) | {YOU: palette.NEXT_PICK}
        self._maps.frame(picture.grid)
        for plot, name in zip(self._maps.plots, picture.frames, strict=True):
            plot.show(name, colours[name], picture)
        self._legend.show(
            place,
            LAYERS,
            scale=("less", palette.SCORE, f"more preferred, by {place['colour']}"),
            source=trial.source,
            axis_names=trial.axis_names,
            grid=picture.grid,
            note=f"{MOST_DOTS:,} of {len(trial.y):,} points drawn." * (len(trial.y) > MOST_DOTS),
        )
        curves = {name: Curve(values, colours[name]) for name, values in picture.accuracy.items()}
        self._curves.show("Learning curves", curves, trial.budget, trial.majority_rate)
        self._curves.mark((picture.step, picture.step))
        self._why.show(
            probe=place.probe,
            rows=[(strategies.get(n), colours[n], why) for n, why in picture.reasons.items()],
        )
        self._transport.drawn = picture.step
        return picture.whole

    def figure_kinds(self, place: Place) -> tuple[str, ...]:
        return "score", "trajectory"

    def figure_inputs(self, place: Place, kind: str) -> dict[str, Any]:
        return {"view": place.view.with_(step=self._slider_step), "sources": self.tab.tables}
