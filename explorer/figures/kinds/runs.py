"""Score maps and trajectories: single runs, at one step or several."""

from collections.abc import Iterator, Sequence
from itertools import islice, product

import strategies
from explorer.figures import palette
from explorer.figures.drawing.arrangement import Panel, Room, fitting_width
from explorer.figures.drawing.legend import ColourBar, Legend
from explorer.figures.drawing.marks import axes_of
from explorer.figures.drawing.plate import Plate
from explorer.figures.kinds import captions
from explorer.figures.kinds.content import Content
from explorer.figures.kinds.request import Request
from explorer.figures.kinds.run_panel import RunState, legend_entries, most_numbers
from explorer.maps import YOU, Grid, model_map, score_map
from explorer.settings import USUAL_STEP, UserError
from explorer.trial import Trial, make_trial, steps
from explorer.wording import counted, listed

MOST_FRAMES = 201
COLUMNS = ("layer", "dataset", "strategy", "step", "x", "y", "score", "id", "label", "query")

States = dict[tuple[str, str, int], RunState]


def score(request: Request) -> Content:
    return _runs(request, scored=True)


def trajectory(request: Request) -> Content:
    return _runs(request, scored=False)


def _runs(request: Request, *, scored: bool) -> Content:
    view = request.view
    trials = {
        name: make_trial(source, view.run, view.selection.trial)
        for name, source in request.sources.items()
    }
    shown = _steps(request, trials, scored)
    names = [*view.selection.strategies, *[YOU] * bool(view.selection.picks)]
    at_once, frames = (1, len(shown)) if request.animated else (len(shown), 1)
    request.check_size(len(trials) * len(names) * at_once, frames)

    states: States = {}
    for dataset, name in product(trials, names):
        try:
            if name not in request.failures:
                for step, state in _states(request, trials[dataset], name, shown, scored):
                    states[dataset, name, step] = state
                    request.progress("Maps", len(states), len(trials) * len(names) * len(shown))
        except strategies.StrategyError as error:
            request.failures[name] = str(error)
    alive = request.surviving(list(view.selection.strategies))
    states = {key: state for key, state in states.items() if key[1] not in request.failures}

    if request.animated:
        plates = [_plate(request, states, [step], scored) for step in shown]
    else:
        plates = [_plate(request, states, shown, scored)]
    settled: dict[str, object] = {"strategies": alive}
    if scored and not request.animated:
        settled["step"] = shown
    caption = _caption(request, states, alive, shown, scored)
    return Content(plates, caption, COLUMNS, lambda: _rows(states), settled)


def _steps(request: Request, trials: dict[str, Trial], scored: bool) -> list[int]:
    shortest = min(trials, key=lambda name: trials[name].budget)
    budget, asked = trials[shortest].budget, request.view.display.step
    wanted = list(asked or [min(USUAL_STEP, budget) if scored and not request.animated else budget])
    if max(wanted) > budget:
        cure = "Raise --budget" if budget == request.view.run.budget else "Its pool is then empty"
        raise UserError(
            f"There is no step {max(wanted)}: a run on {shortest} makes "
            f"{counted(budget, 'query', 'queries')}. {cure}; or choose an earlier step."
        )
    if request.animated and len(wanted) == 1:
        wanted = list(range(wanted[0] + 1))
    if len(wanted) > MOST_FRAMES:
        raise UserError(f"A GIF holds {MOST_FRAMES - 1} queries. Lower --step, or list some steps.")
    return wanted


def _states(
    request: Request, trial: Trial, name: str, shown: Sequence[int], scored: bool
) -> Iterator[tuple[int, RunState]]:
    display, last, points = request.view.display, max(shown), trial.points
    if name == YOU:
        queries = trial.positions(request.view.selection.picks)[:last]
        if set(queries) & set(trial.start):
            raise UserError("picks names a point of the starting pair, which is labelled already.")
    else:
        for done, state in enumerate(islice(steps(trial, name), last + 1)):
            request.progress(f"Queries of {name}", done, last)
            queries = state.labeled_rows[len(trial.start) :].tolist()
    scored = scored and name != YOU
    grid = Grid.for_display(points, display)
    for step in shown:
        asked = queries[:step]
        scores = score_map(trial, name, asked, grid) if scored else model_map(trial, asked, grid)
        colour = display.colour if scored else None
        yield step, RunState(trial, points, scores, tuple(queries), colour, display.hide)


def _title(name: str) -> str:
    return "Your picks" if name == YOU else captions.strategy_title(name)


