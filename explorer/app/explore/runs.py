"""One trial's runs and maps, computed as they are wanted and kept for a while. No drawing."""

import time
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from threading import Lock

from explorer.app.explore.content import (
    ExploreContent,
    RunCurve,
    ShadedMap,
    hidden_layers,
    is_playing,
    step_of,
)
from explorer.app.explore.progressive import GrowingMap, GrowingRun
from explorer.app.explore.validation import valid_points, valid_trial
from explorer.app.state.link import MOST_STRATEGIES, Correction, Link, Probe
from explorer.data import Source
from explorer.maps import YOU, Explanation, Grid, ScoreMap, explain, model_map, reference_boundary
from explorer.settings import UserError
from explorer.trial import Trial, default_measure, entry, follow, reference_levels
from strategies import StrategyError

NEIGHBOURS = (1, 2, 3, -1)
# Counted in values, so that neither a fine grid nor a large pool makes a tab grow.
VALUES_KEPT = 2_000_000
COARSE = 24
# A coarse picture that took less than this is followed by the fine one too soon to be of use.
COARSE_SECONDS = 0.04
SLOW_SECONDS = 0.5
# Work that goes on for longer than this shows how far it has come.
INTERIM_SECONDS = 1.5
# Work ahead waits this long, so that it does not take the cores from the browser as it paints.
PAINT_SECONDS = 0.2


class LatestRuns:
    """Keeps the runs of the last trial that was asked for."""

    def __init__(self) -> None:
        self._latest: tuple[object, TrialRuns] | None = None

    def contents(self, source: Source, link: Link) -> Iterator[ExploreContent | Correction | None]:
        def key(link: Link) -> object:
            return source, link.view.run, link["trial"], link["resolution"], link["measure"]

        latest, problems = self._latest, list[str]()
        if latest is None or latest[0] != key(link):
            trial, link, problems = valid_trial(source, link)
            measure = link["measure"] or default_measure([source])
            latest = self._latest = key(link), TrialRuns(trial, measure, link["resolution"])
        runs = latest[1]
        link, more_problems = valid_points(runs.trial, link)
        if problems or more_problems:
            yield Correction(link, problems + more_problems)
        else:
            yield from runs.contents(link)


