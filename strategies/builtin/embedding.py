"""What the rows say without any label: their main directions, and the clusters that they form."""

import numpy as np
from scipy.linalg import eigh

from strategies.arrays import Floats, Indices, Matrix, products, squared_norms, table_blocks
from strategies.builtin.sampling import sample

MOST_ANCHORS = 1000
# The most principal components, and the most modes of the random walk.
WIDTH = 32
# The variance of component j is divided by 1 + (j / TAPER)², since later ones hold more noise.
TAPER = 14
NEIGHBOURS = 10
# The steps of the walk, each from a row to a neighbouring anchor and on to one of its rows.
STEPS = 12
# The mean squared length of the components, of the modes and of the constant.
VARIANCES = 6, 4, 3
# A variance below this is rounding error. Rows are shorter than 1.
LEAST_VARIANCE = 1e-11
# Squared distances within this of the farthest neighbour's count as a neighbour's too.
NEAR = 1e-5


class Embedding:
    """The features of a point, which are learnt from a sample of a run's rows, the anchors."""

    def __init__(self, X: Matrix) -> None:
        self._X, self.anchor_rows = X, sample(X.shape[0], MOST_ANCHORS)
        self._anchors = X[self.anchor_rows]
        squares = squared_norms(self._anchors)
        self._usual_square = np.median(squares[squares > 0]) if squares.any() else 1.0
        self._anchor_lengths = np.sqrt(squares + self._usual_square)

        gram = self._likeness(self._anchors)
        self._mean_likeness = gram.mean(axis=0)
        variances, axes = _leading(self._centred(gram) / len(gram))
        taper = 1 / np.hypot(1, np.arange(len(variances)) / TAPER)
        self._to_white = axes * taper / variances
        self._white = self._whitened(self._anchors)
        self._to_white /= _usual_length(self._white)
        self._white /= _usual_length(self._white)

        links = self._links(self._white)
        degrees = np.sqrt(links.sum(axis=0))
        walk = (links - links.mean(axis=0)) / degrees
        strengths, modes = _leading(walk.T @ walk)
        self._to_modes = modes * strengths**STEPS / degrees[:, None]
        self._to_modes *= np.sqrt(VARIANCES[1]) / _usual_length(links @ self._to_modes)
        self._stretch = variances**0.25
        self._stretch *= np.sqrt(VARIANCES[0]) / _usual_length(self._white * self._stretch)

        self.width = len(variances) + len(strengths) + 1
        self._table = np.empty((X.shape[0], self.width))
        self._known = np.zeros(X.shape[0], bool)

    def of_rows(self, rows: Indices) -> Floats:
        """Of the run's own rows. Each is worked out when first needed: most never are."""
        new = rows[~self._known[rows]]
        if len(new):
            self._table[new] = self.of_points(self._X[new])
            self._known[new] = True
        return self._table[rows]

    def of_points(self, X: Matrix) -> Floats:
        features = np.full((X.shape[0], self.width), np.sqrt(VARIANCES[2]))
        for part in table_blocks(X.shape[0], 8 * len(self._white)):
            white = self._whitened(X[part])
            modes = self._links(white) @ self._to_modes
            features[part, :-1] = np.hstack([white * self._stretch, modes])
        return features

    def _likeness(self, X: Matrix) -> Floats:
        """Inner products with the anchors, once long rows have been pulled in."""
        lengths = np.sqrt(squared_norms(X) + self._usual_square)
        return products(X, self._anchors) / np.outer(lengths, self._anchor_lengths)

    def _centred(self, likeness: Floats) -> Floats:
        likeness = likeness - self._mean_likeness
        return likeness - likeness.mean(axis=1, keepdims=True)

    def _whitened(self, X: Matrix) -> Floats:
        return self._centred(self._likeness(X)) @ self._to_white

    def _links(self, white: Floats) -> Floats:
        """Weights on the nearest anchors. They sum to 1, and fall to 0 at the first left out."""
        distances = squared_norms(self._white) - 2 * products(white, self._white)
        rank = min(NEIGHBOURS, len(self._white) - 1)
        reach = np.partition(distances, rank, axis=1)[:, rank, None] + NEAR
        links = np.maximum(reach - distances, 0)
        return links / links.sum(axis=1, keepdims=True)


def _leading(symmetric: Floats) -> tuple[Floats, Floats]:
    """The largest eigenvalues that are more than rounding error, and their eigenvectors."""
    size = len(symmetric)
    values, vectors = eigh(symmetric, subset_by_index=(max(size - WIDTH, 0), size - 1))
    kept = np.flatnonzero(values > LEAST_VARIANCE)[::-1]
    return values[kept], vectors[:, kept]


def _usual_length(rows: Floats) -> float:
    return float(np.sqrt(squared_norms(rows).mean())) or 1.0
