"""What the rest of the core knows of a model: it fits, gives probabilities, and refits."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np

from strategies.arrays import Floats, Indices, Matrix, lazy
from strategies.errors import NeedsWeights
from strategies.problem import Labelling, Points

# Tolerances: the most by which any margin of a refit may be off.
ROUGH = 1e-3
FINE = 1e-8
TIGHT = 1e-13


class Model(ABC):
    """A way to fit. One that is `own` holds a user's code."""

    name: str
    own: bool = False
    has_weights: bool = False

    @abstractmethod
    def fit(self, labelling: Labelling) -> "Fit": ...


class Fit(ABC):
    """A model fitted to a labelling. Its tables have a row for each of the labelling's labels.

    A `compiled` fit has refits that threads can share, and that bound their own error.
    """

    compiled = False

    def __init__(self, model: Model, labelling: Labelling) -> None:
        self.model, self.labelling = model, labelling

    def after(self, labelling: Labelling) -> "Fit":
        """The fit once more rows have their labels."""
        return self.model.fit(labelling)

    @abstractmethod
    def log_P(self, points: Points) -> Floats: ...

    def P(self, points: Points) -> Floats:
        return np.exp(self.log_P(points))

    def entropy(self, points: Points) -> Floats:
        return entropy_of(self.log_P(points))

    def support(self, X: Matrix) -> Floats:
        """A row for each class in sort order, which is log P or rises with it."""
        log_P = self.log_P(Points(self.labelling.problem, None, X))
        return log_P[::-1] if len(log_P) == 2 else log_P

    def predict(self, X: Matrix) -> Indices:
        """Each row's likeliest class, by its number in sort order. A tie goes to the first."""
        return self.support(X).argmax(axis=0)

    @abstractmethod
    def refit(self, points: Points, labels: Floats | None, tolerance: float) -> "Refit":
        """With point i given `labels[i]`, or else with every point given each label in turn."""

    def work(self, refits: int) -> int:
        """About how many multiplications that many compiled refits take."""
        return 0

    @property
    def binary(self) -> Sequence["Fit"]:
        """The two-class logistic models that this one consists of."""
        raise NeedsWeights


class Refit(ABC):
    """A block of models: model i is fitted on the labelled rows plus one point with `labels[i]`.

    Each quantity has one value for each model, and is computed when first asked for.
    """

    labels: Floats

    def __len__(self) -> int:
        return len(self.labels)

    @property
    @abstractmethod
    def pool_log_P(self) -> Floats:
        """log P⁺(y|u), by label, model and pool row."""

    @lazy
    def pool_P(self) -> Floats:
        """P⁺(y|u), by label, model and pool row."""
        return np.exp(self.pool_log_P)

    @property
    def pool_entropy(self) -> Floats:
        """Σ H⁺(u), over the pool."""
        return entropy_of(self.pool_log_P).sum(axis=1)

    @property
    @abstractmethod
    def labeled_loss(self) -> Floats:
        """The log loss on the labelled rows and the added point."""

    def margins_at(self, candidates: Any) -> Floats:
        """w⁺·u, with a row for each model and a column for each of these candidates."""
        raise NeedsWeights

    def __getattr__(self, name: str) -> Floats:
        if name in ("C", "squared_norm", "own_margin", "pool_margins", "pool_variance"):
            raise NeedsWeights
        raise AttributeError(f"A refit has no attribute {name!r}")


def entropy_of(log_P: Floats) -> Floats:
    return -(np.exp(log_P) * log_P).sum(axis=0)


def normalised(log_q: Floats) -> Floats:
    """log(q / Σ q) down the first axis, with full precision also where one class has nearly all."""
    shifted = log_q - log_q.max(axis=0)
    below = shifted < 0
    return shifted - np.log1p((np.exp(shifted) * below).sum(axis=0) + ((~below).sum(axis=0) - 1))
