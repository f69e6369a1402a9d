"""Repetitions as they arrive, and the maps made from them. No drawing."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from threading import Lock

from explorer.app.place import Place
from explorer.benchmark import BASELINE
from explorer.benchmark.statistics import margin
from explorer.data import Source
from explorer.maps import (
    Grid,
    Repetitions,
    data_outline,
    difference_map,
    likeness,
    preference_map,
    repeat,
    smoothing_for,
)
from explorer.maps.grid import Floats
from explorer.settings import RunSettings

# Making maps takes at most a fifth of the time, and they change slowly enough to be watched.
PATIENCE = 4
SHORTEST_PAUSE_SECONDS = 0.5

Key = tuple[Source, RunSettings, frozenset[str], int | None]


@dataclass(frozen=True, eq=False)
class Picture:
    """`shades` and `values` lack a strategy that failed. `curves` has each mean and its margin."""

    place: Place
    source: Source
    repetitions: Repetitions
    grid: Grid
    shades: dict[str, Floats]
    values: dict[str, Floats]
    remarks: dict[str, str]
    outline: dict[int, list[Floats]]
    curves: dict[str, tuple[Floats, Floats]]
    likeness: tuple[list[str], Floats] | None


@dataclass(frozen=True)
class Count:
    """Progress between two pictures."""

    done: int
    wanted: int


def shown_strategies(place: Place) -> list[str]:
    """A strategy minus itself is nothing, so it has no panel unless it is alone."""
    others = [name for name in place["strategies"] if name != place["against"]]
    return others if place.maps == "difference" and others else list(place["strategies"])


def _wanted(place: Place) -> list[str]:
    return list(dict.fromkeys([*place["strategies"], place["against"], BASELINE]))


def key_of(source: Source, place: Place) -> Key:
    run = place.view.run.unedited()
    return source, run, frozenset(_wanted(place)), place["repetitions"]


class Survey:
    """Advances only while a picture is wanted, and keeps what it has when the display changes."""

    def __init__(self, source: Source, place: Place) -> None:
        self.key, self._source = key_of(source, place), source
        self._coming = repeat(source, place.view.run, _wanted(place), place["repetitions"])
        self.latest: Repetitions | None = None
        self._outline: dict[int, list[Floats]] = {}
        self._failure: Exception | None = None
        # A cancelled request may still be waiting for its last batch.
        self._turn = Lock()

    @property
    def is_broken(self) -> bool:
        return self._failure is not None

    def pictures(self, place: Place) -> Iterator[Picture | Count]:
        repetitions, due = self.latest or self._advance(), 0.0
        while True:
            whole, began = repetitions.done == repetitions.wanted, time.perf_counter()
            if whole or began > due:
                picture = self._picture(place, repetitions)
                now = time.perf_counter()
                due = now + max(PATIENCE * (now - began), SHORTEST_PAUSE_SECONDS)
                yield picture
            else:
                yield Count(repetitions.done, repetitions.wanted)
            if whole:
                return
            repetitions = self._advance()

    def _advance(self) -> Repetitions:
        with self._turn:
            if self._failure is not None:
                raise self._failure
            try:
                latest = next(self._coming, self.latest)
            except Exception as error:
                self._failure = error
                raise
            assert latest is not None
            self._outline = self._outline or data_outline(latest)
            self.latest = latest
            return latest

    def _picture(self, place: Place, repetitions: Repetitions) -> Picture:
        display = place.view.display
        compared = {*place["strategies"], BASELINE}
        alive = [name for name in _wanted(place) if name in compared & repetitions.queries.keys()]
        maps = {name: preference_map(repetitions, name, display) for name in alive}
        shown = [name for name in shown_strategies(place) if name in maps]
        remarks = {}
        if place.maps == "difference":
            gaps = {name: difference_map(repetitions, name, display) for name in shown}
            peak = max((gap.peak for gap in gaps.values()), default=0)
            remarks = {name: gap.remark for name, gap in gaps.items()}
            values = {name: gap.difference for name, gap in gaps.items()}
            shades = {name: gap.shades(peak) for name, gap in gaps.items()}
        else:
            values = {name: maps[name].density for name in shown}
            peak = max((maps[name].peak for name in shown), default=0)
            shades = {name: maps[name].shades(peak) for name in shown}
        if display.window is not None:  # how alike two strategies are does not depend on the zoom
            whole = replace(display, window=None)
            maps = {name: preference_map(repetitions, name, whole) for name in alive}
        accuracy = {name: repetitions.accuracy[name] for name in alive}
        return Picture(
            place=place,
            source=self._source,
            repetitions=repetitions,
            grid=smoothing_for(repetitions, display).grid,
            shades=shades,
            values=values,
            remarks=remarks,
            outline=self._outline,
            curves={name: (runs.mean(axis=0), margin(runs)) for name, runs in accuracy.items()},
            likeness=likeness(list(maps.values())) if len(maps) > 1 else None,
        )
