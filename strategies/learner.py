"""One loop for a program and for a person: ask for rows, and tell their labels."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from strategies.arrays import Floats, Indices, read_only
from strategies.catalogue import Defaults, get
from strategies.errors import InputError
from strategies.inputs import (
    as_classes,
    as_count,
    as_labels,
    as_matrix,
    as_positions,
    check_columns,
    coded,
    columns_of,
)
from strategies.problem import Labelling, Problem
from strategies.scoring import Strategy
from strategies.state import State


class Learner:
    """An active learner on the rows of X, which needs no label in advance.

    Parameters
    ----------
    X : array, DataFrame or sparse matrix
        A row for each point, with numbers on a like scale in every column.
    strategy : str or function
        A name such as "ueer" or "entropy[batch=10]", or `function(state, candidates)`.
    classes : list, optional
        Every class, in any coding. Without it, the classes are those told so far.
    model : str or scikit-learn classifier
        "logistic", "svm", "forest", "knn", "naive-bayes" or "mlp", with any settings.
    C : float
        The inverse strength of the logistic model's penalty.
    seed : int
        Of whatever the strategy draws at random.
    max_candidates : int, optional
        Score only so many random pool rows in each round.

    Examples
    --------
    >>> X = [[0.0], [1.0], [2.0], [3.0], [4.0]]
    >>> learner = Learner(X, "entropy")
    >>> learner.tell([0, 4], ["low", "high"])
    >>> learner.ask(1)
    array([2])
    >>> learner.predict([[3.5]]).tolist()
    ['high']
    """

    def __init__(
        self,
        X: Any,
        strategy: Any = "ueer",
        classes: Any = None,
        model: Any = "logistic",
        C: float = 100.0,
        seed: int = 0,
        *,
        max_candidates: int | None = None,
    ) -> None:
        self.strategy: Strategy = get(strategy, Defaults(model, C)).fresh()
        self._problem = Problem(read_only(as_matrix(X, "X")), as_count(seed, "seed"))
        self._columns = columns_of(X)
        self._fixed = classes is not None
        self._classes = as_classes(classes, "classes") if self._fixed else []
        if self._fixed and len(self._classes) < 2:
            raise InputError("classes must name at least two. Leave it out while they are unknown.")
        self._cap = max_candidates
        if max_candidates is not None:
            as_count(max_candidates, "max_candidates", least=1)
        self._told: dict[int, Any] = {}
        self._state: State | None = None
        # For each size of batch: the rows, and the strategy as that question has left it.
        self._asked: dict[int, tuple[Indices, Strategy]] = {}

    def __repr__(self) -> str:
        return (
            f"<Learner {self.strategy.name}: {len(self._told):,} of {self._problem.count:,} rows "
            f"labelled, {len(self._classes)} classes>"
        )

    def __copy__(self) -> "Learner":
        """A learner that goes its own way from here."""
        twin = object.__new__(Learner)
        vars(twin).update(vars(self), _told=dict(self._told), _asked=dict(self._asked))
        return twin

    @property
    def classes(self) -> np.ndarray:
        """The classes in sort order."""
        return np.array(self._classes)

    @property
    def labels(self) -> dict[int, Any]:
        """The labels told so far, by row."""
        return dict(self._told)

    @property
    def state(self) -> State:
        """What a strategy is given now."""
        if self._state is None:
            self._state = self._fitted(self._classes, self._told, ())
        return self._state

    def ask(self, n: int | None = None) -> Indices:
        """The positions in X of the `n` rows to label next, or of as many as are left.

        `n` is by default the strategy's batch size. Asking again gives the same rows.
        """
        n = self.strategy.batch if n is None else as_count(n, "n")
        if n not in self._asked:
            strategy = self.strategy.fresh()
            positions = strategy.pick(self.state, n, self._cap)
            self._asked[n] = self.state.pool_rows[positions], strategy
        self._asked[n] = self._asked.pop(n)  # the last question is the one that is remembered
        return self._asked[n][0].copy()

    def tell(self, rows: Any, labels: Any) -> None:
        """Give these positions in X their labels. They need not be the rows that were asked for.

        If any row or label is refused, none is taken.
        """
        if np.ndim(rows) == 0 and np.ndim(labels) == 0:
            rows, labels = [rows], [labels]
        rows = as_positions(rows, "rows", self._problem.count).tolist()
        new = dict(zip(rows, as_labels(labels, "labels", len(rows)), strict=True))
        for row in (row for row in rows if row in self._told):
            raise InputError(f"Row {row} has its label already: {self._told[row]!r}.")
        if not new:
            return
        classes = self._classes
        if not self._fixed:
            classes = as_classes([*classes, *new.values()], "labels")
        y = coded(list(new.values()), classes, "labels")
        if self._told and classes == self._classes:
            state = self.state.after_round(self.state.pool_rows.searchsorted(rows), y)
        else:
            sizes = self.state.sizes if self._told else ()
            state = self._fitted(classes, self._told | new, sizes)
        self._classes, self._state = classes, state
        self._told |= new
        if self._asked:
            self.strategy, self._asked = self._asked.popitem()[1][1], {}

    def rounds(self, answer: Callable[[Indices], Any], budget: int) -> Iterator[State]:
        """Ask for `budget` labels, which `answer(rows)` gives. Yields each round's last state."""
        left = min(as_count(budget, "budget"), len(self.state.pool_rows))
        self.strategy = self.strategy.fresh()
        while left:
            state = self.state
            # Nothing is asked twice here, so one copy of the strategy serves every round.
            positions = self.strategy.pick(state, min(self.strategy.batch, left), self._cap)
            rows, self._asked = state.pool_rows[positions], {}
            labels = np.asarray(answer(rows)).tolist()
            if self._fixed:  # the short way, which a run on a small pool notices
                y = coded(labels, self._classes, "labels")
                self._state = state.after_round(positions, y)
                self._told.update(zip(rows.tolist(), labels, strict=True))
            else:
                self.tell(rows, labels)
            left -= len(rows)
            yield self.state

    def scores(self, X: Any = None) -> Floats:
        """The strategy's score for each row of X, or else of the pool. Its memory is unchanged."""
        return self.strategy.fresh().scores(self.state, self._like_rows(X))

    def predict_proba(self, X: Any = None) -> Floats:
        """A row for each row of X, or else of the learner's own, and a column for each class."""
        P = self._candidates(X).P
        if len(self._classes) == 1:
            return np.ones((P.shape[1], 1))
        return (P[::-1] if len(P) == 2 else P).T.copy()

    def predict(self, X: Any = None) -> np.ndarray:
        """The likeliest class of each row of X, or else of the learner's own rows."""
        numbers = self.state.fit.predict(self._candidates(X).X)
        return self.classes[np.minimum(numbers, len(self._classes) - 1)]

    def _candidates(self, X: Any) -> Any:
        if not self._classes:
            raise InputError("No class is known yet, so nothing can be predicted. Tell a label.")
        return self.state.candidates(self._problem.X if X is None else self._like_rows(X))

    def _like_rows(self, X: Any) -> Any:
        check_columns("X", columns_of(X), "the learner's rows", self._columns)
        return None if X is None else as_matrix(X, "X", self._problem.features)

    def _fitted(self, classes: list[Any], told: dict[int, Any], sizes: tuple[int, ...]) -> State:
        rows, y = np.array(list(told), np.intp), coded(list(told.values()), classes, "labels")
        labelling = Labelling.of(self._problem, max(len(classes), 2), rows, y)
        return State(self.strategy.model.fit(labelling), sizes)
