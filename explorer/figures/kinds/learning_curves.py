"""One data set's learning curves, and what of them is shown, in print and on the screen."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from explorer.benchmark import Curve, SetSummary
from explorer.benchmark.statistics import band
from explorer.figures.kinds.captions import split
from explorer.maps import Repetitions
from explorer.settings import MEASURES, Display

# The axis stretches down to the level of guessing only by this share of the curves' own range.
MOST_STRETCH = 0.4


@dataclass(frozen=True, eq=False)
class LearningCurves:
    """One set's curves, with the levels of guessing and of having all the pool's labels."""

    dataset: str
    measure: str
    curves: Mapping[str, Curve]
    chance: float
    reference: float | None

    @classmethod
    def of_set(cls, one: SetSummary, measure: str) -> "LearningCurves":
        return cls(one.name, measure, one.curves, one.chance, one.reference)

    @classmethod
    def of_runs(cls, dataset: str, runs: Repetitions, names: Iterable[str]) -> "LearningCurves":
        curves = {name: Curve(runs.counts[name], *band(runs.curves[name])) for name in names}
        return cls(dataset, runs.measure or "accuracy", curves, runs.chance or 0.0, runs.reference)

    def as_shown(self, display: Display) -> "LearningCurves":
        """Without what is hidden. A hidden band has no width."""
        curves = self.curves
        if "bands" in display.hide:
            curves = {name: replace(c, low=c.mean, high=c.mean) for name, c in curves.items()}
        # The reference is that of the run's model, and would mislead beside curves of others.
        mixed = any(split(name)[1].keys() & {"model", "C"} for name in curves)
        reference = None if mixed or "reference" in display.hide else self.reference
        return replace(self, curves=curves, reference=reference)

    @property
    def banded(self) -> bool:
        return any((curve.low < curve.high).any() for curve in self.curves.values())

    @property
    def queries(self) -> int:
        return max(int(curve.counts[-1]) for curve in self.curves.values())

    @property
    def axis_name(self) -> str:
        name = MEASURES[self.measure]
        return name[0].upper() + name[1:]

    @property
    def guessing(self) -> str:
        return "Majority class" if self.measure == "accuracy" else "Guessing"

    @property
    def chance_is_near(self) -> bool:
        drawn = self._drawn()
        return bool(drawn.min() - self.chance <= MOST_STRETCH * np.ptp(drawn))

    @property
    def limits(self) -> tuple[float, float]:
        """The ends of an axis that holds every band whole."""
        drawn = np.append(self._drawn(), [self.chance] * self.chance_is_near)
        margin = max(0.04 * float(np.ptp(drawn)), 0.005)
        return drawn.min() - margin, drawn.max() + margin

    def _drawn(self) -> np.ndarray:
        edges = (edge for curve in self.curves.values() for edge in (curve.low, curve.high))
        return np.concatenate([*edges, [] if self.reference is None else [self.reference]])