class TrialRuns:
    def __init__(self, trial: Trial, measure: str, resolution: int) -> None:
        self.trial, self._measure = trial, measure
        self._points = trial.points
        self._runs: dict[str, GrowingRun] = {}
        self._coarse_first = True
        # A cancelled request may still be finishing its last piece of work.
        self._turn = Lock()
        kept = lru_cache(max(VALUES_KEPT // (resolution**2 + len(trial.y)), 3 * MOST_STRATEGIES))
        self._map, self._bare_map, self._reason = kept(GrowingMap), kept(_bare_map), kept(_reason)
        self._player_curve = lru_cache(1)(_player_curve)
        self._reference_boundary = lru_cache(32)(reference_boundary)
        self._reference_level = lru_cache(32)(_reference_level)

    def contents(self, link: Link) -> Iterator[ExploreContent | None]:
        """Ever more of the step that is wanted. Then the steps around it are made ready."""
        with self._turn:
            for name in set(link.entries) - set(self._runs):
                self._runs[name] = GrowingRun(self.trial, name, self._measure)
        runs = [self._runs[name] for name in link.entries]
        last = link.count_rounds(self.trial.budget)
        step, grid = step_of(link, last), Grid.for_display(self._points, link.view.display)
        yield from (None for _ in self._advance_runs(runs, 0))
        shown_at = time.perf_counter()
        for worth_showing in self._work(runs, step, grid):
            if worth_showing or time.perf_counter() - shown_at > INTERIM_SECONDS:
                with self._turn:
                    content = self._content(link, step, last, grid)
                yield content
                if content.whole:
                    break
                shown_at = time.perf_counter()
            else:
                yield None
        time.sleep(PAINT_SECONDS)
        yield None
        for near in (step + offset for offset in NEIGHBOURS if 0 <= step + offset <= last):
            for run in runs:
                if not run.is_slow:
                    yield from (None for _ in self._advance_maps([run], near, grid))
                    with self._turn:
                        self._panel(link, run, near, grid)

    def _work(self, runs: list[GrowingRun], step: int, grid: Grid) -> Iterator[bool]:
        """Yields between pieces of work, and says whether there is a new picture to show."""
        quick = [run for run in runs if not run.is_slow]
        yield from self._advance_runs(quick, step)
        began = time.perf_counter()
        if self._coarse_first and self.trial.plane is not None and grid.resolution > 2 * COARSE:
            yield from self._advance_maps(quick, step, replace(grid, resolution=COARSE))
            yield time.perf_counter() - began > COARSE_SECONDS
        began = time.perf_counter()
        yield from self._advance_maps(quick, step, grid)
        self._coarse_first = time.perf_counter() - began > SLOW_SECONDS
        yield True
        yield from self._advance_runs(quick, self.trial.budget)
        # The slow ones take turns, so that each has a coarse map before any has a fine one.
        while tasks := [task for run in runs for task in self._unfinished(run, step, grid)]:
            for task in tasks:
                with self._turn:
                    task.advance()
                yield False
        yield True

    def _advance_runs(self, runs: list[GrowingRun], step: int) -> Iterator[bool]:
        for run in runs:
            while run.lacks(step):
                with self._turn:
                    run.advance()
                yield False

    def _advance_maps(self, runs: list[GrowingRun], step: int, grid: Grid) -> Iterator[bool]:
        for run in runs:
            with self._turn:
                if growing := self._map_at(run, step, grid):
                    growing.advance()
            yield False

    def _map_at(self, run: GrowingRun, step: int, grid: Grid) -> GrowingMap | None:
        """None if the run has not come so far."""
        reached = run.done >= min(step, run.rounds)
        return self._map(self.trial, run.name, run.queried_by(step), grid) if reached else None

    def _unfinished(self, run: GrowingRun, step: int, grid: Grid) -> list[GrowingRun | GrowingMap]:
        growing = self._map_at(run, step, grid)
        maps = [growing] if growing and not growing.whole else []
        return [*maps, *[run] * run.lacks(run.rounds)]

    def _panel(
        self, link: Link, run: GrowingRun, step: int, grid: Grid
    ) -> tuple[ShadedMap | str, Explanation | str]:
        """The best map so far, and the reason for the probe's score or the next pick's."""
        if run.failure and run.done < min(step, run.rounds):
            return run.failure, run.failure
        growing = (self._map_at(run, step, one) for one in (grid, replace(grid, resolution=COARSE)))
        shown = next(filter(None, (one.shaded(link["colour"]) for one in growing if one)), None)
        shown = shown or self._bare_map(self.trial, run.name, run.queried_by(step), grid, False)
        if isinstance(shown, str):
            return shown, shown
        if not shown.scores.next_picks:
            return shown, shown.scores.remark if shown.scores.whole else "Still computing."
        return shown, self._reason(self.trial, shown.scores, link.probe)

    def _content(self, link: Link, step: int, last: int, grid: Grid) -> ExploreContent:
        trial, runs = self.trial, [self._runs[name] for name in link.entries]
        panels = {
            name: (refusal, refusal) if refusal else self._panel(link, self._runs[name], step, grid)
            for name, refusal in link.panels.items()
        }
        maps = {name: shown for name, (shown, _) in panels.items()}
        curves = {run.name: run.curve for run in runs if run.done >= 0}
        picks = tuple(trial.positions(link["picks"][: trial.budget]))
        # One strategy stands for each model, and random for the player's.
        models = link.entries
        if is_playing(link):
            curves[YOU] = self._player_curve(trial, picks, self._measure)
            made = picks[: int(curves[YOU].at(step)[0])]
            maps[YOU] = self._bare_map(trial, "random", made, grid, True)
            models[YOU] = entry("random", trial.settings)
        stand_ins = {(one.model.name, one.C): one.baseline for one in models.values()}
        references = {name: stand_ins[one.model.name, one.C] for name, one in models.items()}
        references = {} if "reference" in hidden_layers(link) else references
        levels = {self._reference_level(trial, n, self._measure) for n in references.values()}
        unfinished = [task for run in runs for task in self._unfinished(run, step, grid)]
        return ExploreContent(
            link=link,
            trial=trial,
            step=step,
            last_step=last,
            grid=grid,
            measure=self._measure,
            maps=maps,
            reasons={name: reason for name, (_, reason) in panels.items()},
            curves=curves,
            picks=picks,
            reference_boundaries={
                name: self._reference_boundary(trial, grid, n) for name, n in references.items()
            },
            reference_level=levels.pop() if len(levels) == 1 else None,
            behind={run.name: run.done for run in runs if run.lacks(step)},
            seconds_left=sum(self._seconds_left(run, step, grid) for run in runs if run.is_slow),
            whole=not unfinished,
        )

    def _seconds_left(self, run: GrowingRun, step: int, grid: Grid) -> float:
        growing = self._map_at(run, step, grid)
        if growing and isinstance(growing.latest, ScoreMap) and growing.latest.values is not None:
            return run.seconds_left() + (growing.latest.seconds_left or 0)
        # The coarser maps on the way add a third to the cells.
        cells = 0 if self.trial.plane is None else grid.resolution**2 * 4 / 3
        rounds_worth = 0 if growing and growing.whole else 1 + cells / len(self.trial.y)
        return run.seconds_left() + rounds_worth * (run.round_seconds or 0)


def _bare_map(
    trial: Trial, name: str, queried: tuple[int, ...], grid: Grid, whole: bool
) -> ShadedMap:
    return ShadedMap.of(replace(model_map(trial, queried, grid, name), whole=whole), "value")


def _reason(trial: Trial, scores: ScoreMap, probe: Probe | None) -> Explanation | str:
    at: Probe = scores.next_picks[0]
    grid = replace(scores.grid, resolution=2)  # no boundaries are drawn for the next pick
    if probe is not None:
        at = probe if isinstance(probe, tuple) else trial.positions([probe])[0]
        grid = replace(grid, resolution=max(scores.grid.resolution, 64))
    try:
        return explain(trial, scores.strategy, scores.queried, grid, at, scores.pool_scores)
    except (StrategyError, UserError) as error:
        return str(error)


def _player_curve(trial: Trial, picks: tuple[int, ...], measure: str) -> RunCurve:
    trace = follow(trial, picks, [measure])
    return RunCurve(trace.counts, trace.curves[measure])


def _reference_level(trial: Trial, name: str, measure: str) -> float | None:
    return reference_levels(trial, [measure], name).get(measure)
