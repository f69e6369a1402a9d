"""Our strategies in scikit-activeml's loop."""

from typing import Any

import numpy as np
from skactiveml.base import SingleAnnotatorPoolQueryStrategy
from skactiveml.utils import MISSING_LABEL, is_labeled

from strategies.arrays import stacked
from strategies.catalogue import Defaults, get
from strategies.errors import InputError
from strategies.fitting import Model
from strategies.inputs import as_matrix
from strategies.learner import Learner
from strategies.logistic.model import Logistic
from strategies.refitting import Refitting
from strategies.skactiveml.their_classifier import as_model


class QueryStrategy(SingleAnnotatorPoolQueryStrategy):
    """Any strategy of this package, as a pool strategy of scikit-activeml.

    Parameters
    ----------
    strategy : str or function
        A name such as "eer" or "variance:weighted". Its memory starts afresh in each query.
    C : float
        The inverse strength of the logistic model's penalty, where `query` is given no `clf`.
    alpha : float
        The weight of the pool's entropy in `ceer` and the criterion `combined`.
    missing_label, random_state
        As everywhere in the library.

    Examples
    --------
    >>> QueryStrategy("eer").query([[-2.0], [2.0], [-3.0], [0.1]], [0, 1, np.nan, np.nan])
    array([3])
    """

    def __init__(
        self,
        strategy: Any = "eer",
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
        ignore_partial_fit: bool = True,
        sample_weight: Any = None,
        candidates: Any = None,
        sample_weight_candidates: Any = None,
        X_eval: Any = None,
        sample_weight_eval: Any = None,
        batch_size: int = 1,
        return_utilities: bool = False,
    ) -> Any:
        """A batch of candidates, and if asked their utilities. Arguments are `MonteCarloEER`'s.

        Sums over the pool run over `X_eval`, or else over the unlabelled rows of X. Weights other
        than 1, and refits by `partial_fit`, are refused.
        """
        X = as_matrix(X, "X")
        points = (
            as_matrix(candidates, "candidates", X.shape[1]) if np.ndim(candidates) > 1 else None
        )
        # The library checks the rest. It takes no sparse rows, so it gets stand-ins.
        stand_in = np.zeros((X.shape[0], 1))
        candidates = candidates if points is None else np.zeros((points.shape[0], 1))
        _, y, candidates, batch_size, return_utilities = self._validate_data(
            stand_in, y, candidates, batch_size, return_utilities
        )
        _, rows = self._transform_candidates(candidates, stand_in, y)
        points, labeled = X[rows] if points is None else points, is_labeled(y, self.missing_label_)
        _refuse_weights(
            sample_weight=sample_weight,
            sample_weight_candidates=sample_weight_candidates,
            sample_weight_eval=sample_weight_eval,
        )
        if not points.shape[0]:
            raise InputError("Every row has a label, so there is nothing to query.")
        classes = getattr(clf, "classes", None)
        classes = np.unique(y[labeled] if classes is None else classes)
        model: Model = Logistic(self.C)
        if clf is not None:
            model = as_model(clf, X, y, classes, self.missing_label_, fit_clf)
        C = model.C if isinstance(model, Logistic) else Defaults.C
        strategy = get(self.strategy, Defaults(model, C, alpha=self.alpha))

        again = rows is not None and labeled[rows].any()
        if isinstance(strategy.function, Refitting):
            if again:
                raise InputError(
                    f"`candidates` has labelled rows, which {strategy.name} cannot ask."
                )
            if not ignore_partial_fit and hasattr(clf, "partial_fit"):
                raise InputError("`ignore_partial_fit` must be True: every refit is a whole one.")

        pool = X[~labeled] if X_eval is None else as_matrix(X_eval, "X_eval", X.shape[1])
        positions = None  # of the candidates in the pool
        if rows is not None and not again and X_eval is None:
            positions = np.flatnonzero(~labeled).searchsorted(rows)
        elif strategy.choose:  # a batch of its own is chosen from the pool, so they join it
            pool, positions = stacked(points, pool), np.arange(points.shape[0])
        elif not pool.shape[0]:
            pool = points
        seed = int(self.random_state_.randint(2**31 - 1))
        known = classes if len(classes) > 1 else None
        learner = Learner(stacked(X[labeled], pool), strategy, known, seed=seed)
        learner.tell(np.arange(labeled.sum()), y[labeled])
        state = learner.state
        offered = state.candidates(points) if positions is None else state.candidates()[positions]

        places = np.arange(len(offered)) if rows is None else rows
        chosen = places[strategy.fresh().pick_among(state, offered, batch_size)]
        if not return_utilities:
            return chosen
        utilities = np.full((batch_size, len(offered) if rows is None else len(y)), np.nan)
        utilities[:, places] = strategy.fresh().scores(state, offered)
        for turn, place in enumerate(chosen):
            utilities[turn + 1 :, place] = np.nan
        return chosen, utilities


def _refuse_weights(**weights: Any) -> None:
    for name, given in weights.items():
        if given is not None and np.any(np.asarray(given) != 1):
            raise InputError(f"`{name}` must be None or all 1: every row counts alike here.")
