"""A strategy: a function from a state and candidates to scores, with the settings it runs under."""

import pickle
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any

import numpy as np

from strategies.arrays import Floats, Indices, lazy
from strategies.batches import USUAL_SPREAD, best_of, check_shortlist, copy_numbers, spread_over
from strategies.blame import BadResult, blamed_on, one_number_each
from strategies.errors import InputError, NeedsTwoClasses, NeedsWeights, PluginError
from strategies.fitting import Model
from strategies.logistic.model import Logistic
from strategies.refitting import Refitting
from strategies.spelling import Limits, Plain, baseline_of
from strategies.state import Candidates, State
from strategies.usercode.copying import copied, packed
from strategies.usercode.fingerprint import fingerprint

Terms = dict[str, Floats]


@dataclass(frozen=True)
class Strategy:
    """`name` is `base` with its settings. One that is `own` holds a user's code.

    A `flat` strategy prefers no place, and one that is `pool_only` cannot score other points.
    `choose(state, candidates, n)` gives its own batch, as indices into the candidates, and `parts`
    the terms behind its scores. `version` names code that it relies on and that may change.
    Once it is `settled`, it has the model, C and batch of a run, and takes no other's.
    """

    name: str
    function: Callable[[State, Candidates], Any]
    family: str
    summary: str
    formula: str = ""
    own: bool = False
    version: str = ""
    flat: bool = False
    pool_only: bool = False
    needs_weights: bool = False
    two_rows_only: bool = False
    choose: Callable[[State, Candidates, int], Any] | None = None
    parts: Callable[[State, Candidates], Terms] | None = None
    parameters: Mapping[str, Plain] = field(default_factory=dict)
    limits: Mapping[str, Limits] = field(default_factory=dict)
    base: str = ""
    model: Model = field(default_factory=Logistic)
    batch: int = 1
    spread: int = USUAL_SPREAD
    settled: bool = False

    @property
    def baseline(self) -> str:
        return baseline_of(self.name)

    @property
    def C(self) -> float | None:
        return self.model.C if isinstance(self.model, Logistic) else None

    @property
    def is_slow(self) -> bool:
        """Whether each score takes refits in a plain loop. They can be made piece by piece."""
        return isinstance(self.function, Refitting) and not isinstance(self.model, Logistic)

    @lazy
    def fingerprint(self) -> str:
        """A hash of all the code and values from outside prefmap that its queries depend on."""
        reached = [self.function, self.choose] * self.own + [self.model] * self.model.own
        return fingerprint(*reached, self.version) if reached or self.version else ""

    def fresh(self) -> "Strategy":
        """A copy with a memory of its own: whatever its code reaches is copied too."""
        if not self.own:
            return self
        with blamed_on(f"Copying strategy {self.name!r} for a run", None):
            function, choose, parts = copied((self.function, self.choose, self.parts))
        return replace(self, function=function, choose=choose, parts=parts)

    def __reduce__(self) -> tuple[Any, ...]:
        """A user's code travels by value, so that a worker need not be able to import it."""
        values = tuple(getattr(self, one.name) for one in fields(self))
        return (_unpacked, (packed(values),)) if self.own or self.model.own else (Strategy, values)

    def scores(self, state: State, candidates: Any = None) -> Floats:
        """One score for each candidate, or for each pool row. The largest is queried."""
        if not isinstance(candidates, Candidates):
            candidates = state.candidates(candidates)
        if not len(candidates):
            return np.empty(0)
        if not len(state.pool_rows):
            raise InputError("The pool is empty, so there is nothing to choose from.")
        if self.pool_only and candidates.positions is None:
            raise InputError(f"Strategy {self.name!r} can score the pool alone, not other points.")
        return self._call(self.function, state, candidates, check=one_number_each)

    def terms(self, state: State, candidates: Candidates) -> Terms:
        """What the scores are made of: a value for each candidate, or a row of them by label."""
        parts = self._call(self.parts, state, candidates, check=_terms) if self.parts else {}
        return {"P(y|x)": candidates.P} | parts

    def pick(self, state: State, count: int = 1, max_candidates: int | None = None) -> Indices:
        """The pool's positions to query, from all of them or from a seeded sample."""
        candidates, size = state.candidates(), len(state.pool_rows)
        count = min(count, size)
        if not count:
            return np.empty(0, np.intp)
        if max_candidates is not None and max(max_candidates, count) < size:
            sample = _rng(state).choice(size, max(max_candidates, count), replace=False)
            candidates = candidates[np.sort(sample)]
        assert candidates.positions is not None
        return candidates.positions[self.pick_among(state, candidates, count)]

    def pick_among(self, state: State, candidates: Candidates, count: int) -> Indices:
        """A batch, as indices into these candidates."""
        if self.choose is not None:
            return self._call(self.choose, state, candidates, count, check=_indices(count))
        if count == 1 or self.spread == 1 or self.flat:
            return self._best(state, candidates, count)
        return self._spread(state, candidates, count)

    def _spread(self, state: State, candidates: Candidates, count: int) -> Indices:
        rows = candidates.points.rows
        copies = copy_numbers(candidates.X) if rows is None else state.once(copy_numbers)[rows]
        distinct = np.sort(np.unique(copies, return_index=True)[1])
        if len(distinct) <= count:
            order = self._best(state, candidates, len(candidates))
            return order[np.argsort(~np.isin(order, distinct), kind="stable")][:count]
        size = min(self.spread * count, len(distinct))
        check_shortlist(size, count)
        shortlist = distinct[self._best(state, candidates[distinct], size)]
        return shortlist[spread_over(candidates[shortlist].X, count)]

    def _best(self, state: State, candidates: Candidates, count: int) -> Indices:
        if isinstance(self.function, Refitting):
            scores = self._call(self.function.leading, state, candidates, count)
        else:
            scores = self.scores(state, candidates)
        # A model that has seen one class at most may score all alike. The file's order is no guide.
        alike = scores[0] == scores[-1] > -np.inf and not np.ptp(scores)
        if alike and len(set(state.labeled_classes)) < 2:
            return _rng(state).permutation(len(scores))[:count]
        return best_of(scores, count)

    def _call(
        self, function: Any, state: State, candidates: Candidates, *more: Any, check: Any = None
    ) -> Any:
        state.rewind_rng()
        try:
            if not (self.own or self.version):
                return function(state, candidates, *more)
            if self.two_rows_only:
                instead = "all rows, or take the row from a parameter"
                state.check_two_classes("only the rows P[0] or P[1]", instead)
            with blamed_on(f"Strategy {self.name!r}", function):
                result = function(state, candidates, *more)
                return check(result, len(candidates)) if check else result
        except NeedsWeights:
            raise weights_needed(self.name, state.fit.model) from None
        except NeedsTwoClasses as error:
            kind = PluginError if self.own else InputError
            raise kind(f"Strategy {self.name!r} {error}") from None


def weights_needed(name: str, model: Model) -> InputError:
    return InputError(
        f"{name} needs the weights of the logistic model, and {model.name} has none. "
        "Use a strategy that needs only probabilities, such as entropy or eer."
    )


def _rng(state: State) -> np.random.Generator:
    return np.random.default_rng([state.problem.seed, len(state.labeled_rows), 1])


def _indices(count: int) -> Callable[[Any, int], Indices]:
    def check(result: Any, size: int) -> Indices:
        chosen = np.asarray(result)
        fits = chosen.dtype.kind in "iu" and chosen.shape == (count,)
        if not fits or len(set(chosen.tolist()) & set(range(size))) < count:
            raise BadResult(f"did not choose {count} different indices into the candidates")
        return chosen

    return check


def _terms(result: Any, size: int) -> Terms:
    terms = result.items() if isinstance(result, Mapping) else None
    if terms is None or any(np.shape(values)[-1:] != (size,) for _, values in terms):
        raise BadResult("has `parts` that are not a dict with a value for each candidate")
    return {str(name): np.asarray(values, float) for name, values in terms}


def _unpacked(values: bytes) -> Strategy:
    return Strategy(*pickle.loads(values))
