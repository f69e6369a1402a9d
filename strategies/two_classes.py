"""Recognising a user's function that takes the tables by label for those of two classes.

With more classes it would run, and without a word score by the first one or two alone.
"""

import dis
from collections.abc import Callable
from dataclasses import fields
from typing import Any

from strategies.arrays import Floats, Indices
from strategies.errors import PluginError, for_two_classes
from strategies.scoring import Strategy
from strategies.state import Candidates, State
from strategies.usercode.reach import code_blocks, code_of

_TABLES = {"P", "log_P", "pool_P", "pool_log_P"}


def reads_two_rows_only(function: Callable[..., Any]) -> bool:
    """Whether its own code uses such a table, and never but as `P[0]` or `P[1]`."""
    code = code_of(function)
    blocks = code_blocks(code) if code else ()
    steps = [step for block in blocks for step in dis.get_instructions(block)]
    if any(step.argval in ("binary", "labels") for step in steps):  # it looks at the classes
        return False
    uses = [
        index.argval in (0, 1) and (then.opname == "BINARY_SUBSCR" or then.argrepr == "[]")
        for step, index, then in zip(steps, steps[1:], steps[2:], strict=False)
        if "LOAD" in step.opname
        and _TABLES & set(step.argrepr.split(", "))
        and not (index.opname.startswith("STORE") and index.argval in _TABLES)  # P = candidates.P
    ]
    return bool(uses) and all(uses)


class TwoClassStrategy(Strategy):
    """Refuses a state with more classes."""

    def scores(self, state: State, candidates: Any = None) -> Floats:
        self._check(state)
        return super().scores(state, candidates)

    def pick_among(self, state: State, candidates: Candidates, count: int) -> Indices:
        self._check(state)
        return super().pick_among(state, candidates, count)

    def _check(self, state: State) -> None:
        if (count := len(state.labels)) > 2:
            instead = "all rows, or take the row from a parameter"
            error = for_two_classes("only the rows P[0] or P[1]", count, instead)
            raise PluginError(f"Strategy {self.name!r} {error}")

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, super().__reduce__()


def _unpickled(make: Callable[..., Strategy], arguments: tuple[Any, ...]) -> TwoClassStrategy:
    plain = make(*arguments)
    return TwoClassStrategy(*(getattr(plain, one.name) for one in fields(plain)))
