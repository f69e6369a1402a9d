"""One trial's runs and maps, computed as they are wanted and kept for a while. No drawing."""

import time
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from threading import Lock
from typing import TypeVar

import numpy as np

from explorer.app.place import Place, Probe
from explorer.maps import YOU, Explanation, Grid, ScoreMap, explain, model_map, score_map
from explorer.maps.grid import Floats
from explorer.settings import USUAL_STEP, UserError
from explorer.trial import Trial, follow, steps, trace_of
from strategies import StrategyError

Result = TypeVar("Result")

NEIGHBOURS = (1, 2, 3, -1)
# Counted in values, so that neither a fine grid nor a large pool makes a tab grow.
VALUES_KEPT = 2_000_000
COARSE = 24
# A coarse picture that took less than this is followed by the fine one too soon to be of use.
COARSE_SECONDS = 0.04
SLOW_SECONDS = 0.5
# Work ahead waits this long, so that it does not take the cores from the browser as it paints.
PAINT_SECONDS = 0.2


@dataclass(frozen=True, eq=False)
class Frame:
    """A strategy's state at one step: its scores, and their shades."""

    scores: ScoreMap
    shades: Floats | None
    pool_shades: Floats


@dataclass(frozen=True, eq=False)
class Picture:
    """Where a frame or a reason is text, that text says why there is none."""

    place: Place
    trial: Trial
    step: int
    grid: Grid
    frames: dict[str, Frame | str]
    reasons: dict[str, Explanation | str]
    accuracy: dict[str, Floats]
    whole: bool

    @property
    def outcome(self) -> str:
        """How the user's own queries compare, once they are all made."""
        alc = {n: a.mean() for n, a in self.accuracy.items() if len(a) > self.trial.budget}
        if YOU not in alc or not self.whole:
            return ""
        place = 1 + sum(value > alc[YOU] for value in alc.values())
        return f"Your mean accuracy of {alc[YOU]:.3f} ranks {place} of {len(alc)}."


def step_of(place: Place, budget: int) -> int:
    return min((place["step"] or [USUAL_STEP])[0], budget)


def is_playing(place: Place) -> bool:
    return place.tool == "play" or bool(place["picks"])


class _Run:
    """A run that advances only as far as it is asked to."""

    def __init__(self, trial: Trial, strategy: str) -> None:
        self._trial, self._states = trial, iter(steps(trial, strategy))
        self.queried: tuple[int, ...] = ()
        self.accuracy: list[float] = []
        self.failure = ""

    def lacks(self, step: int) -> bool:
        return len(self.accuracy) <= step and not self.failure

    def advance(self) -> None:
        try:
            trace = trace_of(self._trial, [next(self._states)])
        except StrategyError as error:
            self.failure = str(error)
        else:
            self.queried = tuple(trace.queried.tolist())
            self.accuracy.append(float(trace.accuracy[0]))


class Study:
    def __init__(self, trial: Trial, resolution: int) -> None:
        self.trial = trial
        self.key = (trial.source, trial.settings, trial.number, resolution)
        self._points = trial.points
        self._runs: dict[str, _Run] = {}
        self._slow = True
        # A cancelled request may still be finishing its last piece of work.
        self._turn = Lock()
        kept = lru_cache(VALUES_KEPT // (resolution**2 + len(trial.y)))
        self._frame, self._reason = kept(_or_message(_frame)), kept(_or_message(explain))
        self._follow = lru_cache(1)(follow)

    def pictures(self, place: Place) -> Iterator[Picture | None]:
        """The step that is wanted, then the rest of the curves, then the steps around it."""
        names, budget = place["strategies"], self.trial.budget
        step, grid = step_of(place, budget), Grid.for_display(self._points, place.view.display)
        yield from self._run_to(names, step)
        if self._slow and self.trial.to_features is not None and grid.resolution > 2 * COARSE:
            began = time.perf_counter()
            coarse = yield from self._picture(place, step, replace(grid, resolution=COARSE))
            if time.perf_counter() - began > COARSE_SECONDS:
                yield replace(coarse, whole=False)
        began = time.perf_counter()
        picture = yield from self._picture(place, step, grid)
        self._slow = time.perf_counter() - began > SLOW_SECONDS
        yield picture
        if not picture.whole:
            yield from self._run_to(names, budget)
            yield (yield from self._picture(place, step, grid))
        time.sleep(PAINT_SECONDS)
        yield None
        for neighbour in (step + offset for offset in NEIGHBOURS):
            if 0 <= neighbour <= budget:
                yield from self._picture(place, neighbour, grid)

    def _run_to(self, names: tuple[str, ...], step: int) -> Iterator[None]:
        for name in names:
            with self._turn:
                run = self._runs[name] = self._runs.get(name) or _Run(self.trial, name)
            while run.lacks(step):
                with self._turn:
                    if run.lacks(step):
                        run.advance()
                yield None

    def _picture(self, place: Place, step: int, grid: Grid) -> Generator[None, None, Picture]:
        frames: dict[str, Frame | str] = {}
        reasons: dict[str, Explanation | str] = {}
        accuracy: dict[str, Floats] = {}
        for name in place["strategies"]:
            run = self._runs[name]
            with self._turn:
                if len(run.accuracy) <= step:
                    frames[name] = reasons[name] = run.failure
                else:
                    queried = run.queried[:step]
                    frames[name] = self._frame(self.trial, name, queried, grid, place["colour"])
                    reasons[name] = self._explain(name, frames[name], place.probe)
                    accuracy[name] = np.array(run.accuracy)
            yield None
        if is_playing(place):
            picks = tuple(self.trial.positions(place["picks"]))
            frames[YOU] = self._frame(self.trial, YOU, picks[:step], grid, "rank")
            accuracy[YOU] = self._follow(self.trial, picks).accuracy
        whole = not any(self._runs[name].lacks(self.trial.budget) for name in place["strategies"])
        return Picture(place, self.trial, step, grid, frames, reasons, accuracy, whole)

    def _explain(self, name: str, frame: Frame | str, probe: Probe | None) -> Explanation | str:
        if isinstance(frame, str):
            return frame
        scores = frame.scores
        if scores.next_pick is None:
            return scores.remark
        at: Probe = scores.next_pick
        grid = replace(scores.grid, resolution=2)  # no boundaries are drawn for the next pick
        if probe is not None:
            at = probe if isinstance(probe, tuple) else self.trial.positions([probe])[0]
            grid = scores.grid
        return self._reason(self.trial, name, scores.queried, grid, at)


def _frame(trial: Trial, name: str, queried: tuple[int, ...], grid: Grid, colour: str) -> Frame:
    by_hand = name == YOU
    scores = model_map(trial, queried, grid) if by_hand else score_map(trial, name, queried, grid)
    return Frame(scores, scores.shades(colour), scores.pool_shades(colour))


def _or_message(compute: Callable[..., Result]) -> Callable[..., Result | str]:
    def attempt(*arguments: object) -> Result | str:
        try:
            return compute(*arguments)
        except (StrategyError, UserError) as error:
            return str(error)

    return attempt
