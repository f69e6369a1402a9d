"""Recognising a user's function that takes the tables by label for those of two classes.

With more classes it would run, and without a word score by the first one or two alone.
"""

import dis
from collections.abc import Callable
from typing import Any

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
