"""One data set's learning curves, and what of them a panel shows."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from explorer.benchmark import Curve
from explorer.figures.drawing.axis import Axis
from explorer.figures.kinds.captions import split
from explorer.settings import MEASURES, Display

# The axis stretches down to the level of guessing only by this share of the curves' own range.
MOST_STRETCH = 0.4


@dataclass(frozen=True, eq=False)
class Learning:
    """One set's curves, with the levels of guessing and of having all the pool's labels."""

    dataset: str
    measure: str
    curves: Mapping[str, Curve]
    chance: float
    reference: float | None

    def as_shown(self, display: Display) -> "Learning":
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
    def guessing(self) -> str:
        return "Majority class" if self.measure == "accuracy" else "Guessing"

    @property
    def chance_is_near(self) -> bool:
        drawn = self._drawn()
        return bool(drawn.min() - self.chance <= MOST_STRETCH * np.ptp(drawn))

    @property
    def axis(self) -> Axis:
        """It holds every band whole."""
        drawn = np.append(self._drawn(), [self.chance] * self.chance_is_near)
        margin = max(0.04 * float(np.ptp(drawn)), 0.005)
        name = MEASURES[self.measure]
        return Axis(name[0].upper() + name[1:], drawn.min() - margin, drawn.max() + margin)

    def _drawn(self) -> np.ndarray:
        edges = (edge for curve in self.curves.values() for edge in (curve.low, curve.high))
        return np.concatenate([*edges, [] if self.reference is None else [self.reference]])
