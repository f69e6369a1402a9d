"""The names of all strategies, criteria, rules and models, and the decorators that add to them."""

import inspect
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from strategies.errors import PluginError
from strategies.parameters import check_limits, declared
from strategies.refitting import Criterion, Refitting, Rule
from strategies.scoring import Strategy
from strategies.spelling import Limits, Plain, unknown
from strategies.usercode.reach import PLUGIN_PACKAGES, unwrapped
from strategies.usercode.two_classes import reads_two_rows_only

# What the name of a plug-in file's module starts with.
FILE_MODULE = "prefmap_plugin_"
_NAME = re.compile(r'[^\s,:"]([^,:"\n\r\t]{0,58}[^\s,:"])?')


@dataclass(frozen=True)
class ModelKind:
    """`function` makes a classifier from the parameters."""

    name: str
    function: Callable[..., Any]
    summary: str
    own: bool = False
    limits: Mapping[str, Limits] = field(default_factory=dict)

    @property
    def parameters(self) -> dict[str, Plain]:
        return declared(self.function)


STRATEGIES: dict[str, Strategy] = {}
CRITERIA: dict[str, Criterion] = {}
RULES: dict[str, Rule] = {}
MODELS: dict[str, ModelKind] = {}
TABLES: tuple[dict[str, Any], ...] = (STRATEGIES, CRITERIA, RULES, MODELS)
_KINDS = {"strategy": Strategy, "criterion": Criterion, "rule": Rule, "model": ModelKind}


def strategy(function: Any = None, /, *, name: str | None = None, **details: Any) -> Any:
    """Register `function(state, candidates) -> scores`. The largest score is queried.

    Keyword arguments with defaults are its parameters, which a name sets as in `mine[power=2]`.
    The docstring's first line is its summary.

    Parameters
    ----------
    name : str, optional
        By default the function's.
    **details
        formula : str
            Shown in "Why this point?".
        parts : function(state, candidates)
            A dict of the terms that are shown there, each with a value for each candidate.
        pool_only : bool
            True if it cannot score other points than the pool's, such as a grid.
        choose : function(state, candidates, n)
            Its own batch, as `n` indices into the candidates.
        limits : dict
            For a parameter, its range or its words: `{"power": (0, 4), "norm": ("l1", "l2")}`.

    Returns
    -------
    The function, unchanged.

    Examples
    --------
    >>> @strategy
    ... def cautious(state, candidates, power=1.0):
    ...     return candidates.entropy / candidates.squared_norm**power
    """
    return _decorator(STRATEGIES, "strategy", function, name, details)


def criterion(function: Any = None, /, *, name: str | None = None, **details: Any) -> Any:
    """Register `function(refit) -> V`, one value for each refitted model. Smaller is better.

    Parameters
    ----------
    name : str, optional
        By default the function's. Any rule makes it a strategy, as in `doubt:expected`.
    **details
        `formula` and `limits`, as for `strategy`.

    Returns
    -------
    The function, unchanged.

    Examples
    --------
    >>> @criterion
    ... def doubt(refit):
    ...     return (refit.pool_P.max(axis=0) < 0.8).sum(axis=1)
    """
    return _decorator(CRITERIA, "criterion", function, name, details)


def rule(function: Any = None, /, *, name: str | None = None, **details: Any) -> Any:
    """Register `function(P, V) -> cost`. Both have a row for each label. Smaller is better.

    Parameters
    ----------
    name : str, optional
        By default the function's. Any criterion makes it a strategy, as in `entropy:even`.
    **details
        `formula` and `limits`, as for `strategy`.

    Returns
    -------
    The function, unchanged.

    Examples
    --------
    >>> @rule
    ... def even(P, V):
    ...     return V.mean(axis=0)
    """
    return _decorator(RULES, "rule", function, name, details)


