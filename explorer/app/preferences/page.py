"""The Preferences page: its controls, its maps, its mean curves and its likeness matrix."""

from collections.abc import Iterator
from typing import Any

import strategies
from explorer.app.components import Markup, Transport
from explorer.app.curves import Curve, Curves
from explorer.app.legend import Legend
from explorer.app.page import Mended, Page
from explorer.app.place import Place
from explorer.app.plots import Line, MapGrid, MapPlot, haloed
from explorer.app.preferences.survey import Count, Picture, Survey, key_of, shown_strategies
from explorer.app.tab import Tab
from explorer.figures import palette
from explorer.maps import sample_runs

LAYERS = ("map", "outline", "trajectory")
SWEEP_WIDTH = 3


class Preferences(Page[Picture | Count]):
    name = "preferences"

    def __init__(self, tab: Tab) -> None:
        super().__init__(tab)
        self._survey: Survey | None = None
        self._maps = MapGrid(tab, MapPlot)
        self._sweep = Transport(first=1, noun="Round", css_classes=["buttons-only"])
        self._sweep.param.watch(lambda event: self._sweep_to(event.new), "step")
        self._switches = Markup(
            "weighting",
            "toolbar",
            self._set,
            weighting=lambda value: tab.change(weighting=value, rounds=None),
            maps=lambda value: tab.change(maps=value),
        )
        self._count, self._legend = Markup("count", "toolbar"), Legend(tab)
        self._curves, self._likeness = Curves(), Markup("likeness", "table")
        self.parts = {
            "sweep": self._sweep,
            "weighting": self._switches,
            "count": self._count,
            "preference_maps": self._maps.layout,
            "preference_legend": self._legend.markup,
            "mean_curves": self._curves.layout,
            "likeness": self._likeness,
        }

    def show_controls(self, place: Place) -> None:
        self._sweep.active = place.page == self.name
        if not self._sweep.active:
            return
        self._sweep.param.update(step=(place["rounds"] or [0])[0], last=place["budget"])
        others = dict.fromkeys([*strategies.names(), *place["strategies"], place["against"]])
        self._switches.show(place=place, rounds=_counted_rounds(place), others=list(others))
        self._maps.resize(len(shown_strategies(place)))

    def _set(self, name: str, text: str) -> None:
        first, last = _counted_rounds(self.tab.place)
        if name == "against":
            self.tab.change(against=text)
        elif name == "first":
            self.tab.change(rounds=(int(text), max(int(text), last)))
        else:
            self.tab.change(rounds=(min(first, int(text)), int(text)))

    def _sweep_to(self, first: int) -> None:
        """Slide the range of rounds along, at its present width."""
        place = self.tab.place
        start, end = place["rounds"] or (0, SWEEP_WIDTH - 1)
        if first != start:
            self.tab.change(rounds=(first, min(first + end - start, place["budget"])))

    def work(self, place: Place) -> Iterator[Picture | Count | Mended]:
        if place["rounds"] and place["rounds"][0] > place["budget"]:
            problem = f"A run has {place['budget']} queries, so the range of rounds was cleared."
            yield Mended(place.with_(rounds=None), [problem])
            return
        source, survey = self.tab.source(place), self._survey
        if survey is None or survey.is_broken or survey.key != key_of(source, place):
            survey = self._survey = Survey(source, place)
        yield from survey.pictures(place)

    def draw(self, picture: Picture | Count) -> bool:
        count = picture if isinstance(picture, Count) else picture.repetitions
        self._count.show(done=count.done, wanted=count.wanted)
        if isinstance(picture, Picture):
            self._draw_maps(picture)
            self._draw_curves(picture)
            self._likeness.show(likeness=picture.likeness)
            self._sweep.drawn = self._sweep.step
        return count.done == count.wanted

    def figure_kinds(self, place: Place) -> tuple[str, ...]:
        return (place.maps,)

    def figure_inputs(self, place: Place, kind: str) -> dict[str, Any]:
        """While repetitions are still arriving, the figure has those that have."""
        survey, current = self._survey, self.tab.progress != "waiting"
        return {
            "view": place.view.with_(strategies=shown_strategies(place)),
            "sources": self.tab.tables,
            "finished": {place.dataset: survey.latest} if survey and current else {},
        }

    def _draw_maps(self, picture: Picture) -> None:
        place, repetitions, against = picture.place, picture.repetitions, picture.place["against"]
        differs = place.maps == "difference"
        scale = ("rarely", palette.PREFERENCE, "often asked")
        if differs:
            scale = (f"less than {against}", palette.DIFFERENCE, "more; neutral is within noise")
        colours = palette.strategy_colours(place["strategies"])
        self._maps.frame(picture.grid)
        for plot, name in zip(self._maps.plots, shown_strategies(place), strict=True):
            shades = None if "map" in place["hide"] else picture.shades.get(name)
            plot.use_colours(scale[1], "difference" if differs else "density")
            plot.show_image(picture.grid, shades, picture.values.get(name))
            plot.show_lines(_lines(picture, name))
            plot.heading.show(
                name=f"{name} − {against}" if differs else name,
                colour=colours[name],
                measure="ALC",
                value=picture.curves[name][0].mean() if name in picture.curves else None,
                failure=repetitions.failures.get(name, ""),
                remark=picture.remarks.get(name, ""),
            )
            plot.footing.show(strategy=strategies.get(name))
        self._legend.show(
            place,
            LAYERS[:2] if differs else LAYERS,
            scale=scale,
            source=picture.source,
            axis_names=repetitions.axis_names,
            grid=picture.grid,
            note="Each run has a fresh pool, without your edits." if place["edits"] else "",
        )

    def _draw_curves(self, picture: Picture) -> None:
        colours = palette.strategy_colours([*picture.place["strategies"], *picture.curves])
        curves = {n: Curve(mean, colours[n], band) for n, (mean, band) in picture.curves.items()}
        budget = max((len(curve.accuracy) - 1 for curve in curves.values()), default=1)
        title = "Mean learning curves, with 95% bands"
        self._curves.show(title, curves, budget, picture.repetitions.majority_rate)
        self._curves.mark(picture.place["rounds"])


def _counted_rounds(place: Place) -> tuple[int, int]:
    return place["rounds"] or (1, 1 if place["weighting"] == "first" else place["budget"])


def _lines(picture: Picture, name: str) -> list[Line]:
    place, lines = picture.place, []
    if "outline" not in place["hide"]:
        for label, paths in picture.outline.items():
            lines += haloed(
                paths, palette.CLASS_LINE[label], 1.3, "solid" if label > 0 else "dashed"
            )
    if "trajectory" not in place["hide"] and place.maps == "preference" and name in picture.shades:
        runs = sample_runs(picture.repetitions, name, place.view.display)
        lines += [Line(run, width=0.7, alpha=0.45) for run in runs]
    return lines
