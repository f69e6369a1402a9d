"""The grid of cells under a map."""

from dataclasses import dataclass

import numpy as np
from contourpy import contour_generator
from numpy.typing import NDArray

from explorer.settings import Display

Floats = NDArray[np.float64]

MARGIN = 0.06
# Axes whose ranges differ by more than this are taken to be in different units.
MOST_STRETCH = 3
# The outermost hundredth at each end is left out where it makes an axis this many times as long.
STRAY_SHARE, STRAY_STRETCH = 0.01, 6


@dataclass(frozen=True)
class Grid:
    """Cells that tile a rectangle. A map's `values[row, column]` has row 0 at the bottom."""

    left: float
    right: float
    bottom: float
    top: float
    resolution: int

    @classmethod
    def around(cls, points: Floats, resolution: int) -> "Grid":
        """Covers the bulk with a margin, on one scale for both axes where they are alike."""
        points = bulk_of(points)
        low, high = points.min(axis=0), points.max(axis=0)
        sides = np.where(high > low, high - low, np.max(high - low) or 1.0)
        if sides.max() <= MOST_STRETCH * sides.min():
            sides[:] = sides.max()
        (x, y), (dx, dy) = ((low + high) / 2).tolist(), (sides * (0.5 + MARGIN)).tolist()
        return cls(x - dx, x + dx, y - dy, y + dy, resolution)

    @classmethod
    def for_display(cls, points: Floats, display: Display) -> "Grid":
        if display.window is None:
            return cls.around(points, display.resolution)
        return cls(*display.window, display.resolution)

    @property
    def extent(self) -> tuple[float, float, float, float]:
        return self.left, self.right, self.bottom, self.top

    @property
    def cell_area(self) -> float:
        return (self.right - self.left) * (self.top - self.bottom) / self.resolution**2

    @property
    def x(self) -> Floats:
        return np.linspace(self.left, self.right, 2 * self.resolution + 1)[1::2]

    @property
    def y(self) -> Floats:
        return np.linspace(self.bottom, self.top, 2 * self.resolution + 1)[1::2]

    def centres(self) -> Floats:
        """One point for each cell, row after row."""
        return np.stack(np.meshgrid(self.x, self.y), axis=-1).reshape(-1, 2)

    def holds(self, points: Floats) -> NDArray[np.bool_]:
        low, high = (self.left, self.bottom), (self.right, self.top)
        return np.asarray(((points >= low) & (points <= high)).all(axis=1))

    def shaped(self, values: Floats) -> Floats:
        return values.reshape(self.resolution, self.resolution)


def bulk_of(points: Floats) -> Floats:
    """All the points, unless a few lie so far out that the others would be a speck."""
    ordered, few = np.sort(points, axis=0), round(STRAY_SHARE * len(points))
    low, high = ordered[few], ordered[-1 - few]
    stretched = (low < high) & (ordered[-1] - ordered[0] > STRAY_STRETCH * (high - low))
    return points[~(stretched & ((points < low) | (points > high))).any(axis=1)]


def contour_lines(grid: Grid, values: Floats, level: float = 0.0) -> list[Floats]:
    """Where a map crosses `level`, as polylines of shape (points, 2)."""
    lines = contour_generator(grid.x, grid.y, values, line_type="Separate").lines(level)
    return [np.asarray(line, dtype=float) for line in lines]
