"""The names of all strategies, criteria and rules, and the decorators that add to them."""

import hashlib
import inspect
import marshal
import re
from collections.abc import Callable, Iterable
from difflib import get_close_matches
from typing import Any

from strategies.errors import InputError, PluginError
from strategies.refitting import Criterion, Refitting, Rule
from strategies.scoring import Strategy

STRATEGIES: dict[str, Strategy] = {}
CRITERIA: dict[str, Criterion] = {}
RULES: dict[str, Rule] = {}


def strategy(function: Any = None, /, *, name: str | None = None, **details: Any) -> Any:
    """Register `function(state, candidates) -> scores`. The largest score is queried.

    The docstring's first line is its summary. `details` are other fields of `Strategy`, such as
    `formula`, `family` and `pool_only`.
    """
    return _decorator(STRATEGIES, Strategy, function, name, {"family": "plug-in"} | details)


def criterion(function: Any = None, /, *, name: str | None = None, **details: Any) -> Any:
    """Register `function(refit) -> V`, one value for each refitted model. Smaller is better."""
    return _decorator(CRITERIA, Criterion, function, name, details)


def rule(function: Any = None, /, *, name: str | None = None, **details: Any) -> Any:
    """Register `function(P, V) -> cost`. Both have a row for each label. Smaller is better."""
    return _decorator(RULES, Rule, function, name, details)


def compose(
    criterion: str, rule: str, name: str = "", family: str = "", summary: str = ""
) -> Strategy:
    """The strategy that scores −rule(P, criterion)."""
    judge, combine = look_up(CRITERIA, "criterion", criterion), look_up(RULES, "rule", rule)
    refitting = Refitting(judge, combine)
    formula = (
        f"−{combine.formula},  V = {judge.formula}" if judge.formula and combine.formula else ""
    )
    return Strategy(
        name=name or f"{judge.name}:{combine.name}",
        function=refitting,
        family=family or "composed",
        summary=summary or f"{judge.summary} {combine.summary}",
        formula=formula,
        fingerprint=judge.fingerprint + combine.fingerprint,
        find_best=refitting.find_best,
        parts=refitting.terms,
    )


def look_up(table: dict[str, Any], kind: str, name: str) -> Any:
    by_lower_case = {known.lower(): entry for known, entry in table.items()}
    wanted = name.strip().lower()
    if wanted not in by_lower_case:
        raise unknown(kind, name, table)
    return by_lower_case[wanted]


def unknown(kind: str, name: str, known: Iterable[str]) -> InputError:
    known = list(known)
    close = get_close_matches(name.lower()[:100], known, n=1)
    guess = f" Did you mean {close[0]!r}?" if close else ""
    pairs = ", or write criterion:rule" if kind == "strategy" else ""
    return InputError(
        f"Unknown {kind} {name[:100]!r}.{guess} Choose from {', '.join(known)}{pairs}."
    )


def _decorator(
    table: dict[str, Any], kind: type, function: Any, name: str | None, details: dict[str, Any]
) -> Any:
    if isinstance(function, str):
        function, name = None, function

    def register(function: Callable[..., Any]) -> Callable[..., Any]:
        chosen, what = name or function.__name__, kind.__name__.lower()
        if not re.fullmatch(r"[^\s,:\"]([^,:\"\n\r\t]{0,58}[^\s,:\"])?", chosen):
            raise PluginError(
                f"{chosen[:100]!r} cannot name a {what}. "
                "Use up to 60 characters, with no comma, colon or double quote."
            )
        for taken in table.values():
            # Running a notebook's cell again replaces its strategy; anything else is a clash.
            if taken.name.lower() == chosen.lower() and not _redefines(function, taken.function):
                raise PluginError(f"The {what} name {chosen!r} is in use. Choose another.")
        summary = (inspect.getdoc(function) or f"Your own {what}.").splitlines()[0]
        facts = {"summary": summary, "fingerprint": _fingerprint(function)} | details
        table[chosen] = kind(name=chosen, function=function, **facts)
        return function

    return register if function is None else register(function)


def _redefines(new: Any, old: Any) -> bool:
    in_notebook = new.__module__ == getattr(old, "__module__", None) == "__main__"
    return in_notebook and new.__qualname__ == old.__qualname__


def _fingerprint(function: Callable[..., Any]) -> str:
    """A hash of the whole file that defines it, since it may call helpers there."""
    if function.__module__.startswith("strategies."):
        return ""
    function = inspect.unwrap(function)
    try:
        code = "".join(inspect.findsource(function)[0]).encode()
    except OSError:
        code = marshal.dumps(function.__code__)
    return hashlib.sha256(code).hexdigest()[:16]
