"""Where a model's predicted class changes."""

import numpy as np

import strategies
from explorer.maps.grid import Floats, Grid, contour_lines
from explorer.trial import Trial, reference


def boundaries(trial: Trial, state: strategies.State, grid: Grid) -> list[Floats]:
    """Polylines between the classes' regions. A projection has none."""
    if trial.to_features is None:
        return []
    support = state.fit.support(trial.to_features(grid.centres()))
    if not state.fit.model.has_weights:  # it may rule a class out, which is a cliff in logarithms
        support = np.exp(support)
    if len(support) == 2:
        return contour_lines(grid, grid.shaped(support[1] - support[0]))
    lines, best = [], support.argmax(axis=0)
    for k in np.unique(best)[:-1]:
        others = np.delete(support, k, axis=0)
        # Class k draws its borders with later classes, so that none is drawn twice.
        later = grid.shaped(others.argmax(axis=0) >= k)
        for line in contour_lines(grid, grid.shaped(support[k] - others.max(axis=0))):
            columns = np.abs(line[:, :1] - grid.x).argmin(axis=1)
            wanted = later[np.abs(line[:, 1:] - grid.y).argmin(axis=1), columns]
            ends = np.flatnonzero(np.diff(wanted, prepend=False, append=False)).reshape(-1, 2)
            lines += [line[max(first - 1, 0) : last + 1] for first, last in ends]
    return lines


def reference_boundary(trial: Trial, grid: Grid, strategy: str = "random") -> list[Floats]:
    """The boundary that all the pool's labels would give the strategy's model."""
    state = None if trial.to_features is None else reference(trial, strategy)
    return [] if state is None else boundaries(trial, state, grid)
