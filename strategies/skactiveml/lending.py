"""Our strategies in scikit-activeml's loop."""

from typing import Any

import numpy as np
from skactiveml.base import SingleAnnotatorPoolQueryStrategy
from skactiveml.utils import MISSING_LABEL, is_labeled, simple_batch

from strategies.errors import InputError
from strategies.loop import score
from strategies.scoring import Strategy


class QueryStrategy(SingleAnnotatorPoolQueryStrategy):
    """Any strategy of this package, for two classes, as a pool strategy of scikit-activeml.

    `strategy` is a name such as "eer" or "variance:weighted". It always scores with its own
    logistic regression, whose penalty `C` sets.
    """

    def __init__(
        self,
        strategy: str | Strategy = "eer",
        C: float = 100.0,
        alpha: float = 1.0,
        missing_label: Any = MISSING_LABEL,
        random_state: Any = None,
    ) -> None:
        super().__init__(missing_label=missing_label, random_state=random_state)
        self.strategy, self.C, self.alpha = strategy, C, alpha

    def query(
        self,
        X: Any,
        y: Any,
        clf: Any = None,
        fit_clf: bool = True,
        *,
        candidates: Any = None,
        batch_size: int = 1,
        return_utilities: bool = False,
    ) -> Any:
        """The best `batch_size` candidates, and if asked their utilities, as the library has them.

        The pool is every unlabelled row of X. `clf` and `fit_clf` are accepted so that a loop
        written for another strategy runs unchanged; neither has any effect.
        """
        X, y, candidates, batch_size, return_utilities = self._validate_data(
            X, y, candidates, batch_size, return_utilities, check_X_dict={"accept_sparse": "csr"}
        )
        points, rows = self._transform_candidates(candidates, X, y, allow_only_unlabeled=True)
        labeled = is_labeled(y, self.missing_label_)
        if labeled.all() and rows is not None:
            raise InputError("Every row has a label, so there is nothing to query.")

        utilities = score(
            self.strategy,
            X[labeled],
            y[labeled],
            points if labeled.all() else X[~labeled],
            points if rows is None and not labeled.all() else None,
            self.C,
            int(self.random_state_.randint(2**31 - 1)),
            alpha=self.alpha,
        )
        if rows is not None:
            by_row = np.full(len(y), np.nan)
            by_row[~labeled] = utilities
            utilities = np.where(np.isin(np.arange(len(y)), rows), by_row, np.nan)
        return simple_batch(utilities, self.random_state_, batch_size, return_utilities)
