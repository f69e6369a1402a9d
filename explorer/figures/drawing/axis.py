"""An axis, and ticks that fit along it."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, pairwise
from math import ceil, floor, log10

from matplotlib.ticker import MaxNLocator

from explorer.figures.drawing.style import LINE
from explorer.figures.drawing.text import fitted, width_of

TICK_SPACING = 24
LABEL_GAP = 3.0
_TIME_UNITS = ("ns", "µs", "ms", "s")

Ticks = dict[float, str]


@dataclass(frozen=True)
class Axis:
    """`scale` is linear, count (whole numbers) or seconds (logarithmic).

    `fixed` ticks, as places and labels in rising order, stand in place of round values.
    """

    name: str
    low: float
    high: float
    scale: str = "linear"
    fixed: tuple[tuple[float, str], ...] = ()

    def fraction(self, value: float) -> float:
        if self.scale == "seconds":
            return log10(value / self.low) / log10(self.high / self.low)
        return (value - self.low) / (self.high - self.low)


@lru_cache(1000)
def ticks_along(axis: Axis, length: float, overhang: float, upright: bool) -> Ticks:
    """As many round values as fit. No label reaches further than `overhang` past an end."""
    if axis.fixed:
        return _fixed_ticks(axis, length, overhang, upright)
    usual = [
        _round_values(axis, n) for n in range(min(max(round(length / TICK_SPACING), 3), 7), 0, -1)
    ]
    # One tick gives no scale, so a short axis may do better with every other of a finer set.
    finer = [_round_values(axis, count) for count in range(4, 10)]
    thinned = (dict(list(ticks.items())[first::2]) for ticks in finer for first in (0, 1))
    fitting = []
    for ticks in chain(usual, finer, thinned):
        spans = {}
        for value, label in ticks.items():
            middle, half = axis.fraction(value) * length, (LINE if upright else width_of(label)) / 2
            if middle - half >= -overhang and middle + half <= length + overhang:
                spans[value, label] = (middle - half, middle + half)
        gaps = [start - end for (_, end), (start, _) in pairwise(spans.values())]
        if gaps and min(gaps) >= LABEL_GAP:
            fitting.append(dict(spans.keys()))
    # Two ticks give a scale, but three look like an axis.
    return max(fitting, key=lambda ticks: len(ticks) > 2, default=dict(list(spans)[:1]))


def number(value: float, digits: int = 6) -> str:
    return (
        f"{value + 0.0:.{digits}g}".replace("e+0", "e")
        .replace("e+", "e")
        .replace("e-0", "e-")
        .replace("-", "−")
    )


def _fixed_ticks(axis: Axis, length: float, overhang: float, upright: bool) -> Ticks:
    """A long word is wrapped, and a label that would touch the one before it is dropped."""
    kept, taken = {}, -overhang - LABEL_GAP
    for value, text in axis.fixed:
        middle = axis.fraction(value) * length
        room = min(length / len(axis.fixed), 2 * (min(middle, length - middle) + overhang))
        label = text if upright or text[-1].isdigit() else fitted(text, room - LABEL_GAP, 3)
        half = (LINE - LABEL_GAP if upright else width_of(label)) / 2
        if middle - half >= taken + LABEL_GAP:
            kept[value], taken = label, middle + half
    return kept


def _round_values(axis: Axis, count: int) -> Ticks:
    if axis.scale == "seconds":
        powers = range(ceil(log10(axis.low)), floor(log10(axis.high)) + 1)
        return {10.0**p: _duration(p) for p in powers[:: max(1, ceil(len(powers) / (count + 1)))]}
    locator = MaxNLocator(count, steps=[1, 2, 5, 10], integer=axis.scale == "count")
    values = [float(value) for value in locator.tick_values(axis.low, axis.high)]
    step, largest = values[1] - values[0], max(map(abs, values))
    values = [value for value in values if -1e-9 <= axis.fraction(value) <= 1 + 1e-9]
    if step >= 1e-4 and largest < 1e6:
        decimals = max(0, -floor(log10(step * 1.001)))
        return {v: f"{v:z.{decimals}f}".replace("-", "−") for v in values}
    return {v: number(v, floor(log10(largest)) - floor(log10(step * 1.001)) + 2) for v in values}


def _duration(power: int) -> str:
    unit = min(max(power // 3, -3), 0)
    return f"{10.0 ** (power - 3 * unit):g} {_TIME_UNITS[unit + 3]}"
