"""Preference maps and their differences: many runs in one picture."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np
from matplotlib.patches import Patch

from explorer import maps
from explorer.figures import palette
from explorer.figures.drawing import marks
from explorer.figures.drawing.arrangement import Panel, fitting_width
from explorer.figures.drawing.legend import FigureLegend
from explorer.figures.drawing.panel_figure import PanelFigure
from explorer.figures.drawing.style import HAIRLINE
from explorer.figures.kinds import captions
from explorer.figures.kinds.content import Content, ScreenContent
from explorer.figures.kinds.density_panel import RUN, DensityPanel, outline_style
from explorer.figures.kinds.repeated import BySet, repeated, settled, sizes_in_words
from explorer.figures.kinds.request import Request
from explorer.figures.palette import ColourBar
from explorer.maps import DifferenceMap, PreferenceMap, Repetitions
from explorer.maps.difference import LEVEL, TOO_FEW
from explorer.maps.grid import Floats, bulk_of
from explorer.maps.preference import OUTLINE_MASS
from explorer.settings import Display, UserError, named
from explorer.trial import make_trial
from explorer.wording import counted

WEIGHTINGS = {
    "decay": "{0} r of R has weight exp(-r/R)",
    "first": "only the first {0} counts",
    "uniform": "every {0} counts alike",
}
# A slider's first stop, with the figure's own weighting. Each later one is a single round.
OVERALL = 0

# By data set, strategy and stop of the slider.
Panels = dict[tuple[str, str, int], DensityPanel]


def preference(request: Request) -> Content:
    display = request.view.display
    done = checked_repetitions(request, request.view.selection.strategies)
    names = request.surviving(list(request.view.selection.strategies))
    batched = _is_batched(done, names)
    stops, unit = {OVERALL: display}, "Round" if batched else "Query"
    if request.format == "html":
        rounds = min(len(runs.counts[name]) - 1 for runs in done.values() for name in names)
        stops |= {
            number: replace(display, rounds=(number, number)) for number in range(1, rounds + 1)
        }
        request.check_size(len(done) * len(names), len(stops))
    panels = _panels(request, done, names, stops, maps.preference_map)

    bar = ColourBar(palette.PREFERENCE, *_numbers_on_bar(panels, "Query density", signed=False))
    shown = max(len(panel.runs) for panel in panels.values())
    entries = [(counted(shown, "sample run"), marks.sample(**RUN | {"lw": 0.6}))] * bool(shown)
    opening = f"Preference map{'s' * (len(panels) > 1)} of {captions.titles(names, display)}"
    meaning = "Colour is the density of the queries, on a square-root scale"

    def rows() -> Iterator[Sequence[object]]:
        for (dataset, name, stop), panel in panels.items():
            assert isinstance(panel.map, PreferenceMap)
            if stop == OVERALL:
                yield from _cells(("map", dataset, name), panel.map.grid, panel.map.density)

    words = {stop: f"{unit} {stop} alone" if stop else "Overall" for stop in stops}
    return Content(
        [_drawing(request, done, panels, FigureLegend(entries, bar))],
        _caption(
            request,
            done,
            names,
            opening,
            meaning,
            "Thin lines are single runs." * bool(shown),
            f"The slider also shows each {unit.lower()} alone." * (len(stops) > 1),
        ),
        ("layer", "dataset", "strategy", "x", "y", "density"),
        rows,
        settled(done, names),
        ScreenContent(request.by_title(panels), slider="round", stops=words),
    )


def difference(request: Request) -> Content:
    display, against = request.view.display, request.view.display.against
    others = [name for name in request.view.selection.strategies if name != against]
    if not others:
        raise UserError(
            f"{against} minus {against} is nothing. "
            f"Change {named('strategies')} or {named('against')}."
        )
    done = checked_repetitions(request, others, against)
    request.surviving([against])
    names = request.surviving(others)
    panels = _panels(request, done, names, {OVERALL: display}, maps.difference_map)

    theirs = captions.title(against, display)
    numbers = _numbers_on_bar(panels, f"Query density minus {theirs}’s", signed=True)
    blank = Patch(facecolor=palette.DIFFERENCE(0.5), edgecolor=palette.INK, linewidth=HAIRLINE)
    entries = [("Within noise", blank)] * ("map" not in display.hide)
    blank_for: dict[str, list[str]] = {}
    for (dataset, name, _), panel in panels.items():
        assert isinstance(panel.map, DifferenceMap)
        blank_for.setdefault(panel.map.remark, []).append(request.panel_title(name, dataset))
    footnotes = [
        remark
        if len(titles) == len(panels) or remark == TOO_FEW
        else f"{'; '.join(titles)}: {remark}"
        for remark, titles in blank_for.items()
        if remark
    ]
    opening = f"Preference of {captions.titles(names, display)} minus that of {theirs}"
    meaning = (
        f"Red is asked more and {'hatched ' * (request.format != 'html')}blue less, beyond noise "
        f"at the {LEVEL:g} level over the whole map by paired sign flips, "
        "on a square-root scale"
    )

    def rows() -> Iterator[Sequence[object]]:
        for (dataset, name, _), panel in panels.items():
            one = panel.map
            assert isinstance(one, DifferenceMap)
            head = ("map", dataset, name, against)
            yield from _cells(head, one.grid, one.difference, one.beyond_noise)

    legend = FigureLegend(entries, ColourBar(palette.DIFFERENCE, *numbers, hatched=True), footnotes)
    return Content(
        [_drawing(request, done, panels, legend)],
        _caption(request, done, [*names, against], opening, meaning, *footnotes),
        ("layer", "dataset", "strategy", "against", "x", "y", "difference", "beyond_noise"),
        rows,
        settled(done, names),
        ScreenContent(request.by_title(panels)),
    )


def checked_repetitions(request: Request, shown: Sequence[str], *also: str) -> BySet:
    """Any mistake in the settings of the maps shows before the long work."""
    request.check_size(len(request.sources) * len(shown))
    for source in request.sources.values():
        trial = make_trial(source, request.view.run)
        for name in (*shown, *also):
            maps.round_weights(trial.rounds(name), request.view.display)
    return repeated(request, [*shown, *also])


def smoothing_in_words(done: BySet, names: Sequence[str], display: Display) -> str:
    unit, units = ("round", "rounds") if _is_batched(done, names) else ("query", "queries")
    weighting = f"{display.weighting} weighting ({WEIGHTINGS[display.weighting].format(unit)})"
    if display.rounds is not None:
        made = max(len(runs.counts[name]) - 1 for runs in done.values() for name in names)
        first, last = display.rounds[0], min(display.rounds[1], made)
        weighting = f"uniform weighting of {units} {first} to {last}"
        weighting = weighting if first < last else f"{unit} {first} alone"
    widened = any(maps.smoothing_for(runs, display).widened for runs in done.values())
    return (
        f"from {sizes_in_words(done)}, with {weighting} and a bandwidth of {display.bandwidth:g} "
        f"standard deviations{', widened to half a cell' * widened}."
    )


def _is_batched(done: BySet, names: Sequence[str]) -> bool:
    return any(runs.counts[name][1] > 1 for runs in done.values() for name in names)


def _panels(
    request: Request,
    done: BySet,
    names: Sequence[str],
    stops: dict[int, Display],
    make: Callable[[Repetitions, str, Display], PreferenceMap | DifferenceMap],
) -> Panels:
    hidden = set(request.view.display.hide)
    panels: Panels = {}
    traced = make is maps.preference_map and not hidden & {"trajectory", "lines"}
    total = len(done) * len(names) * len(stops)
    for dataset, runs in done.items():
        made: dict[tuple[str, int], PreferenceMap | DifferenceMap] = {}
        for name in names:
            for stop, display in stops.items():
                count = len(panels) + len(made)
                request.progress(f"Map {count + 1} of {total}", count, total)
                made[name, stop] = make(runs, name, display)
        peak = max(one.peak for one in made.values())
        outline = {} if "outline" in hidden else maps.data_outline(runs)
        for (name, stop), one in made.items():
            paths = maps.sample_runs(runs, name, stops[stop]) if traced else []
            panels[dataset, name, stop] = DensityPanel(
                one, peak, runs.axis_names, outline, paths, "map" not in hidden
            )
    return panels


def _numbers_on_bar(panels: Panels, title: str, *, signed: bool) -> tuple[str, dict[float, str]]:
    """Several sets share no unit, so their bar goes by shares."""
    if len({dataset for dataset, _, _ in panels}) > 1:
        return f"{title}, share of each set’s peak", palette.density_ticks(1, signed=signed)
    return title, palette.density_ticks(next(iter(panels.values())).peak, signed=signed)


def _drawing(request: Request, done: BySet, densities: Panels, legend: FigureLegend) -> PanelFigure:
    display = request.view.display
    panels = [
        Panel(
            captions.title(name, display),
            captions.title(dataset, display),
            *marks.axes_of(one.grid, one.axis_names),
            one.paint,
        )
        for (dataset, name, stop), one in densities.items()
        if stop == OVERALL
    ]
    classes = captions.class_names([runs.class_names for runs in done.values()])
    outlines = [(name, marks.sample(lw=0.8, **outline_style(k))) for k, name in classes.items()]
    whole = replace(
        legend,
        entries=[*outlines * ("outline" not in display.hide), *legend.entries],
        bar=None if "map" in display.hide else legend.bar,
    )
    return PanelFigure(panels, lambda _: whole, display.width or fitting_width(panels))


def _caption(
    request: Request,
    done: BySet,
    names: Sequence[str],
    opening: str,
    meaning: str,
    *more: str,
) -> str:
    run, display = request.view.run, request.view.display
    strays = any(len(bulk_of(runs.points)) < len(runs.points) for runs in done.values())
    return captions.sentences(
        f"{opening} on {captions.data_in_words(request.sources, run, display)},",
        smoothing_in_words(done, names, display),
        f"{meaning}{' for each data set' * (len(done) > 1)}." * ("map" not in display.hide),
        f"Outlines enclose {OUTLINE_MASS * 100:g} percent of each class."
        * ("outline" not in display.hide),
        *more,
        captions.projection_in_words(request.sources, run, display),
        "A few far points lie outside the frame, and their queries count at its edge." * strays,
        captions.model_in_words(run, names),
    )


def _cells(head: Sequence[str], grid: maps.Grid, *layers: Floats) -> Iterator[Sequence[object]]:
    for numbers in np.column_stack([grid.centres(), *map(np.ravel, layers)]).tolist():
        yield *head, *numbers
