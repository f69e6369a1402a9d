"""Score maps and trajectories: single runs, at one step or several."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, product

import numpy as np

import strategies
from explorer.benchmark import Curve
from explorer.figures import palette
from explorer.figures.drawing.arrangement import Panel, Room, fitting_width
from explorer.figures.drawing.legend import ColourBar, Legend
from explorer.figures.drawing.marks import axes_of
from explorer.figures.drawing.plate import Plate
from explorer.figures.kinds import captions
from explorer.figures.kinds.content import Content, Series
from explorer.figures.kinds.curves import Learning
from explorer.figures.kinds.request import Request
from explorer.figures.kinds.run_panel import HIDDEN_CLASS, RunPanel, legend_entries, most_numbers
from explorer.figures.pending import entry
from explorer.maps import YOU, Grid, model_map, score_map
from explorer.maps.score import reference_boundary
from explorer.settings import MEASURES, USUAL_STEP, UserError, named
from explorer.trial import Trial, follow, make_trial, reference, steps, trace_of
from explorer.trial.chance import chance_level
from explorer.wording import counted, listed

MOST_FRAMES = 201
COLUMNS = (
    *("layer", "dataset", "strategy", "step", "x", "y"),
    *("score", "id", "label", "query", "class", "round"),
)


@dataclass(frozen=True, eq=False)
class Runs:
    """The panels by data set, strategy and step."""

    request: Request
    panels: dict[tuple[str, str, int], RunPanel]
    scored: bool
    batched: bool

    def moment(self, step: int) -> str:
        return counted(step, "round") if self.batched else counted(step, "query", "queries")


def score(request: Request) -> Content:
    return _content(request, scored=True)


def trajectory(request: Request) -> Content:
    return _content(request, scored=False)


def corners(request: Request) -> Content:
    view = request.view
    shape = len(request.sources), len(view.selection.strategies), len(view.display.step or [0])
    if shape != (1, 4, 1) or view.selection.picks:
        raise UserError("corners shows four strategies on one data set, at one step.")
    content = trajectory(request)
    [plate], [dataset] = content.frames, request.sources
    assert isinstance(plate, Plate)
    if len(plate.panels) < 4:
        raise UserError("\n".join(request.failures.values()))
    [any_run] = next(iter(content.series.maps.values())).values()
    assert isinstance(any_run, RunPanel)
    middle = replace(
        plate.panels[0], column=captions.title(dataset, view.display), paint=any_run.paint_data
    )
    caption = captions.sentences("The data are in the middle.", content.caption)
    return replace(content, frames=[replace(plate, middle=middle)], caption=caption)


def _content(request: Request, *, scored: bool) -> Content:
    view, moving = request.view, request.format in ("gif", "html")
    trials = {
        name: make_trial(source, view.run, view.selection.trial)
        for name, source in request.sources.items()
    }
    shown, opening = _steps(request, trials, scored)
    names = [*view.selection.strategies, *[YOU] * bool(view.selection.picks)]
    at_once, frames = (1, len(shown)) if moving else (len(shown), 1)
    request.check_size(len(trials) * len(names) * at_once, frames)

    panels, curves = {}, {}
    for index, (dataset, name) in enumerate(product(trials, names)):
        if name in request.failures:
            continue
        trial, part = trials[dataset], request.part(index, len(trials) * len(names))
        try:
            rounds, curves[dataset, name] = _run(part, trial, name, max(shown))
            for step, panel in _panels(part, trial, name, rounds, shown, scored and name != YOU):
                panels[dataset, name, step] = panel
        except strategies.StrategyError as error:
            request.failures[name] = str(error)
    alive = request.surviving(list(view.selection.strategies))
    panels = {key: panel for key, panel in panels.items() if key[1] not in request.failures}
    batched = any(entry(name, view.run).batch > 1 for name in alive)
    runs = Runs(request, panels, scored, batched)

    settled: dict[str, object] = {"strategies": alive}
    if scored and not moving:
        settled["step"] = shown
    maps: dict[str, dict[int, RunPanel]] = {}
    for (dataset, name, step), panel in panels.items():
        maps.setdefault(request.panel_title(name, dataset), {})[step] = panel
    learning = []
    if request.format == "html":
        settled["measure"] = request.measure
        for dataset, trial in trials.items():
            made = {
                n: c for (d, n), c in curves.items() if d == dataset and n not in request.failures
            }
            learning.append(_learning(request, dataset, trial, made))
    plates = {
        "gif": lambda: [_plate(runs, [step], f"After {runs.moment(step)}") for step in shown],
        "html": lambda: [_plate(runs, [opening])],
    }.get(request.format, lambda: [_plate(runs, shown)])()
    series = Series(maps, learning, "step", {n: f"After {runs.moment(n)}" for n in shown}, opening)
    caption = _caption(runs, alive, shown, moving)
    return Content(plates, caption, COLUMNS, lambda: _rows(runs), settled, series)


def _steps(request: Request, trials: dict[str, Trial], scored: bool) -> tuple[list[int], int]:
    """The steps to compute, and the one at which a slider starts."""
    view = request.view
    lengths = {
        dataset: max(trial.budget for name in view.selection.strategies)
        for dataset, trial in trials.items()
    }
    shortest = min(lengths, key=lengths.__getitem__)
    last, budget = lengths[shortest], trials[shortest].budget
    usual = min(USUAL_STEP, last) if scored and request.format != "gif" else last
    wanted = list(view.display.step or [usual])
    if max(wanted) > last:
        cure = f"Raise {named('budget')}" if budget == view.run.budget else "Its pool is then empty"
        raise UserError(
            f"There is no step {max(wanted)}: a run on {shortest} makes "
            f"{counted(budget, 'query', 'queries')}"
            f"{f' in {last} rounds' * (last < budget)}. {cure}; or choose an earlier step."
        )
    opening = wanted[0]
    if request.format in ("gif", "html") and len(wanted) == 1:
        # Later steps would give away classes that are to be hidden.
        whole_run = request.format == "html" and "classes" not in view.display.hide
        wanted = list(range(1 + (last if whole_run else opening)))
    if len(wanted) > MOST_FRAMES:
        raise UserError(
            f"A moving figure holds {MOST_FRAMES - 1} steps. "
            f"Lower {named('budget')}, or list some steps with {named('step')}."
        )
    return wanted, opening


def _run(request: Request, trial: Trial, name: str, last: int) -> tuple[dict[int, int], Curve]:
    """The round of each query up to round `last`, and the learning curve."""
    measures = [request.measure]
    if name == YOU:
        picks = trial.positions(request.view.selection.picks)[:last]
        if set(picks) & set(trial.start):
            raise UserError(f"{named('picks')} names a starting point, which is labelled already.")
        trace = follow(trial, picks, measures=measures)
    else:

        def states() -> Iterator[strategies.State]:
            for done, state in enumerate(islice(steps(trial, name), last + 1)):
                request.progress(f"{name}: step {done} of {last}", done, 2 * last + 1)
                yield state

        trace = trace_of(trial, states(), measures=measures)
    rounds = np.searchsorted(trace.counts, np.arange(len(trace.queried)), side="right")
    values = trace.curves[request.measure]
    curve = Curve(trace.counts, values, values, values)
    return dict(zip(trace.queried.tolist(), rounds.tolist(), strict=True)), curve


def _panels(
    request: Request,
    trial: Trial,
    name: str,
    rounds: dict[int, int],
    shown: Sequence[int],
    scored: bool,
) -> Iterator[tuple[int, RunPanel]]:
    display, points = request.view.display, trial.points
    grid = Grid.for_display(points, display)
    limit = [] if "reference" in display.hide else reference_boundary(trial, grid)
    for done, step in enumerate(shown):
        request.progress(
            f"{name}: map {done + 1} of {len(shown)}", len(shown) + done, 2 * len(shown)
        )
        asked = [row for row, number in rounds.items() if number <= step]
        scores = score_map(trial, name, asked, grid) if scored else model_map(trial, asked, grid)
        yield step, RunPanel(trial, points, scores, rounds, limit, scored, display)


def _learning(request: Request, dataset: str, trial: Trial, curves: dict[str, Curve]) -> Learning:
    measure = request.measure
    best = trace_of(trial, [reference(trial)], measures=[measure]).curves[measure][0]
    chance = chance_level(measure, len(trial.labels), trial.majority_rate)
    return Learning(dataset, measure, curves, chance, float(best))


def _plate(runs: Runs, shown: Sequence[int], heading: str = "") -> Plate:
    request, panels = runs.request, []
    display, several_sets = request.view.display, len(request.sources) > 1
    for (dataset, name, step), one in runs.panels.items():
        if step in shown:
            scene = ", ".join(
                [captions.title(dataset, display)] * several_sets
                + [runs.moment(step)] * (len(shown) > 1)
            )
            title = captions.title(name, display)
            # In a filmstrip, time runs from left to right.
            column, row = (scene, title) if len(shown) > 1 and not several_sets else (title, scene)
            x, y = axes_of(one.grid, one.axis_names)
            panels.append(Panel(column, row, x, y, one.paint))

    bar = None
    if runs.scored and "map" not in display.hide:
        ticks = {0: "0%", 1: "100%", 0.5: "50%"}
        meaning = (
            "Percentile of the score" if display.colour == "rank" else "Score, lowest to highest"
        )
        bar = ColourBar(palette.SCORE, f"{meaning}, in each panel", ticks)
    longest = max(len(one.numbered) for one in runs.panels.values())
    classes = captions.class_names([one.trial.class_names for one in runs.panels.values()])

    def legend(room: Room) -> Legend:
        footnotes = _remarks(runs) if bar else []
        if longest > most_numbers(room):
            footnotes.append(f"Only the first {most_numbers(room)} queries are numbered.")
        return Legend(legend_entries(classes, runs.panels.values()), bar, footnotes)

    return Plate(panels, legend, display.width or fitting_width(panels), heading=heading)


def _remarks(runs: Runs) -> list[str]:
    """Each remark once, with the sets or strategies to which it applies."""
    remarks, panels = [], runs.panels
    for remark in filter(None, dict.fromkeys(one.scores.remark for one in panels.values())):
        keys = [key for key, one in panels.items() if one.scores.remark == remark]
        sets = list(dict.fromkeys(dataset for dataset, _, _ in keys))
        names = list(dict.fromkeys(name for _, name, _ in keys))
        scope = []
        if len(names) < len({name for _, name, _ in panels if name != YOU}):
            scope.append(captions.titles(names, runs.request.view.display))
        if len(sets) < len(runs.request.sources):
            scope.append(captions.titles(sets, runs.request.view.display))
        remarks.append(f"{' on '.join(scope)}: {remark}" if scope else remark)
    return remarks


def _caption(runs: Runs, names: list[str], shown: Sequence[int], moving: bool) -> str:
    request, panels = runs.request, runs.panels.values()
    view, run, display = request.view, request.view.run, request.view.display
    when = f"{shown[0]} to {shown[-1]}" if moving and shown[1:] else listed(shown)
    unit = runs.moment(1 if list(shown) == [1] else 2).split()[1]
    what = "Score map" + "s" * (len(panels) > 1) if runs.scored else "Queries"
    ended = dict.fromkeys(
        name
        for (_, name, step), one in runs.panels.items()
        if name != YOU and step > max(one.rounds.values(), default=0)
    )
    strays = any((one.places != one.points).any() for one in panels)
    facts = [
        f"one run (trial {view.selection.trial})",
        *[counted(len(run.edits), "edit") + " to the pool"] * bool(run.edits),
        *["chosen starting points"] * bool(run.start),
    ]
    return captions.sentences(
        f"{what} of {captions.titles(names, display)}",
        f"on {captions.data_in_words(request.sources, run, display)}, after {when} {unit}.",
        f"The budget of {captions.titles(ended, display)} is spent sooner." if ended else "",
        f"Colour is the {display.colour} of the score within each panel, and the highest "
        "score is queried next." * (runs.scored and "map" not in display.hide),
        f"Numbers give the {'round' if runs.batched else 'order'} of the queries."
        * any(one.numbered for one in panels),
        "The dashed boundary is the one that all the labels of the pool would give."
        * any(one.reference for one in panels),
        f"The curves show test {MEASURES[request.measure]}." * (request.format == "html"),
        "The classes of unlabelled points are hidden." * ("classes" in display.hide),
        "Your picks were chosen by hand." * bool(view.selection.picks),
        captions.projection_in_words(request.sources, run, display),
        "A few far points lie outside the frame, and are drawn at its edge when queried." * strays,
        captions.model_in_words(run, names, *facts),
    )


def _rows(runs: Runs) -> Iterator[Sequence[object]]:
    for key, panel in runs.panels.items():
        scores, trial = panel.scores, panel.trial
        if scores.values is not None:
            for cell in np.column_stack([scores.grid.centres(), scores.values.ravel()]).tolist():
                yield "map", *key, *cell, *[None] * 5
        values, asked = {}, len(scores.queried)
        roles = {row: ("query", n, panel.rounds[row]) for n, row in enumerate(scores.queried, 1)}
        roles |= dict.fromkeys(trial.start, ("start", 0, 0))
        if panel.scored:
            values = dict(zip(scores.pool.tolist(), scores.pool_scores.tolist(), strict=True))
            coming = 1 + max((panel.rounds[row] for row in scores.queried), default=0)
            roles |= {
                row: ("next", n, coming) for n, row in enumerate(scores.next_picks, asked + 1)
            }
        for row, place in enumerate(panel.points.tolist()):
            layer, query, number = roles.get(row, ("pool", None, None))
            known = panel.classes[row] != HIDDEN_CLASS
            label = int(trial.y[row]) if known else None
            name = trial.class_names[panel.classes[row]] if known else None
            yield (
                layer,
                *key,
                *place,
                values.get(row),
                int(trial.ids[row]),
                label,
                query,
                name,
                number,
            )
        for layer, lines in (("boundary", scores.boundary), ("reference", panel.reference)):
            for line in lines:
                for place in line.tolist():
                    yield layer, *key, *place, *[None] * 6
