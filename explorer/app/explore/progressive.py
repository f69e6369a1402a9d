"""A run and a map that are computed piece by piece, so that their work can stop and go on."""

import time
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from explorer.app.explore.content import RunCurve, ShadedMap
from explorer.maps import Grid, ScoreMap, score_maps
from explorer.settings import UserError
from explorer.trial import Trial, entry, learner_after, steps, trace_of
from strategies import State, StrategyError


class GrowingRun:
    """`queried` and `curve` are as far as it has come."""

    def __init__(self, trial: Trial, name: str, measure: str) -> None:
        self.name, self.rounds = name, trial.rounds(name)
        self.is_slow = entry(name, trial.settings).is_slow
        self.queried: tuple[int, ...] = ()
        self.curve = RunCurve(np.empty(0), np.empty(0))
        self.failure = ""
        self.round_seconds: float | None = None
        self._trial, self._measure, self._spent = trial, measure, 0.0
        # With a cap on the candidates a round is short, and a map would score more than it does.
        in_pieces = self.is_slow and trial.settings.candidates is None
        self._states = self._in_pieces() if in_pieces else iter(steps(trial, name))

    @property
    def done(self) -> int:
        return len(self.curve.counts) - 1

    def lacks(self, step: int) -> bool:
        return self.done < min(step, self.rounds) and not self.failure

    def queried_by(self, step: int) -> tuple[int, ...]:
        return self.queried[: int(self.curve.at(step)[0])]

    def seconds_left(self) -> float:
        return max((self.round_seconds or 0) * (self.rounds - self.done) - self._spent, 0)

    def advance(self) -> None:
        if not self.lacks(self.rounds):
            return
        began = time.perf_counter()
        try:
            piece = next(self._states)
        except StrategyError as error:
            self.failure = str(error)
            return
        self._spent += time.perf_counter() - began
        if isinstance(piece, ScoreMap):
            self.round_seconds = piece.seconds_left and self._spent + piece.seconds_left
            return
        trace = trace_of(self._trial, [piece], [self._measure])
        self.round_seconds, self._spent = self._spent if self.done >= 0 else None, 0.0
        self.queried = tuple(trace.queried.tolist())
        self.curve = RunCurve(
            np.append(self.curve.counts, len(self.queried)),
            np.append(self.curve.values, trace.curves[self._measure]),
        )

    def _in_pieces(self) -> Iterator[State | ScoreMap]:
        """Each round's queries are those of its map, which comes in pieces and tells the time."""
        trial, queried = self._trial, list[int]()
        without_plane = replace(trial, to_features=None)
        while True:
            yield learner_after(trial, self.name, queried).state
            for scores in score_maps(without_plane, self.name, queried, Grid(0, 1, 0, 1, 2)):
                yield scores
            queried += scores.next_picks


class GrowingMap:
    """`latest` is None until it has advanced, and text if it has failed."""

    def __init__(self, trial: Trial, name: str, queried: tuple[int, ...], grid: Grid) -> None:
        self.latest: ScoreMap | str | None = None
        self._coming = score_maps(trial, name, queried, grid)
        self._shaded: dict[str, ShadedMap] = {}

    @property
    def whole(self) -> bool:
        return self.latest is not None and (isinstance(self.latest, str) or self.latest.whole)

    def advance(self) -> None:
        if not self.whole:
            try:
                self.latest, self._shaded = next(self._coming), {}
            except (StrategyError, UserError) as error:
                self.latest = str(error)

    def shaded(self, colour: str) -> ShadedMap | str | None:
        if isinstance(self.latest, ScoreMap):
            if colour not in self._shaded:
                self._shaded[colour] = ShadedMap.of(self.latest, colour)
            return self._shaded[colour]
        return self.latest
