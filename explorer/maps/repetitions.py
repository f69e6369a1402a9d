"""Many runs of each strategy on the same trials, spread over every core."""

import time
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from functools import cache
from statistics import fmean
from typing import Any

import numpy as np
from joblib import cpu_count
from numpy.typing import NDArray

import strategies
from explorer.data import Generated, Source, Table
from explorer.maps.clock import Clock
from explorer.maps.grid import Floats
from explorer.progress import Pace
from explorer.settings import RunSettings, UserError
from explorer.trial import Trace, entry, make_trial, project, reference_levels, run_strategy
from explorer.trial.chance import chance_level
from explorer.trial.forecast import Forecast, Timing, time_run
from explorer.workers import Call, Dispatcher, Parcel
from strategies.processes import WorkerDied, Workers, need_for

# A share of the work is short, so that results arrive steadily and a cancelled job ends soon.
SHARE_SECONDS = 0.1
# Work that takes less than this is not worth starting processes for.
WORKER_START_SECONDS = 2.0
# From this size of pool, or with another model, one run may be too slow for the caller's process.
LARGE_POOL = 1500
BACKLOG = 1
REFERENCE_TRIALS = 100
GRID_SAMPLE, OUTLINE_SAMPLE = 4000, 40_000

Counts = NDArray[np.int64]
Share = tuple[tuple[str, ...], range]


@dataclass(frozen=True, eq=False)
class Repetitions:
    """The runs finished so far: `done` of `wanted`, the same trials for every strategy.

    `queries[name]` has shape (done, queries, 2) and holds the places asked. `counts[name]` are the
    queries made before the first round and after each, and `curves[name]` has the `measure` there,
    a row for each run. A strategy that failed is in `failures`, with its message, instead.
    `chance` is what guessing scores, and `reference` what all the pool's labels give. Without a
    measure there are no curves, and both are None.
    `points` are a fixed sample of the data, for the grid and the bandwidth, and `class_points` a
    larger one by class number, for the outline.
    """

    done: int
    wanted: int
    seconds_left: float | None
    queries: dict[str, Floats]
    counts: dict[str, Counts]
    failures: dict[str, str]
    measure: str | None
    curves: dict[str, Floats]
    chance: float | None
    reference: float | None
    points: Floats
    class_points: dict[int, Floats]
    class_names: tuple[str, ...]
    axis_names: tuple[str, str]


@dataclass
class _Made:
    """What one share of the work gives, by strategy and by trial."""

    runs: dict[tuple[str, int], tuple[Floats, Trace]] = field(default_factory=dict)
    failures: dict[str, str] = field(default_factory=dict)
    majority_rates: dict[int, float] = field(default_factory=dict)
    references: dict[int, float] = field(default_factory=dict)
    seconds: float = 0.0


class _Runs:
    """One strategy's runs, in arrays that double in size, so that showing them copies nothing."""

    def __init__(self) -> None:
        self.done, self.counts = 0, np.empty(0, np.int64)
        self.places, self.curves = np.empty((0, 0, 2)), np.empty((0, 0))
        self._early: dict[int, tuple[Floats, Trace]] = {}

    def add(self, number: int, places: Floats, trace: Trace) -> None:
        if number >= self.done:
            self._early[number] = places, trace
        while self.done in self._early:
            self._append(*self._early.pop(self.done))

    def _append(self, places: Floats, trace: Trace) -> None:
        if not self.done:
            self.counts = trace.counts
            self.places, self.curves = np.empty((1, *places.shape)), np.empty((1, len(self.counts)))
        elif (
            len(places) != self.counts[-1]
        ):  # pools differ in size where repeated rows stay together
            self.counts = np.intersect1d(self.counts, trace.counts)
            self.places = self.places[:, : self.counts[-1]]
            self.curves = self.curves[:, : len(self.counts)]
        if self.done == len(self.places):
            self.places, self.curves = (np.concatenate([a, a]) for a in (self.places, self.curves))
        self.places[self.done] = places[: self.counts[-1]]
        for curve in trace.curves.values():
            self.curves[self.done] = curve[: len(self.counts)]
        self.done += 1


def default_repetitions(source: Source) -> int:
    return 1000 if isinstance(source, Generated) else 100


