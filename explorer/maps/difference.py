"""Difference maps, with the cells that are within noise left blank."""

from dataclasses import dataclass, replace

import numpy as np

from explorer.maps.grid import Floats, Grid
from explorer.maps.preference import Smoothing, counted_queries, preference_map, smoothing_for
from explorer.maps.repetitions import Repetitions
from explorer.settings import Display

SIGN_FLIPS = 199
LEVEL = 0.05
VALUES_AT_ONCE = 4_000_000
# Noise is judged on a grid no finer than this, which is still finer than the kernel.
FINEST_TEST = 128
TOO_FEW = "Too few repetitions to tell any difference from noise."


@dataclass(frozen=True, eq=False)
class DifferenceMap:
    """One preference map minus another. Only differences beyond `threshold` are more than noise.

    `peak` is the largest of those on the whole map, however far one zooms, or 0.
    """

    grid: Grid
    difference: Floats
    threshold: float
    peak: float

    @property
    def beyond_noise(self) -> Floats:
        """The difference, with 0 where it is within noise."""
        return np.where(np.abs(self.difference) > self.threshold, self.difference, 0.0)

    @property
    def remark(self) -> str:
        """Why the map is blank, if it is."""
        if np.isinf(self.threshold):
            return TOO_FEW
        return "" if self.peak else "No difference beyond noise."

    def shades(self, peak: float) -> Floats:
        """From 0 to 1 with 0.5 neutral, on a square-root scale that ends at ±`peak`."""
        shown = np.clip(self.beyond_noise / (peak or 1.0), -1, 1)
        return 0.5 + 0.5 * np.sign(shown) * np.sqrt(np.abs(shown))


def difference_map(repetitions: Repetitions, strategy: str, display: Display) -> DifferenceMap:
    """`strategy` minus `display.against`. Both must be among the repetitions."""
    ours = preference_map(repetitions, strategy, display)
    theirs = preference_map(repetitions, display.against, display)
    unzoomed = replace(display, window=None, resolution=min(display.resolution, FINEST_TEST))
    threshold = _noise_threshold(
        smoothing_for(repetitions, unzoomed),
        counted_queries(repetitions, strategy, display),
        counted_queries(repetitions, display.against, display),
    )
    difference = ours.density - theirs.density
    largest = float(np.abs(ours.whole - theirs.whole).max())
    peak = largest if largest > threshold else 0.0
    # A zoom has finer cells, which may just cross a threshold that the whole map does not.
    threshold = threshold if peak else max(threshold, float(np.abs(difference).max()))
    return DifferenceMap(ours.grid, difference, threshold, peak)


def _noise_threshold(
    smoothing: Smoothing, ours: tuple[Floats, Floats], theirs: tuple[Floats, Floats]
) -> float:
    """The largest difference anywhere on the map that chance exceeds 5 times in 100.

    If the two strategies ask alike, each repetition's difference is as likely as its negative,
    so flipping signs at random shows what pure noise looks like.
    """
    count, side = len(ours[0]), smoothing.grid.resolution
    if 0.5 ** (count - 1) > LEVEL:
        return np.inf  # too few repetitions for any pattern of signs to be rare
    queries = np.concatenate([ours[0], theirs[0]], axis=1)
    signed_weights = np.concatenate([ours[1], -theirs[1]])
    signs = np.random.default_rng(0).choice(np.array([-1, 1], np.float32), (SIGN_FLIPS, count))
    flipped = np.zeros((SIGN_FLIPS, side * side), np.float32)
    at_once = max(1, VALUES_AT_ONCE // (side * max(side, queries.shape[1])))
    for start in range(0, count, at_once):
        part = slice(start, start + at_once)
        along_x, along_y = smoothing.kernels(queries[part])
        each = (along_y.transpose(0, 2, 1) * signed_weights) @ along_x * smoothing.grid.cell_area
        each[np.abs(each) < 1e-20] = 0  # subnormal in single precision, and so slow
        flipped += signs[:, part] @ each.reshape(len(each), -1).astype(np.float32)
    largest = np.sort(np.abs(flipped).max(axis=1)) / (count * smoothing.grid.cell_area)
    return float(largest[-round(LEVEL * (SIGN_FLIPS + 1))]) * (1 + 1e-5)
