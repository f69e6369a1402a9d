"""Preference maps and their differences: many runs in one picture."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from explorer import maps
from explorer.figures import palette
from explorer.figures.drawing import marks
from explorer.figures.drawing.arrangement import Panel, Room, fitting_width
from explorer.figures.drawing.axis import number
from explorer.figures.drawing.legend import HATCH, ColourBar, Legend
from explorer.figures.drawing.plate import Plate
from explorer.figures.drawing.style import HAIRLINE
from explorer.figures.kinds import captions
from explorer.figures.kinds.captions import strategy_title
from explorer.figures.kinds.content import Content
from explorer.figures.kinds.request import Request
from explorer.maps import DifferenceMap, PreferenceMap, Repetitions
from explorer.maps.difference import LEVEL, TOO_FEW
from explorer.maps.grid import Floats
from explorer.maps.preference import OUTLINE_MASS
from explorer.settings import Display, UserError
from explorer.trial import make_trial
from explorer.wording import counted, listed

RUN: dict[str, Any] = {"lw": 0.3, "alpha": 0.4}
OUTLINE: dict[int, dict[str, Any]] = {
    1: {"color": palette.CLASS_LINE[1], "linestyle": "-"},
    -1: {"color": palette.CLASS_LINE[-1], "linestyle": (0, (3.5, 2))},
}
WEIGHTINGS = {
    "decay": "query r of R has weight exp(-r/R)",
    "first": "only the first query counts",
    "uniform": "all queries count alike",
}


@dataclass(frozen=True, eq=False)
class Density:
    """One panel. `peak` is the highest of its data set, as on the screen."""

    map: PreferenceMap | DifferenceMap
    peak: float
    outline: dict[int, list[Floats]]
    runs: Sequence[Floats]
    coloured: bool

    def paint(self, ax: Axes, room: Room) -> None:
        grid, zoom = self.map.grid, marks.zoom(room)
        if self.coloured and isinstance(self.map, PreferenceMap):
            marks.draw_map(ax, grid, self.map.shades(self.peak), palette.PREFERENCE)
        elif self.coloured and isinstance(self.map, DifferenceMap):
            marks.draw_map(ax, grid, self.map.shades(self.peak), palette.DIFFERENCE)
            # Lightness cannot carry a sign, so hatching does.
            if (self.map.beyond_noise < 0).any():
                levels = [2 * self.map.difference.min(), -self.map.threshold]
                ax.contourf(
                    grid.x, grid.y, self.map.difference, levels, colors="none", hatches=[HATCH]
                )
        marks.draw_lines(ax, self.runs, **RUN)
        for label, lines in self.outline.items():
            marks.draw_lines(ax, lines, halo=True, lw=0.7 * zoom, **OUTLINE[label])


def preference(request: Request) -> Content:
    display = request.view.display
    done = _repeat(request, list(request.view.selection.strategies))
    names = request.surviving(list(request.view.selection.strategies))
    panels = {}
    for dataset, runs in done.items():
        made = [maps.preference_map(runs, name, display) for name in names]
        peak, outline = max(one.peak for one in made), _outline(runs, display)
        for one in made:
            hidden = "trajectory" in display.hide
            paths = [] if hidden else maps.sample_runs(runs, one.strategy, display)
            panels[dataset, one.strategy] = Density(
                one, peak, outline, paths, "map" not in display.hide
            )

    values, unit = _tick_values(panels, [0, 1, 0.25, 0.05])
    places = replace(made[0], density=np.array(list(values))).shades(1.0)
    scale = ColourBar(
        palette.PREFERENCE, f"Query density{unit}", dict(zip(places, values.values(), strict=True))
    )
    shown = max(len(panel.runs) for panel in panels.values())
    entries = [(counted(shown, "sample run"), marks.sample(**RUN | {"lw": 0.6}))] * bool(shown)
    opening = f"Preference map{'s' * (len(panels) > 1)} of {listed(map(strategy_title, names))}"
    meaning = "Colour is the density of the queries, on a square-root scale"

    def rows() -> Iterator[Sequence[object]]:
        for (dataset, name), panel in panels.items():
            assert isinstance(panel.map, PreferenceMap)
            yield from _cells(("map", dataset, name), panel.map.grid, panel.map.density)

    return Content(
        [_plate(request, done, panels, scale, entries)],
        _caption(request, done, opening, meaning, "Thin lines are single runs." * bool(shown)),
        ("layer", "dataset", "strategy", "x", "y", "density"),
        rows,
        _settled(done, names),
    )


def difference(request: Request) -> Content:
    display, against = request.view.display, request.view.display.against
    others = [name for name in request.view.selection.strategies if name != against]
    if not others:
        raise UserError(f"{against} minus {against} is nothing. Change --strategies or --against.")
    done = _repeat(request, others, against)
    request.surviving([against])
    names = request.surviving(others)
    panels: dict[tuple[str, str], Density] = {}
    for dataset, runs in done.items():
        made: list[DifferenceMap] = []
        for name in names:
            request.progress("Maps", len(panels) + len(made), len(done) * len(names))
            made.append(maps.difference_map(runs, name, display))
        peak, outline = max(one.peak for one in made), _outline(runs, display)
        for one in made:
            panels[dataset, one.strategy] = Density(
                one, peak, outline, [], "map" not in display.hide
            )

    values, unit = _tick_values(panels, [0, 1, -1, 0.25, -0.25])
    places = replace(made[0], difference=np.array(list(values)), threshold=0).shades(1.0)
    title = f"Query density minus {strategy_title(against)}’s{unit}"
    scale = ColourBar(
        palette.DIFFERENCE, title, dict(zip(places, values.values(), strict=True)), True
    )
    blank = Patch(facecolor=palette.DIFFERENCE(0.5), edgecolor=palette.INK, linewidth=HAIRLINE)
    entries = [("Within noise", blank)] * ("map" not in display.hide)
    remarks = [one.map.remark for one in panels.values() if isinstance(one.map, DifferenceMap)]
    footnotes = [TOO_FEW] * (TOO_FEW in remarks)
    ours, theirs = listed(map(strategy_title, names)), strategy_title(against)
    opening = f"Preference of {ours} minus that of {theirs}"
    meaning = (
        f"Red is asked more and hatched blue less, beyond noise at the {LEVEL:g} level over the "
        "whole map by paired sign flips, on a square-root scale"
    )

    def rows() -> Iterator[Sequence[object]]:
        for (dataset, name), panel in panels.items():
            one = panel.map
            assert isinstance(one, DifferenceMap)
            head = ("map", dataset, name, against)
            yield from _cells(head, one.grid, one.difference, one.beyond_noise)

    return Content(
        [_plate(request, done, panels, scale, entries, footnotes)],
        captions.sentences(_caption(request, done, opening, meaning), *footnotes),
        ("layer", "dataset", "strategy", "against", "x", "y", "difference", "beyond_noise"),
        rows,
        _settled(done, names),
    )


def _repeat(request: Request, shown: list[str], *also: str) -> dict[str, Repetitions]:
    view, done = request.view, {}
    request.check_size(len(request.sources) * len(shown))
    for source in request.sources.values():  # any mistake shows before the long work
        maps.round_weights(make_trial(source, view.run).budget, view.display)
    for dataset, source in request.sources.items():
        names = request.surviving([*shown, *also])
        runs = request.repetitions.get(dataset)
        if runs is None or not set(names) <= {*runs.queries, *runs.failures}:
            with closing(
                maps.repeat(source, view.run, names, view.selection.repetitions)
            ) as coming:
                for runs in coming:
                    request.progress(f"Repetitions on {dataset}", runs.done, runs.wanted)
        assert runs is not None
        request.failures.update(
            {name: runs.failures[name] for name in names if name in runs.failures}
        )
        done[dataset] = runs
    return done


def _settled(done: dict[str, Repetitions], names: list[str]) -> dict[str, object]:
    """Synthetic and real sets have different defaults, which one number cannot stand for."""
    counts = {runs.done for runs in done.values()}
    return {"strategies": names} | ({"repetitions": counts.pop()} if len(counts) == 1 else {})


def _outline(runs: Repetitions, display: Display) -> dict[int, list[Floats]]:
    return {} if "outline" in display.hide else maps.data_outline(runs)


def _tick_values(
    panels: dict[tuple[str, str], Density], shares: list[float]
) -> tuple[dict[float, str], str]:
    """Labels by share of the peak, and their unit. Several sets share no unit, so go by shares."""
    if len({dataset for dataset, _ in panels}) > 1:
        return {share: number(share) for share in shares}, ", share of each set’s peak"
    peak = next(iter(panels.values())).peak
    if not peak:
        return {0: "0"}, ""
    # Two digits for the ends, rounded down so that they stay on the bar, and one for the others.
    units = [10 ** np.floor(np.log10(abs(s) * peak) - (abs(s) == 1)) if s else 1 for s in shares]
    values = [np.trunc(s * peak / unit) * unit for s, unit in zip(shares, units, strict=True)]
    return {value / peak: number(value, 2) for value in values}, ""


def _plate(
    request: Request,
    done: dict[str, Repetitions],
    densities: dict[tuple[str, str], Density],
    scale: ColourBar,
    entries: Sequence[tuple[str, object]],
    footnotes: Sequence[str] = (),
) -> Plate:
    display = request.view.display
    panels = [
        Panel(
            strategy_title(name),
            dataset,
            *marks.axes_of(one.map.grid, done[dataset].axis_names),
            one.paint,
        )
        for (dataset, name), one in densities.items()
    ]
    classes = {} if "outline" in display.hide else captions.class_names(request.sources.values())
    outlines = [(name, marks.sample(lw=0.8, **OUTLINE[label])) for label, name in classes.items()]
    key = Legend([*outlines, *entries], None if "map" in display.hide else scale, footnotes)
    return Plate(panels, lambda _: key, display.width or fitting_width(panels))


def _caption(
    request: Request, done: dict[str, Repetitions], opening: str, meaning: str, *more: str
) -> str:
    run, display = request.view.run, request.view.display
    sets_by_size: dict[str, list[str]] = {}
    for dataset, runs in done.items():
        rounds = next(iter(runs.queries.values())).shape[1]
        size = f"{counted(runs.done, 'repetition')} of {counted(rounds, 'query', 'queries')}"
        sets_by_size.setdefault(size, []).append(dataset)
    sizes = [
        size + f" on {listed(sets)}" * (len(sets_by_size) > 1)
        for size, sets in sets_by_size.items()
    ]
    weighting = f"{display.weighting} weighting ({WEIGHTINGS[display.weighting]})"
    if display.rounds is not None:
        weighting = "uniform weighting of queries {} to {}".format(*display.rounds)
    return captions.sentences(
        f"{opening} on {captions.data_in_words(request.sources, run)},",
        f"from {listed(sizes)}, with {weighting} and a bandwidth of {display.bandwidth:g}",
        "standard deviations.",
        f"{meaning}{' for each data set' * (len(done) > 1)}." * ("map" not in display.hide),
        f"Outlines enclose {OUTLINE_MASS * 100:g} percent of each class."
        * ("outline" not in display.hide),
        *more,
        captions.projection_in_words(request.sources, run),
        captions.model_in_words(run),
    )


def _cells(head: Sequence[str], grid: maps.Grid, *layers: Floats) -> Iterator[Sequence[object]]:
    for numbers in np.column_stack([grid.centres(), *map(np.ravel, layers)]).tolist():
        yield *head, *numbers
