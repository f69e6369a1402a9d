"""A classifier of scikit-activeml as one of our models."""

from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
from skactiveml.base import SkactivemlClassifier
from skactiveml.utils import check_equal_missing_label, is_labeled
from sklearn import clone
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier

from strategies.arrays import Floats, Indices, Matrix, dense, table_blocks
from strategies.classifier import IMPOSSIBLE, Classifier
from strategies.errors import InputError
from strategies.fitting import Model
from strategies.logistic.model import Logistic

# These say how LIBLINEAR gets to its answer, and not what that is.
_NEUTRAL = {"tol", "max_iter", "random_state", "dual", "verbose", "n_jobs", "warm_start"}


@dataclass(frozen=True, eq=False)
class TheirClassifier(Classifier):
    """It is fitted as the library does it, with the `unlabeled` rows too, which some learn from.

    Unless it is None, `fitted` stands for the fit to the `labeled` rows that there are now.
    """

    unlabeled: Any = None
    labeled: int = 0
    fitted: Any = None

    def trained(self, X: Matrix, classes: Indices) -> Any:
        X, rest = dense(X), self.unlabeled
        if len(classes) > self.labeled:  # a refit, whose last row has left the pool
            rest = np.delete(rest, np.flatnonzero((rest == X[-1]).all(axis=1))[:1], axis=0)
        elif self.fitted is not None:
            return self.fitted
        y = np.append(classes, np.full(len(rest), -1))
        return clone(self.estimator).fit(np.vstack([X, rest]), y)

    def log_P(self, trained: Any, classes: Indices, count: int, X: Matrix) -> Floats:
        P = np.vstack([trained.predict_proba(dense(X[part])) for part in table_blocks(*X.shape)]).T
        return np.log((P[::-1] if count == 2 else P).clip(min=IMPOSSIBLE))


def as_model(clf: Any, X: Matrix, y: Any, classes: Any, missing: Any, fit_clf: bool) -> Model:
    """Our own logistic model where `clf` is just that, which makes its refits fast."""
    if not isinstance(clf, SkactivemlClassifier):
        raise InputError("`clf` must be one of scikit-activeml. Wrap it in its SklearnClassifier.")
    check_equal_missing_label(clf.missing_label, missing)
    labeled = is_labeled(y, missing)
    if (C := _strength(getattr(clf, "estimator", None))) and (fit_clf or _is_current(clf, X, y)):
        return Logistic(C)
    numbered = clone(clf).set_params(classes=np.arange(max(len(classes), 2)), missing_label=-1)
    name, fitted = type(getattr(clf, "estimator", clf)).__name__, None if fit_clf else clf
    return TheirClassifier(name, numbered, True, dense(X[~labeled]), int(labeled.sum()), fitted)


def _strength(estimator: Any) -> float | None:
    """C, if the estimator is LIBLINEAR's plain logistic regression."""
    estimator = estimator.estimator if isinstance(estimator, OneVsRestClassifier) else estimator
    if type(estimator) is not LogisticRegression:
        return None
    given, plain = estimator.get_params(), LogisticRegression(solver="liblinear").get_params()
    if any(given[key] != plain[key] for key in plain.keys() - _NEUTRAL - {"C", "alpha"}):
        return None
    if isinstance(C := given.get("C"), Real):
        return float(C)
    return 1 / given["alpha"] if given["alpha"] else None  # since scikit-learn 1.10


def _is_current(clf: Any, X: Matrix, y: Any) -> bool:
    """Whether it was fitted to these very labels."""
    X = dense(X)
    return np.allclose(clf.predict_proba(X), clone(clf).fit(X, y).predict_proba(X), atol=1e-4)
