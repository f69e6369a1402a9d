"""The two axes on which a table is drawn."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from explorer.data import Table
from explorer.trial.features import fit_cleaning


@dataclass(frozen=True, eq=False)
class Projection:
    """A place in the plane for every row."""

    points: NDArray[np.float64]
    axis_names: tuple[str, str]


_known: WeakKeyDictionary[Table, Projection] = WeakKeyDictionary()


def project(table: Table) -> Projection:
    """The table's own two columns, or else its first two principal components.

    All rows take part and no label does, so that every trial is drawn on the same axes.
    """
    if table not in _known:
        _known[table] = _project(table)
    return _known[table]


def _project(table: Table) -> Projection:
    from sklearn.decomposition import PCA  # slow to import, and synthetic sets never need it

    X, width = table.X, table.X.shape[1]
    if width <= 2:
        filled = fit_cleaning(X, standardise=False, spans=table.spans)(X)
        dense = filled if isinstance(filled, np.ndarray) else filled.toarray()
        names = (*(table.columns or ("x₁", "x₂")[:width]), "")
        return Projection(np.pad(dense, [(0, 0), (0, 2 - width)]), (names[0], names[1]))
    if table.own:
        X = fit_cleaning(X, standardise=True, spans=table.spans)(X)
    pca = PCA(2, svd_solver="arpack", random_state=0)
    points = pca.fit_transform(X)
    first, second = pca.explained_variance_ratio_
    return Projection(points, (f"PC 1 ({first:.0%})", f"PC 2 ({second:.0%})"))
