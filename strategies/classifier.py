"""Any scikit-learn classifier as a model. It refits in a plain loop, on all cores."""

import warnings
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from scipy.special import log_expit

from strategies.arrays import Floats, Indices, Matrix, dense, lazy, stacked, table_blocks
from strategies.blame import blamed_on
from strategies.fitting import Fit, Model, Refit, normalised
from strategies.problem import Labelling, Points
from strategies.processes.sharing import map_in_processes

# The probability of what a classifier rules out, so that its logarithm is a number.
IMPOSSIBLE = 1e-300
# The most that one wrong row adds to a loss, as in scikit-learn's `log_loss`.
LARGEST_LOSS = -np.log(np.finfo(float).eps)
# A classifier that refuses a handful of rows is given each of them this often, a little moved.
REPEATS = 5


@dataclass(frozen=True)
class Classifier(Model):
    name: str
    estimator: Any
    own: bool = False

    def fit(self, labelling: Labelling) -> "ClassifierFit":
        return ClassifierFit(self, labelling)

    def trained(self, X: Matrix, classes: Indices) -> Any:
        """A fitted copy of the estimator, or None while there is nothing to tell apart."""
        from sklearn import clone

        if len(set(classes.tolist())) < 2:
            return None
        with blamed_on(f"Model {self.name!r}", None), warnings.catch_warnings(action="ignore"):
            estimator = clone(self.estimator)
            for name, value in estimator.get_params().items():
                if name.endswith("random_state") and value is None:
                    estimator.set_params(**{name: 0})
                elif name.endswith("n_neighbors") and value > len(classes):
                    estimator.set_params(**{name: len(classes)})
            X = self._as_it_takes(X)
            try:
                return estimator.fit(X, classes)
            except ValueError:
                if np.unique(classes, return_counts=True)[1].min() >= REPEATS:
                    raise
                again = np.tile(np.arange(len(classes)), REPEATS)
                jitter = np.random.default_rng(0).normal(1, 1e-3, (len(again), X.shape[1]))
                return estimator.fit(dense(X[again]) * jitter, classes[again])

    def log_P(self, trained: Any, classes: Indices, count: int, X: Matrix) -> Floats:
        """A row for each of `count` classes, of which it has seen `classes`."""
        log_P = np.full((count, X.shape[0]), np.log(IMPOSSIBLE))
        seen = np.unique(classes) if len(classes) else np.arange(count)
        if trained is None:
            log_P[seen] = -np.log(len(seen))
        for part in table_blocks(*X.shape) if trained is not None else ():
            with blamed_on(f"Model {self.name!r}", None), np.errstate(all="ignore"):
                log_P[seen, part] = _predicted(trained, self._as_it_takes(X[part]))
        return log_P[::-1] if count == 2 else log_P

    def _as_it_takes(self, X: Matrix) -> Matrix:
        from sklearn.utils import get_tags

        if isinstance(X, np.ndarray) or not get_tags(self.estimator).input_tags.sparse:
            return dense(X)
        # Its trees and kernels take no 64-bit indices.
        parts = X.data.copy(), X.indices.astype(np.int32), X.indptr.astype(np.int32)
        return type(X)(parts, shape=X.shape)


def _predicted(trained: Any, X: Matrix) -> Floats:
    if hasattr(trained, "predict_proba"):
        P = trained.predict_proba(X).T
        # Rows without any variance make some classifiers divide by zero.
        return np.log(np.where(np.isfinite(P).all(axis=0), P, 1 / len(P)).clip(min=IMPOSSIBLE))
    values = trained.decision_function(X).T
    return normalised(log_expit([-values, values] if values.ndim == 1 else values))


def _class_numbers(y: Floats, count: int) -> Indices:
    return (y > 0 if count == 2 else y).astype(np.intp)


class ClassifierFit(Fit):
    def __init__(self, model: Classifier, labelling: Labelling) -> None:
        self.model: Classifier = model
        self.labelling, self.count = labelling, len(labelling.labels)
        self.X = labelling.problem.X[labelling.labeled_rows]
        self.classes = _class_numbers(labelling.y, self.count)

    @lazy
    def trained(self) -> Any:
        return self.model.trained(self.X, self.classes)

    def log_P(self, points: Points) -> Floats:
        return self.model.log_P(self.trained, self.classes, self.count, points.X)

    def P(self, points: Points) -> Floats:
        P = super().P(points)
        return np.where(P > 2 * IMPOSSIBLE, P, 0.0)

    def refit(self, points: Points, labels: Floats | None, tolerance: float) -> "ClassifierRefit":
        if labels is None:
            labels = self.labelling.labels.repeat(len(points))
            points = points[np.tile(np.arange(len(points)), self.count)]
        return ClassifierRefit(self, points, labels)


class ClassifierRefit(Refit):
    def __init__(self, fit: ClassifierFit, points: Points, labels: Floats) -> None:
        self.labels, labelling = labels, fit.labelling
        pool = labelling.problem.X[labelling.pool_rows]
        added = zip(range(len(points)), _class_numbers(labels, fit.count), strict=True)
        work = partial(_refit, fit.model, fit.X, fit.classes, fit.count, pool)
        results = map_in_processes(work, [(points.X[i : i + 1], k) for i, k in added])
        self._log_P = np.stack([log_P for log_P, _ in results], axis=1)
        self._loss = np.array([loss for _, loss in results])

    @property
    def pool_log_P(self) -> Floats:
        return self._log_P

    @property
    def labeled_loss(self) -> Floats:
        return self._loss


def _refit(
    model: Classifier,
    X: Matrix,
    classes: Indices,
    count: int,
    pool: Matrix,
    added: tuple[Matrix, int],
) -> tuple[Floats, float]:
    X, classes = stacked(X, added[0]), np.append(classes, added[1])
    log_P = model.log_P(model.trained(X, classes), classes, count, stacked(X, pool))
    own = log_P[1 - classes if count == 2 else classes, np.arange(len(classes))]
    return log_P[:, len(classes) :], float(np.minimum(-own, LARGEST_LOSS).sum())
