"""Preference maps: where a strategy asks over many runs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from explorer.maps.grid import Floats, Grid, bulk_of, contour_lines
from explorer.maps.repetitions import Repetitions
from explorer.settings import Display, UserError, named

# Their kernels stay in the processor's cache.
POINTS_AT_ONCE = 512
SAMPLE_RUNS = 3
OUTLINE_MASS = 0.9
OUTLINE_BANDWIDTH = 0.2


@dataclass(frozen=True)
class Smoothing:
    """The grid and Gaussian kernel that maps shown together share.

    `whole` covers the data, and a map integrates to 1 over it. `grid` is the part on show.
    A bandwidth is `widened` where the cells are too coarse for the one asked for.
    """

    grid: Grid
    whole: Grid
    bandwidth: tuple[float, float]
    widened: bool

    def kernels(self, points: Floats) -> tuple[Floats, Floats]:
        """Each point's kernel along x and along y, which multiply to its kernel in the plane."""
        return (
            _kernel(points[..., 0], self.grid.x, self.whole.x, self.bandwidth[0]),
            _kernel(points[..., 1], self.grid.y, self.whole.y, self.bandwidth[1]),
        )

    def density(self, points: Floats, weights: Floats) -> Floats:
        total = np.zeros((self.grid.resolution, self.grid.resolution))
        for start in range(0, len(points), POINTS_AT_ONCE):
            part = slice(start, start + POINTS_AT_ONCE)
            along_x, along_y = self.kernels(points[part])
            total += (along_y.T * weights[part]) @ along_x
        return total / weights.sum()


@dataclass(frozen=True, eq=False)
class PreferenceMap:
    """`density` is of the part on show, and `whole` of all the data, however far one zooms."""

    strategy: str
    grid: Grid
    density: Floats
    whole: Floats
    repetitions: int

    @property
    def peak(self) -> float:
        return float(self.whole.max())

    def shades(self, peak: float) -> Floats:
        """From 0 to 1, where `peak` is the highest density among the maps shown together.

        The square root keeps a wide halo visible beside a sharp peak.
        """
        return np.sqrt(np.minimum(self.density / (peak or 1.0), 1))


def smoothing_for(repetitions: Repetitions, display: Display) -> Smoothing:
    points = repetitions.points
    whole = Grid.around(points, display.resolution)
    half_cell = np.array([whole.x[0] - whole.left, whole.y[0] - whole.bottom])
    asked = display.bandwidth * bulk_of(points).std(axis=0)
    x, y = np.maximum(asked, half_cell).tolist()
    widened = bool(((asked > 0) & (asked < half_cell)).any())
    return Smoothing(Grid.for_display(points, display), whole, (x, y), widened)


def round_weights(rounds: int, display: Display) -> Floats:
    """How much round 1, 2, … of a run counts. The weights sum to 1."""
    r = np.arange(1, rounds + 1)
    if display.rounds is not None:
        first, last = display.rounds
        if first > rounds:
            raise UserError(f"{named('rounds')} starts at {first}, but a run has only {rounds}.")
        weights = (first <= r) & (r <= last)
    else:
        by_name = {"decay": np.exp(-r / rounds), "first": r == 1, "uniform": r > 0}
        weights = by_name[display.weighting]
    return weights / weights.sum()


def counted_queries(
    repetitions: Repetitions, strategy: str, display: Display
) -> tuple[Floats, Floats]:
    """A strategy's queries in the rounds that count, and their weights, which sum to 1."""
    if strategy in repetitions.failures:
        raise UserError(repetitions.failures[strategy])
    batches = np.diff(repetitions.counts[strategy])
    weights = np.repeat(round_weights(len(batches), display), batches)
    return repetitions.queries[strategy][:, weights > 0], weights[weights > 0] / weights.sum()


def sample_runs(repetitions: Repetitions, strategy: str, display: Display) -> list[Floats]:
    """The paths of the first few runs, through the rounds that count. Batches have no path."""
    if repetitions.counts[strategy][1] > 1:
        return []
    paths = counted_queries(repetitions, strategy, display)[0][:SAMPLE_RUNS]
    return [path for path in paths if len(path) > 1]


def preference_map(repetitions: Repetitions, strategy: str, display: Display) -> PreferenceMap:
    smoothing = smoothing_for(repetitions, display)
    queries, weights = counted_queries(repetitions, strategy, display)
    weighted = queries.reshape(-1, 2), np.tile(weights, len(queries))
    whole = replace(smoothing, grid=smoothing.whole).density(*weighted)
    density = whole if display.window is None else smoothing.density(*weighted)
    return PreferenceMap(strategy, smoothing.grid, density, whole, len(queries))


def data_outline(repetitions: Repetitions) -> dict[int, list[Floats]]:
    """By class number, the lines around the densest 90% of each class."""
    smoothing = smoothing_for(repetitions, Display(bandwidth=OUTLINE_BANDWIDTH))
    outline = {}
    for number, rows in repetitions.class_points.items():
        members = rows[smoothing.whole.holds(rows)]
        if not len(members):
            continue
        density = smoothing.density(members, np.ones(len(members)))
        descending = np.sort(density, axis=None)[::-1]
        level = descending[np.searchsorted(descending.cumsum(), OUTLINE_MASS * density.sum())]
        outline[number] = contour_lines(smoothing.grid, density, level)
    return outline


def likeness(maps: Sequence[PreferenceMap]) -> tuple[list[str], Floats]:
    """Names, ordered so that like strategies are neighbours, and the distances in that order.

    The distance is total variation: the share of one map's mass that must move to give the other.
    """
    from scipy.cluster.hierarchy import leaves_list, linkage
    from scipy.spatial.distance import pdist, squareform

    distances = pdist([m.whole.ravel() / m.whole.sum() for m in maps], "cityblock") / 2
    order = np.arange(len(maps))
    if len(maps) > 2:
        order = leaves_list(linkage(distances, "average", optimal_ordering=True))
    return [maps[i].strategy for i in order.tolist()], squareform(distances)[np.ix_(order, order)]


def _kernel(places: Floats, shown: Floats, whole: Floats, bandwidth: float) -> Floats:
    def bell(centres: Floats) -> Floats:
        # The cap keeps far cells out of the slow subnormal range.
        table = (centres - inside[..., None]) / bandwidth
        table *= -0.5 * table
        return np.exp(np.maximum(table, -40, out=table), out=table)

    inside = np.clip(places, whole[0], whole[-1])  # the rare stray counts at the edge
    values = bell(shown)
    mass = (values if np.array_equal(shown, whole) else bell(whole)).sum(axis=-1, keepdims=True)
    return values / (mass * (whole[1] - whole[0]))
