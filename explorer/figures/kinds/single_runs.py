"""Computing the runs behind score maps and trajectories."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, product

import numpy as np

import strategies
from explorer.benchmark import Curve
from explorer.figures.kinds.learning_curves import LearningCurves
from explorer.figures.kinds.request import Request
from explorer.figures.kinds.run_panel import RunPanel
from explorer.maps import YOU, Grid, model_map, reference_boundary, score_maps
from explorer.settings import USUAL_STEP, UserError, named
from explorer.trial import (
    Trace,
    Trial,
    entry,
    follow,
    make_trial,
    reference_levels,
    steps,
    trace_of,
)
from explorer.trial.chance import chance_level
from explorer.wording import counted

MOST_FRAMES = 201


@dataclass(frozen=True, eq=False)
class SingleRuns:
    """The panels by data set, strategy and step. Only a page has `curves`.

    `names` are the strategies that did not fail, and a slider starts at the step `opening`.
    """

    request: Request
    scored: bool
    names: list[str]
    steps: list[int]
    opening: int
    panels: dict[tuple[str, str, int], RunPanel]
    curves: list[LearningCurves]

    @property
    def batched(self) -> bool:
        return any(entry(name, self.request.view.run).batch > 1 for name in self.names)

    def moment(self, step: int) -> str:
        return counted(step, "round") if self.batched else counted(step, "query", "queries")


def single_runs(request: Request, *, scored: bool) -> SingleRuns:
    view = request.view
    trials = {
        name: make_trial(source, view.run, view.selection.trial)
        for name, source in request.sources.items()
    }
    shown, opening = _steps(request, trials, scored)
    names = [*view.selection.strategies, *[YOU] * bool(view.selection.picks)]
    at_once, frames = (1, len(shown)) if request.moves else (len(shown), 1)
    request.check_size(len(trials) * len(names) * at_once, frames)

    panels: dict[tuple[str, str, int], RunPanel] = {}
    traces = {}
    for index, (dataset, name) in enumerate(product(trials, names)):
        if name not in request.failures:
            part = request.part(index, len(trials) * len(names))
            try:
                traces[dataset, name], made = _run(part, trials[dataset], name, shown, scored)
            except strategies.StrategyError as error:
                request.failures[name] = str(error)
            else:
                panels |= {(dataset, name, step): panel for step, panel in made.items()}
    alive = request.surviving(list(view.selection.strategies))
    curves = [
        _learning_curves(
            request, dataset, trial, {n: traces[dataset, n] for n in request.surviving(names)}
        )
        for dataset, trial in trials.items()
        if request.format == "html"
    ]
    panels = {key: panel for key, panel in panels.items() if key[1] not in request.failures}
    return SingleRuns(request, scored, alive, shown, opening, panels, curves)


def _steps(request: Request, trials: dict[str, Trial], scored: bool) -> tuple[list[int], int]:
    """The steps to compute, and the one at which a slider starts."""
    view = request.view
    lengths = {
        dataset: max(trial.rounds(name) for name in view.selection.strategies)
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
    if request.moves and len(wanted) == 1:
        # Later steps would give away classes that are to be hidden.
        whole_run = request.format == "html" and "classes" not in view.display.hide
        wanted = list(range(1 + (last if whole_run else opening)))
    if len(wanted) > MOST_FRAMES:
        raise UserError(
            f"A moving figure holds {MOST_FRAMES - 1} steps. "
            f"Lower {named('budget')}, or list some steps with {named('step')}."
        )
    return wanted, opening


def _run(
    request: Request, trial: Trial, name: str, shown: Sequence[int], scored: bool
) -> tuple[Trace, dict[int, RunPanel]]:
    display, last, points = request.view.display, max(shown), trial.points
    measures = [request.measure] * (request.format == "html")
    # Progress counts in rounds. A map costs as many as it has pools' worth of cells.
    per_map = scored * (1 + (trial.to_features is not None) * display.resolution**2 / len(points))
    total = int(last + per_map * len(shown)) + 1

    def states() -> Iterator[strategies.State]:
        for done, state in enumerate(islice(steps(trial, name), last + 1)):
            request.progress(f"{name}: step {done} of {last}", done, total)
            yield state

    if name == YOU:
        picks = trial.positions(request.view.selection.picks)[: last * trial.settings.batch]
        if set(picks) & set(trial.start):
            raise UserError(f"{named('picks')} names a starting point, which is labelled already.")
        trace, scored, model = follow(trial, picks, measures), False, "random"
    else:
        trace, model = trace_of(trial, states(), measures), name
    numbers = np.searchsorted(trace.counts, np.arange(len(trace.queried)), side="right")
    rounds = dict(zip(trace.queried.tolist(), numbers.tolist(), strict=True))
    grid, panels = Grid.for_display(points, display), {}
    reference = [] if "reference" in display.hide else reference_boundary(trial, grid, model)
    for done, step in enumerate(shown):
        asked, began = [row for row in rounds if rounds[row] <= step], time.monotonic()
        if scored:
            for scores in score_maps(trial, name, asked, grid, coarse_first=False):
                spent, left = time.monotonic() - began, scores.seconds_left
                share = 0 if left is None else 1 - left / (spent + left + 1e-9)
                line = f"{name}: map {done + 1} of {len(shown)}"
                request.progress(line, last + per_map * (done + share), total)
        else:
            scores = model_map(trial, asked, grid, model)
        panels[step] = RunPanel(trial, points, scores, rounds, reference, scored, display)
    return trace, panels


def _learning_curves(
    request: Request, dataset: str, trial: Trial, traces: dict[str, Trace]
) -> LearningCurves:
    measure = request.measure
    curves = {name: Curve(one.counts, *[one.curves[measure]] * 3) for name, one in traces.items()}
    chance = chance_level(measure, len(trial.labels), trial.majority_rate)
    return LearningCurves(
        dataset, measure, curves, chance, reference_levels(trial, [measure]).get(measure)
    )