def _plate(request: Request, states: States, shown: Sequence[int], scored: bool) -> Plate:
    display, panels = request.view.display, []
    several_sets = len(request.sources) > 1
    for (dataset, name, step), state in states.items():
        if step in shown:
            moment = counted(step, "query", "queries")
            scene = ", ".join([dataset] * several_sets + [moment] * (len(shown) > 1))
            # In a filmstrip, time runs from left to right.
            filmstrip = len(shown) > 1 and not several_sets
            column, row = (scene, _title(name)) if filmstrip else (_title(name), scene)
            panels.append(
                Panel(column, row, *axes_of(state.scores.grid, state.trial.axis_names), state.paint)
            )

    hidden = {*display.hide, *([] if scored else ["map", "next"])}
    if not any(state.scores.boundary for state in states.values()):
        hidden.add("boundary")
    tinted = all(state.tinted for state in states.values())
    scale = None
    if "map" not in hidden:
        title = f"Score by {display.colour}, in each panel"
        scale = ColourBar(palette.SCORE, title, {0: "lowest", 1: "highest"})
    longest = max(len(state.queried) for state in states.values())

    def key(room: Room) -> Legend:
        footnotes = _remarks(states) if scale else []
        if longest > most_numbers(room) and "numbers" not in hidden:
            footnotes.append(f"Queries are numbered up to {most_numbers(room)}.")
        classes = captions.class_names(request.sources.values())
        return Legend(legend_entries(classes, hidden, tinted=tinted), scale, footnotes)

    heading = f"After {counted(shown[0], 'query', 'queries')}" if request.animated else ""
    return Plate(panels, key, display.width or fitting_width(panels), heading=heading)


def _remarks(states: States) -> list[str]:
    """Each remark once, with the sets or strategies to which it applies."""
    remarks = []
    for remark in dict.fromkeys(state.scores.remark for state in states.values()):
        keys = [key for key, state in states.items() if state.scores.remark == remark]
        if remark:
            sets = list(dict.fromkeys(dataset for dataset, _, _ in keys))
            names = list(dict.fromkeys(name for _, name, _ in keys))
            scope = []
            if len(names) < len({name for _, name, _ in states if name != YOU}):
                scope.append(listed(map(_title, names)))
            if len(sets) < len({dataset for dataset, _, _ in states}):
                scope.append(listed(sets))
            remarks.append(f"{' on '.join(scope)}: {remark}" if scope else remark)
    return remarks


def _caption(
    request: Request, states: States, names: list[str], shown: Sequence[int], scored: bool
) -> str:
    view, run = request.view, request.view.run
    when = f"{shown[0]} to {shown[-1]}" if request.animated else listed(shown)
    what = "Score map" if scored else "Queries"
    what += "s" * (scored and len(states) > 1)
    coloured = scored and "map" not in view.display.hide
    numbered = "numbers" not in view.display.hide and any(s.queried for s in states.values())
    facts = [
        f"one run (trial {view.selection.trial})",
        *[counted(len(run.edits), "edit") + " to the pool"] * bool(run.edits),
        *["a chosen starting pair"] * bool(run.start),
    ]
    return captions.sentences(
        f"{what} of {listed(map(_title, names))} on "
        f"{captions.data_in_words(request.sources, run)},",
        f"after {when} {'query' if list(shown) == [1] else 'queries'}.",
        f"Colour is the {view.display.colour} of the score within each panel, and the highest "
        "score is queried next." * coloured,
        "Numbers give the order of the queries." * numbered,
        "Your picks were chosen by hand." * bool(view.selection.picks),
        captions.projection_in_words(request.sources, run),
        captions.model_in_words(run, *facts),
    )


def _rows(states: States) -> Iterator[Sequence[object]]:
    for (dataset, name, step), state in states.items():
        scores, trial, panel = state.scores, state.trial, (dataset, name, step)
        if scores.values is not None:
            for place, value in zip(
                scores.grid.centres().tolist(), scores.values.ravel().tolist(), strict=True
            ):
                yield "map", *panel, *place, value, None, None, None
        scored = state.colour is not None
        values = (
            dict(zip(scores.pool.tolist(), scores.pool_scores.tolist(), strict=True))
            if scored
            else {}
        )
        roles = {row: ("query", number) for number, row in enumerate(scores.queried, 1)}
        roles |= dict.fromkeys(trial.start, ("start", 0))
        if scored and scores.next_pick is not None:
            roles[scores.next_pick] = ("next", len(scores.queried) + 1)
        for row, place in enumerate(state.points.tolist()):
            layer, number = roles.get(row, ("pool", None))
            yield (
                layer,
                *panel,
                *place,
                values.get(row),
                int(trial.ids[row]),
                int(trial.y[row]),
                number,
            )
        for line in scores.boundary:
            for place in line.tolist():
                yield "boundary", *panel, *place, None, None, None, None
