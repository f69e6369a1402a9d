"""What the Explore page shows for one link, as plain values."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from explorer.app.state.link import Link
from explorer.maps import YOU, Explanation, Grid, ScoreMap
from explorer.maps.grid import Floats
from explorer.settings import USUAL_STEP
from explorer.trial import Trial


@dataclass(frozen=True, eq=False)
class ShadedMap:
    """A strategy's scores at one step, and their shades."""

    scores: ScoreMap
    shades: Floats | None
    pool_shades: Floats

    @classmethod
    def of(cls, scores: ScoreMap, colour: str) -> "ShadedMap":
        return cls(scores, scores.shades(colour), scores.pool_shades(colour))


@dataclass(frozen=True, eq=False)
class RunCurve:
    """The measure before the first round and after each, and the queries made by then."""

    counts: NDArray[Any]
    values: Floats

    def at(self, step: int) -> tuple[float, float]:
        index = min(step, len(self.counts) - 1)
        return float(self.counts[index]), float(self.values[index])


@dataclass(frozen=True)
class GameRank:
    rank: int
    name: str
    mean: float


@dataclass(frozen=True, eq=False)
class ExploreContent:
    """Where a map or a reason is text, that text says why there is none.

    A reference is a panel's model with all the pool's labels; their level is known if they share
    one. `picks` are the player's, as positions. `behind` has the last round of each run that has
    not reached the step yet.
    """

    link: Link
    trial: Trial
    step: int
    last_step: int
    grid: Grid
    measure: str
    maps: dict[str, ShadedMap | str]
    reasons: dict[str, Explanation | str]
    curves: dict[str, RunCurve]
    picks: tuple[int, ...]
    reference_boundaries: dict[str, list[Floats]]
    reference_level: float | None
    behind: dict[str, int]
    seconds_left: float
    whole: bool

    @property
    def standings(self) -> list[GameRank]:
        """The game so far: every curve's mean over the queries that the player has made."""
        if YOU not in self.curves:
            return []
        made = self.curves[YOU].counts[-1]
        means = {
            name: round(float(curve.values[curve.counts <= made].mean()), 12)
            for name, curve in self.curves.items()
            if made and curve.counts[-1] >= made
        }
        return [
            GameRank(1 + int(np.sum(np.array([*means.values()]) > means[name])), name, means[name])
            for name in sorted(means, key=lambda name: -means[name])
        ]


def step_of(link: Link, last_step: int) -> int:
    return min((link["step"] or [USUAL_STEP])[0], last_step)


def is_playing(link: Link) -> bool:
    return link.tool == "play" or bool(link["picks"])


def is_blind(link: Link) -> bool:
    """Like a strategy, the player sees neither the pool's labels nor the model made from them."""
    return link.tool == "play"


def hidden_layers(link: Link) -> set[str]:
    return {*link["hide"], *(("classes", "reference") if is_blind(link) else ())}