class Repeater:
    """Keeps each strategy's runs on one set, so that any can be dropped or added later.

    Repetition r is trial r, whatever the number of jobs or the order of the requests.
    """

    def __init__(self, source: Source, settings: RunSettings, measure: str | None = None) -> None:
        self._parcel, self._settings, self._measure = Parcel(source), settings.unedited(), measure
        self._first = first = make_trial(source, self._settings)
        self._points, _ = _sample(source, self._settings, GRID_SAMPLE)
        many, y = _sample(source, self._settings, OUTLINE_SAMPLE)
        self._classes = {number: many[y == label] for number, label in enumerate(first.labels)}
        self._runs: dict[str, _Runs] = {}
        self._failures: dict[str, str] = {}
        self._majority_rates: dict[int, float] = {}
        self._references: dict[int, float] = {}
        self._timings: dict[tuple[str, str], Timing] = {}

    def repeat(
        self,
        names: Sequence[str],
        count: int | None = None,
        *,
        jobs: int | None = None,
        progress: Callable[[float, int], None] = lambda done, wanted: None,
        tell: Callable[[str], None] = lambda notice: None,
    ) -> Generator[Repetitions, None, None]:
        """Yield ever more complete results; the last is whole. Closing it stops the work.

        `progress(done, wanted)` is called four times a second or so, even before the first result.
        If the work is long, `tell` gets a sentence that says so.
        """
        count = count or default_repetitions(self._parcel.value)
        chosen = {one.name: one for one in (entry(name, self._settings) for name in names)}
        for name in chosen:
            self._runs.setdefault(name, _Runs())
        pace, clock, shown = Pace(), Clock(self._settings, count, tell), 0
        with closing(self._work(chosen, count, jobs, clock)) as moments:
            for _ in moments:
                each = {name: min(self._runs[name].done, count) for name in self._alive(chosen)}
                progress(done := clock.done(each), count)
                left = pace.seconds_left(done, count)
                if (whole := min(each.values(), default=count)) > shown:
                    shown = whole
                    yield self._so_far(list(chosen), shown, count, left)

    def _alive(self, names: Sequence[str] | dict[str, strategies.Strategy]) -> list[str]:
        return [name for name in names if name not in self._failures]

    def _work(
        self, chosen: dict[str, strategies.Strategy], count: int, jobs: int | None, clock: Clock
    ) -> Generator[None, None, None]:
        """The first shares are made here, which gives a picture at once and the pace."""
        large = len(self._first.y) >= LARGE_POOL
        slow = large or not all(strategy.model.has_weights for strategy in chosen.values())
        baseline = entry("random", self._settings)
        begun = {name: self._runs[name].done for name in chosen}
        size, timed, run_seconds = 1, 0, 0.0

        def shares() -> Iterator[Share]:
            while behind := [name for name in self._alive(chosen) if begun[name] < count]:
                start = min(begun[name] for name in behind)
                names = tuple(name for name in behind if begun[name] == start)[
                    : 1 if slow else None
                ]
                ahead = [begun[name] for name in behind if begun[name] > start]
                numbers = range(start, min(start + max(size // len(names), 1), count, *ahead))
                begun.update(dict.fromkeys(names, numbers.stop))
                yield names, numbers

        def call(share: Share) -> Call:
            entries = [chosen[name] for name in share[0]]
            return Call(
                _make, self._parcel, (self._settings, entries, baseline, share[1], self._measure)
            )

        def keep(made: _Made) -> None:
            nonlocal size, timed, run_seconds
            self._keep(made)
            clock.record({name for name, _ in made.runs}, made.seconds)
            timed, run_seconds = timed + 1, made.seconds / max(len(made.runs), 1)
            if not slow:
                size = max(1, min(4 * size * len(chosen), int(SHARE_SECONDS / run_seconds)))

        yield
        waiting = shares()
        for share in () if slow else waiting:
            keep(_make(self._parcel.value, *call(share).arguments))
            yield
            left = run_seconds * sum(max(count - begun[name], 0) for name in self._alive(chosen))
            # The first share's time includes loading the kernels.
            if timed > 1 and left > WORKER_START_SECONDS and (jobs or cpu_count()) > 1:
                break
        need = need_for(self._first.X, self._first.X_test)
        dispatcher = Dispatcher[Any](_workers(jobs), need)
        if slow:
            behind = [chosen[name] for name in self._alive(chosen) if begun[name] < count]
            yield from self._forecast(
                [one for one in behind if large or one.is_slow], dispatcher, clock
            )
        with closing(dispatcher.run((share, call(share)) for share in waiting)) as arrivals:
            for arrived in arrivals:
                for made in arrived.values():
                    if isinstance(made, WorkerDied):
                        raise UserError("A worker died twice, by a crash or for lack of memory.")
                    keep(made)
                yield

    def _forecast(
        self, chosen: list[strategies.Strategy], dispatcher: Dispatcher[Any], clock: Clock
    ) -> Iterator[None]:
        """A strategy that fails has no timing: its runs will say why."""
        keys = {(self._first.source.name, one.name): one for one in chosen}
        calls = (
            (key, Call(_time, self._parcel, (self._settings, one, self._measure)))
            for key, one in keys.items()
            if key not in self._timings
        )
        with closing(dispatcher.run(calls)) as arrivals:
            for arrived in arrivals:
                self._timings |= {k: v for k, v in arrived.items() if isinstance(v, Timing)}
                yield
        timings = {key: self._timings[key] for key in keys.keys() & self._timings.keys()}
        clock.start(Forecast(timings), max(dispatcher.slots() - BACKLOG, 1))

    def _keep(self, made: _Made) -> None:
        for (name, number), run in made.runs.items():
            self._runs[name].add(number, *run)
        self._failures = made.failures | self._failures
        self._majority_rates |= made.majority_rates
        self._references |= made.references

    def _so_far(self, names: list[str], done: int, wanted: int, left: float | None) -> Repetitions:
        runs = {name: self._runs[name] for name in self._alive(names)}
        measure, chance, whole_pool = self._measure if runs else None, None, None
        if measure:
            majority_rate = fmean(map(self._majority_rates.__getitem__, range(done)))
            chance = chance_level(measure, len(self._classes), majority_rate)
            known = [score for trial, score in self._references.items() if trial < done]
            whole_pool = fmean(known) if known else None
        return Repetitions(
            done=done,
            wanted=wanted,
            seconds_left=left,
            queries={name: one.places[:done] for name, one in runs.items()},
            counts={name: one.counts for name, one in runs.items()},
            failures={name: self._failures[name] for name in names if name in self._failures},
            measure=self._measure,
            curves={name: one.curves[:done] for name, one in runs.items() if measure},
            chance=chance,
            reference=whole_pool,
            points=self._points,
            class_points=self._classes,
            class_names=self._first.class_names,
            axis_names=self._first.axis_names,
        )


def repeat(
    source: Source,
    settings: RunSettings,
    names: Sequence[str],
    count: int | None = None,
    *,
    measure: str | None = None,
    **options: Any,
) -> Generator[Repetitions, None, None]:
    """`Repeater.repeat`, for a caller that asks once."""
    yield from Repeater(source, settings, measure).repeat(names, count, **options)


def _sample(source: Source, settings: RunSettings, size: int) -> tuple[Floats, Counts]:
    if isinstance(source, Table):
        return project(source).points, source.y
    trial = make_trial(source, replace(settings, size=size, features="linear", initial=None))
    return trial.points, trial.y


@cache
def _workers(jobs: int | None) -> Workers:
    # Processes, because a step on a small pool is too short for threads to share the interpreter.
    return Workers(jobs, backlog=BACKLOG)


def _time(
    source: Source, settings: RunSettings, strategy: strategies.Strategy, measure: str | None
) -> Timing | None:
    with strategies.threads(1), suppress(strategies.StrategyError):
        return time_run(make_trial(source, settings), strategy, [measure] if measure else [])
    return None


def _make(
    source: Source,
    settings: RunSettings,
    chosen: list[strategies.Strategy],
    baseline: strategies.Strategy,
    numbers: range,
    measure: str | None,
) -> _Made:
    made, began, measures = _Made(), time.perf_counter(), [measure] if measure else []
    with strategies.threads(1):
        for number in numbers:
            trial = make_trial(source, settings, number)
            points = trial.points
            for strategy in chosen:
                try:
                    trace = run_strategy(trial, strategy, measures)
                except strategies.StrategyError as error:
                    made.failures.setdefault(strategy.name, str(error))
                else:
                    made.runs[strategy.name, number] = points[trace.queried], trace
            if measure:
                made.majority_rates[number] = trial.majority_rate
            if measure and number < REFERENCE_TRIALS:
                for level in reference_levels(trial, measures, baseline).values():
                    made.references[number] = level
    made.seconds = time.perf_counter() - began
    return made