def model(function: Any = None, /, *, name: str | None = None, **details: Any) -> Any:
    """Register `function(**parameters)`, which returns an unfitted scikit-learn classifier.

    Parameters
    ----------
    name : str, optional
        By default the function's. It works wherever a model's does, as in `tree[depth=2]`.
    **details
        `limits`, as for `strategy`.

    Returns
    -------
    The function, unchanged.

    Examples
    --------
    >>> @model
    ... def tree(depth=3):
    ...     from sklearn.tree import DecisionTreeClassifier
    ...     return DecisionTreeClassifier(max_depth=depth)
    """
    return _decorator(MODELS, "model", function, name, details)


def compose(
    criterion: str, rule: str, name: str = "", family: str = "", summary: str = ""
) -> Strategy:
    """The strategy that scores −rule(P, criterion)."""
    judge, combine = look_up(CRITERIA, "criterion", criterion), look_up(RULES, "rule", rule)
    of_judge, of_rule = declared(judge.function), declared(combine.function)
    if both := of_judge.keys() & of_rule.keys():
        raise PluginError(
            f"The criterion {judge.name} and the rule {combine.name} both have a parameter "
            f"{min(both)}. Rename yours."
        )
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
        own=judge.own or combine.own,
        needs_weights=judge.needs_weights,
        two_rows_only=judge.own and reads_two_rows_only(judge.function),
        parts=refitting.terms,
        parameters=of_judge | of_rule,
        limits={**judge.limits, **combine.limits},
    )


def find(table: dict[str, Any], name: str) -> Any:
    """The entry of this name in any letter case, or None."""
    wanted = name.strip().lower()
    return table.get(name) or next((v for k, v in table.items() if k.lower() == wanted), None)


def look_up(table: dict[str, Any], kind: str, name: str) -> Any:
    if (entry := find(table, name)) is None:
        raise unknown(kind, name, table)
    return entry


def name_of(function: Any) -> str:
    inner = unwrapped(function)
    return getattr(inner, "__name__", type(inner).__name__).strip("<>")


def module_of(function: Any) -> str:
    return getattr(unwrapped(function), "__module__", None) or ""


def checked_name(what: str, name: Any) -> str:
    if not (isinstance(name, str) and _NAME.fullmatch(name)):
        raise PluginError(
            f"{name!r:.100} cannot name a {what}. "
            "Use up to 60 characters, with no comma, colon or double quote."
        )
    return name


def described(what: str, function: Any, name: str, **details: Any) -> Any:
    """The entry of a strategy, criterion, rule or model."""
    kind = _KINDS[what]
    if wrong := details.keys() - {one.name for one in fields(kind)}:
        raise PluginError(f"@{what} takes no {min(wrong)!r}. See help(prefmap.{what}).")
    if isinstance(function, type) and what != "model":
        function = function()  # a class stands for an object of it, whose attributes are its memory
    check_limits(name, function, details.get("limits", {}))
    own = not module_of(function).startswith("strategies.")
    summary = (inspect.getdoc(unwrapped(function)) or f"Your own {what}.").splitlines()[0]
    facts = {"name": checked_name(what, name), "function": function, "summary": summary, "own": own}
    if what == "strategy":
        facts |= {"family": "plug-in", "parameters": declared(function)}
        facts["two_rows_only"] = own and reads_two_rows_only(function)
    return kind(**facts | details)


def _decorator(
    table: dict[str, Any], what: str, function: Any, name: str | None, details: dict[str, Any]
) -> Any:
    if isinstance(function, str):
        function, name = None, function

    def register(function: Callable[..., Any]) -> Callable[..., Any]:
        entry = described(what, function, name or name_of(function), **details)
        if taken := find(table, entry.name):
            if not _redefines(entry.function, taken.function):
                raise PluginError(f"The {what} name {entry.name!r} is in use. Choose another.")
            del table[taken.name]
        table[entry.name] = entry
        if entry.own and hasattr(function, "__globals__"):
            PLUGIN_PACKAGES.add(function.__globals__.get("__name__", "").partition(".")[0])
        return function

    return register if function is None else register(function)


def _redefines(new: Any, old: Any) -> bool:
    """A notebook's cell may run again and a module be reloaded. In a file it is a slip."""
    same = module_of(new) == module_of(old) and name_of(new) == name_of(old)
    return same and not module_of(new).startswith(FILE_MODULE)
