"""A strategy: a function from a state and candidates to scores, and what is said about it."""

import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from strategies.arrays import Floats
from strategies.errors import InputError, PluginError, StrategyError
from strategies.state import Candidates, State

Terms = dict[str, Floats]

# Scores this close, relative to their size, differ by rounding alone and count as a tie.
TIE = 5e-13


@dataclass(frozen=True)
class Strategy:
    """`fingerprint` is a hash of a user's code, and is empty for the strategies built in.

    A `flat` strategy prefers no place, and one that is `pool_only` cannot score other points.
    `find_best` is a shortcut to the position of the best candidate, and `parts` gives the terms
    behind the scores.
    """

    name: str
    function: Callable[[State, Candidates], Any]
    family: str
    summary: str
    formula: str = ""
    fingerprint: str = ""
    flat: bool = False
    pool_only: bool = False
    find_best: Callable[[State, Candidates], int] | None = None
    parts: Callable[[State, Candidates], Terms] | None = None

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
        state.rewind_rng()
        if not self.fingerprint:
            return self.function(state, candidates)
        with blamed_on(f"Strategy {self.name!r}", self.function):
            return one_number_each(self.function(state, candidates), len(candidates))

    def pick(self, state: State, max_candidates: int | None = None) -> int:
        """The position in the pool to query: the best of all, or of a seeded sample of them."""
        candidates, size = state.candidates(), len(state.pool_rows)
        if max_candidates is not None and max_candidates < size:
            rng = np.random.default_rng([state.problem.seed, len(state.labeled_rows), 1])
            candidates = candidates[np.sort(rng.choice(size, max_candidates, replace=False))]
        if self.find_best is None:
            best = first_best(self.scores(state, candidates))
        else:
            best = self.find_best(state, candidates)
        assert candidates.positions is not None
        return int(candidates.positions[best])

    def terms(self, state: State, candidates: Candidates) -> Terms:
        """What the scores are made of: a value for each candidate, or a row of them by label."""
        with blamed_on(f"Strategy {self.name!r}", self.function):
            return {"P(y|x)": candidates.P} | (self.parts(state, candidates) if self.parts else {})


def first_best(scores: Floats) -> int:
    best = scores.max()
    if np.isnan(best):
        raise StrategyError("A score is NaN, so no candidate is the best.")
    return int((scores >= best - TIE * abs(best)).argmax())


class _BadResult(Exception):
    pass


def one_number_each(result: Any, count: int) -> Floats:
    """Check what a user's function returned. Call it within `blamed_on`."""
    values = np.asarray(result)
    if values.dtype.kind not in "biuf":
        raise _BadResult(f"returned {type(result).__name__} values, not real numbers")
    if values.shape != (count,):
        raise _BadResult(f"returned shape {values.shape}, not ({count},): one for each candidate")
    if not np.isfinite(values).all():
        raise _BadResult(f"returned {'NaN' if np.isnan(values).any() else 'infinity'}")
    return values.astype(np.float64)


@contextmanager
def blamed_on(culprit: str, function: Any) -> Iterator[None]:
    """Turn whatever goes wrong in a user's function into one line that names it."""
    try:
        yield
    except StrategyError:
        raise
    except _BadResult as error:
        raise PluginError(f"{culprit} {error}.") from None
    except (Exception, SystemExit) as error:
        file = getattr(getattr(function, "__code__", function), "co_filename", None)
        lines = [f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == file]
        # In a worker, the code has lost its file's name and the module's globals have kept it.
        shown = getattr(function, "__globals__", {}).get("__file__", file)
        place = f" ({Path(str(shown)).name}, line {lines[-1]})" if lines else ""
        if "read-only" in str(error):
            raise PluginError(f"{culprit} writes to its input{place}. Work on a copy.") from error
        what = " ".join(str(error).split())[:300]
        raise PluginError(f"{culprit} raised {type(error).__name__}{place}: {what}") from error
