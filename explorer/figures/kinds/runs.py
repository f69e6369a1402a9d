"""Score maps and trajectories: single runs, at one step or several."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from explorer.figures import palette
from explorer.figures.drawing.arrangement import Panel, Room, fitting_width
from explorer.figures.drawing.legend import FigureLegend
from explorer.figures.drawing.marks import axes_of
from explorer.figures.drawing.panel_figure import PanelFigure
from explorer.figures.kinds import captions
from explorer.figures.kinds.content import Content, ScreenContent
from explorer.figures.kinds.request import Request
from explorer.figures.kinds.run_panel import HIDDEN_CLASS, RunPanel, legend_entries, most_numbers
from explorer.figures.kinds.single_runs import SingleRuns, single_runs
from explorer.figures.palette import ColourBar
from explorer.maps import YOU
from explorer.settings import MEASURES, UserError
from explorer.wording import counted, listed

COLUMNS = (
    *("layer", "dataset", "strategy", "step", "x", "y"),
    *("score", "id", "label", "query", "class", "round"),
)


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
    [drawing], [dataset] = content.frames, request.sources
    assert isinstance(drawing, PanelFigure)
    if len(drawing.panels) < 4:
        raise UserError("\n".join(request.failures.values()))
    [any_run] = next(iter(content.screen.maps.values())).values()
    assert isinstance(any_run, RunPanel)
    middle = replace(
        drawing.panels[0], column=captions.title(dataset, view.display), paint=any_run.paint_data
    )
    caption = captions.sentences("The data are in the middle.", content.caption)
    return replace(content, frames=[replace(drawing, middle=middle)], caption=caption)


def _content(request: Request, *, scored: bool) -> Content:
    runs = single_runs(request, scored=scored)
    words = {step: f"After {runs.moment(step)}" for step in runs.steps}
    settled: dict[str, object] = {"strategies": runs.names}
    if request.format == "gif":
        drawings = [_drawing(runs, [step], heading) for step, heading in words.items()]
    elif request.format == "html":
        drawings, settled["measure"] = [_drawing(runs, [runs.opening])], request.measure
    else:
        drawings = [_drawing(runs, runs.steps)]
        settled |= {"step": runs.steps} if scored else {}
    screen = ScreenContent(request.by_title(runs.panels), runs.curves, "step", words, runs.opening)
    return Content(drawings, _caption(runs), COLUMNS, lambda: _rows(runs), settled, screen)


def _drawing(runs: SingleRuns, shown: Sequence[int], heading: str = "") -> PanelFigure:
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

    def legend(room: Room) -> FigureLegend:
        footnotes = _remarks(runs) if bar else []
        if longest > most_numbers(room):
            footnotes.append(f"Only the first {most_numbers(room)} queries are numbered.")
        return FigureLegend(legend_entries(classes, runs.panels.values()), bar, footnotes)

    return PanelFigure(panels, legend, display.width or fitting_width(panels), heading=heading)


def _remarks(runs: SingleRuns) -> list[str]:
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


def _caption(runs: SingleRuns) -> str:
    names, shown = runs.names, runs.steps
    request, panels = runs.request, runs.panels.values()
    view, run, display = request.view, request.view.run, request.view.display
    when = f"{shown[0]} to {shown[-1]}" if request.moves and shown[1:] else listed(shown)
    unit = runs.moment(1 if list(shown) == [1] else 2).split()[1]
    what = "Score map" + "s" * (len(panels) > 1) if runs.scored else "Queries"
    ended = dict.fromkeys(
        name
        for (_, name, step), one in runs.panels.items()
        if name != YOU and step > max(one.rounds.values(), default=0)
    )
    # A batch is spread, and a cap on the candidates may leave the best one out.
    asked = "high scores are" if runs.batched or run.candidates else "the highest score is"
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
        f"Colour is the {display.colour} of the score within each panel, and {asked} queried next."
        * (runs.scored and "map" not in display.hide),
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


def _rows(runs: SingleRuns) -> Iterator[Sequence[object]]:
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
            k = panel.classes[row]
            label, name = (
                (None, None) if k == HIDDEN_CLASS else (trial.labels[k], trial.class_names[k])
            )
            point = *place, values.get(row), int(trial.ids[row])
            yield layer, *key, *point, label, query, name, number
        for layer, lines in (("boundary", scores.boundary), ("reference", panel.reference)):
            for line in lines:
                for place in line.tolist():
                    yield layer, *key, *place, *[None] * 6
