"""scikit-learn's random forest, tree for tree, without the cost of setting each tree up.

On a few hundred labels `RandomForestClassifier` spends most of its time cloning, checking and
seeding, and little on growing.
"""

from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils import check_random_state
from sklearn.utils.validation import validate_data

from strategies.arrays import Floats, Matrix


class Forest(ClassifierMixin, BaseEstimator):
    def __init__(
        self,
        n_estimators: int = 100,
        max_depth: int | None = None,
        min_samples_leaf: int = 1,
        random_state: Any = None,
    ) -> None:
        self.n_estimators, self.random_state = n_estimators, random_state
        self.max_depth, self.min_samples_leaf = max_depth, min_samples_leaf

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def fit(self, X: Matrix, y: Any) -> "Forest":
        X, y = validate_data(self, X, y, accept_sparse="csc", dtype=np.float32)
        self.classes_, y = np.unique(y, return_inverse=True)
        seeds = check_random_state(self.random_state).randint(2**31 - 1, size=self.n_estimators)
        draws, self.trees_ = np.random.RandomState(), []
        grower = DecisionTreeClassifier(
            max_depth=self.max_depth,
            min_samples_leaf=self.min_samples_leaf,
            max_features="sqrt",
            random_state=draws,
        )
        with config_context(assume_finite=True, skip_parameter_validation=True):
            for seed in seeds.tolist():
                draws.seed(seed)
                counts = np.bincount(draws.randint(len(y), size=len(y)), minlength=len(y))
                draws.seed(seed)
                self.trees_.append(grower.fit(X, y, counts, check_input=False).tree_)
        return self

    def predict_proba(self, X: Matrix) -> Floats:
        X = validate_data(self, X, accept_sparse="csr", dtype=np.float32, reset=False)
        return np.divide(sum(tree.predict(X) for tree in self.trees_), len(self.trees_))

    def predict(self, X: Matrix) -> Any:
        return self.classes_[self.predict_proba(X).argmax(axis=1)]
