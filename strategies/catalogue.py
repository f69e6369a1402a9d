"""From a name with its settings, or a function, to the strategy that runs."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from types import FunctionType
from typing import Any

import strategies.builtin  # noqa: F401 (registers the built-in strategies)
from strategies.batches import USUAL_SPREAD
from strategies.blame import blamed_on
from strategies.classifier import Classifier
from strategies.errors import InputError, PluginError
from strategies.fitting import Model
from strategies.from_skactiveml import their_strategy
from strategies.inputs import as_count, as_strengths
from strategies.logistic.model import Logistic
from strategies.parameters import bound, declared
from strategies.plugins import load_installed
from strategies.refitting import Criterion, Refitting, Rule
from strategies.registry import (
    CRITERIA,
    MODELS,
    RULES,
    STRATEGIES,
    ModelKind,
    checked_name,
    compose,
    described,
    find,
    look_up,
    name_of,
)
from strategies.scoring import Strategy, weights_needed
from strategies.spelling import (
    MOST_ENTRIES,
    PROTOCOL,
    Limits,
    join_name,
    read_settings,
    spell_value,
    split_name,
    unfolded,
)

_FAMILIES = (
    "baseline",
    "uncertainty",
    "error reduction",
    "variance reduction",
    "minimum loss increase",
    "maximum model change",
    "adaptive",
    "information gain",
    "belief",
)
_COMMON = {"model": "logistic", "C": 100.0, "batch": 1, "spread": USUAL_SPREAD}
_COMMON_LIMITS: dict[str, Limits] = {
    "model": (),
    "C": (1e-6, 1e8),
    "batch": (1, 1000),
    "spread": (1, 100),
}
# The family of functions that were passed without a decorator. A later one takes over the name.
_PASSED = "your function"


@dataclass(frozen=True)
class Defaults:
    """The run's settings, which hold for a strategy unless its name has others."""

    model: Any = "logistic"
    C: float = 100.0
    batch: int = 1
    alpha: float = 1.0


def names() -> list[str]:
    """Every registered strategy, family by family, with plug-ins last."""
    load_installed()
    place = {family: number for number, family in enumerate(_FAMILIES)}

    def rank(name: str) -> tuple[bool, int]:
        return STRATEGIES[name].own, place.get(STRATEGIES[name].family, len(place))

    return sorted(STRATEGIES, key=rank)


def criteria() -> dict[str, Criterion]:
    """Every registered criterion, by name."""
    load_installed()
    return dict(CRITERIA)


def rules() -> dict[str, Rule]:
    """Every registered rule, by name."""
    load_installed()
    return dict(RULES)


def models() -> dict[str, ModelKind]:
    """Every registered model, by name."""
    load_installed()
    return dict(MODELS)


def get(strategy: Any, defaults: Defaults | None = None) -> Strategy:
    """Look a strategy up.

    Parameters
    ----------
    strategy : str or function
        A name in any letter case, `criterion:rule` or `skactiveml:Name`, with any settings.
    defaults : Defaults, optional
        The run's settings.

    Returns
    -------
    Strategy, whose name leaves out the settings that it would have anyway

    Examples
    --------
    >>> get("UEER[batch=5, C=100]", Defaults()).name
    'ueer[batch=5]'
    """
    if isinstance(strategy, Strategy):
        if strategy.settled or defaults is None:
            return strategy
        bare = replace(strategy, name=strategy.base or strategy.name)
        given = split_name(strategy.name)[1] if strategy.name != bare.name else {}
        return _with_settings(bare, given, defaults)
    load_installed()
    if callable(strategy):
        return _with_settings(_of_function(strategy), {}, defaults)
    if not isinstance(strategy, str):
        kind = type(strategy).__name__
        raise InputError(f"Give a strategy by its name or as a function, not as a {kind}.")
    if found := find(STRATEGIES, strategy):
        return _with_settings(found, {}, defaults)
    base, settings = split_name(strategy)
    first, colon, second = base.partition(":")
    if not colon:
        if not find(STRATEGIES, base):
            _refuse_half(find(CRITERIA, base), find(RULES, base))
        found = look_up(STRATEGIES, "strategy", base)
    elif first.strip().lower() == "skactiveml":
        found = their_strategy(second.strip())
    else:
        found = compose(first, second)
    return _with_settings(found, settings, defaults)


def expand(items: Any, defaults: Defaults | None = None) -> list[str]:
    """Name each entry of a list of strategies, so that `get` finds it.

    Parameters
    ----------
    items : list or dict
        Names, which may hold lists of values, and functions. A dict's keys name its functions.
    defaults : Defaults, optional
        The run's settings.

    Returns
    -------
    list with the canonical name of each entry, once

    Examples
    --------
    >>> expand(["ueer[C=[1,100]]", "ueer"], Defaults())
    ['ueer[C=1]', 'ueer']
    """
    load_installed()
    if isinstance(items, str | Strategy) or callable(items):
        items = [items]
    if not isinstance(items, Iterable):
        raise InputError(f"Give the strategies as a list, not as a {type(items).__name__}.")
    found: list[str] = []
    for name, item in items.items() if isinstance(items, Mapping) else ((None, i) for i in items):
        if isinstance(item, Strategy):
            item = item.name
        elif callable(item):
            item = _registered(item, name, {split_name(taken)[0] for taken in found})
        plain = not isinstance(item, str) or find(STRATEGIES, item)
        found += [get(one, defaults).name for one in ([item] if plain else unfolded(item))]
    if len(found := list(dict.fromkeys(found))) > MOST_ENTRIES:
        raise InputError(f"These make {len(found)} strategies, and the limit is {MOST_ENTRIES}.")
    return found


def get_model(model: Any) -> Model:
    """The model for a name with its settings, or for a scikit-learn classifier."""
    load_installed()
    if isinstance(model, FunctionType) and (decorated := _entry_of(MODELS, model)):
        model = decorated.name
    if not isinstance(model, str):
        return _of_estimator(model, type(model).__name__, own=True)
    base, settings = split_name(model)
    kind = look_up(MODELS, "model", base)
    values = read_settings(kind.name, settings, kind.parameters, kind.limits)
    name = join_name(kind.name, {k: v for k, v in values.items() if v != kind.parameters[k]})
    with blamed_on(f"Model {name!r}", kind.function):
        return _of_estimator(kind.function(**values), name, own=kind.own)


def model_name(model: Any) -> str:
    """A model's canonical name. A classifier goes by its class's, until another takes it."""
    found = get_model(model)
    if isinstance(model, str | FunctionType):
        return found.name
    taken = find(MODELS, found.name)
    name = f"my-{found.name}" if taken and not taken.own else found.name
    MODELS[name] = ModelKind(name, lambda: model, "Your own classifier.", own=True)
    return name


def _of_estimator(estimator: Any, name: str, *, own: bool) -> Model:
    if isinstance(estimator, Model):
        return estimator
    scores = hasattr(estimator, "predict_proba") or hasattr(estimator, "decision_function")
    if isinstance(estimator, type) or not (scores and hasattr(estimator, "get_params")):
        raise InputError(
            f"A model is a name, or a scikit-learn classifier with predict_proba or "
            f"decision_function, such as SVC(). {repr(estimator)[:80]} is neither."
        )
    return Classifier(name, estimator, own)


def _entry_of(table: dict[str, Any], function: Any) -> Any:
    """The entry that a decorator has made of this function or class, or None."""
    for entry in table.values():
        decorated = getattr(entry, "family", "") != _PASSED
        if decorated and (entry.function is function or type(entry.function) is function):
            return entry
    return None


def _refuse_half(criterion: Criterion | None, rule: Rule | None) -> None:
    if criterion:
        raise InputError(f"{criterion.name} is a criterion. Add a rule: {criterion.name}:expected.")
    if rule:
        raise InputError(f"{rule.name} is a rule. Add a criterion: entropy:{rule.name}.")


def _of_function(function: Any) -> Strategy:
    if known := _entry_of(STRATEGIES, function):
        return known
    _refuse_half(_entry_of(CRITERIA, function), _entry_of(RULES, function))
    if isinstance(function, partial) and (known := _entry_of(STRATEGIES, function.func)):
        return replace(
            known,
            function=function,
            family=_PASSED,
            parameters=declared(function),
            choose=bound(known.choose, function.keywords),
            parts=bound(known.parts, function.keywords),
        )
    return described("strategy", function, name_of(function), family=_PASSED)


def _registered(function: Any, name: str | None, taken: set[str]) -> str:
    """A name by which `get` finds the function. It leaves those that are `taken` to others."""
    if name is None and isinstance(function, partial) and _can_be_spelt(function):
        return join_name(_registered(function.func, None, taken), function.keywords)
    entry = _of_function(function)
    chosen, number = checked_name("strategy", name or entry.name), 1
    while other := find(STRATEGIES, chosen):
        if other is entry:
            return entry.name
        if other.family == _PASSED and (other.function is entry.function or chosen not in taken):
            break
        if name is not None:
            raise PluginError(f"The strategy name {name!r} is in use. Choose another.")
        number += 1
        chosen = f"{entry.name}-{number}"
    STRATEGIES[chosen] = replace(entry, name=chosen, family=_PASSED)
    return chosen


def _can_be_spelt(function: partial[Any]) -> bool:
    """Whether a name with settings would give the function just these keywords."""
    if function.args:
        return False
    spelt = {name: spell_value(value) for name, value in function.keywords.items()}
    try:
        return _read(_of_function(function.func), spelt) == (function.keywords, {})
    except ValueError:  # ours, or numpy's for an array that is compared
        return False


def _read(base: Strategy, given: Mapping[str, str]) -> tuple[dict[str, Any], dict[str, Any]]:
    """The values for the strategy's own parameters, and those that any strategy takes."""
    own = base.parameters
    left_out = {*own, "spread"} if base.choose else own
    common = {name: value for name, value in _COMMON.items() if name not in left_out}
    limits = {name: _COMMON_LIMITS[name] for name in common} | dict(base.limits)
    values = read_settings(base.name, given, {**own, **common}, limits)
    shared = {name: values.pop(name) for name in common if name in values}
    if clash := values.keys() & PROTOCOL:  # its baseline would take it for the run's
        raise InputError(
            f"In a name, {min(clash)} is a setting of the run. "
            f"Rename that parameter of {base.name} to set it here."
        )
    return values, shared


def _model_for(base: Strategy, shared: Mapping[str, Any], run_model: Model, run_C: float) -> Model:
    model = get_model(shared["model"]) if "model" in shared else run_model
    if isinstance(model, Logistic):
        return Logistic(shared.get("C", run_C))
    if "C" in shared or ("model" not in shared and run_C != Defaults.C):
        cure = "Write svm[C=10]." if model.name.startswith("svm") else "Leave it out."
        raise InputError(f"C belongs to the logistic model, not to {model.name}. {cure}")
    if base.needs_weights:
        raise weights_needed(base.name, model)
    return model


def _with_settings(base: Strategy, given: Mapping[str, str], defaults: Defaults | None) -> Strategy:
    run = defaults or Defaults()
    values, shared = _read(base, given)
    C, alpha = as_strengths(run.C, run.alpha)
    run_model, batch = get_model(run.model), as_count(run.batch, "batch", 1)
    model = _model_for(base, shared, run_model, C)

    function, parts, inherited = base.function, base.parts, {}
    if isinstance(function, Refitting):
        inherited = {"alpha": alpha} if function.criterion.name == "combined" else {}
        function = function.with_values(inherited | values)
        parts = function.terms
    else:
        function, parts = bound(function, values), bound(parts, values)

    usual = {"spread": USUAL_SPREAD} | {
        name: value for name, value in base.parameters.items() if name not in inherited
    }
    if defaults is not None:  # or else none of the run's settings can be told to be redundant
        usual |= {"model": run_model.name, "C": C, "batch": batch, **inherited}
    settings = values | shared | ({"model": model.name} if "model" in shared else {})
    spelt = {name: value for name, value in settings.items() if (name, value) not in usual.items()}
    return replace(
        base,
        name=join_name(base.name, spelt),
        base=base.name,
        function=function,
        parts=parts,
        choose=bound(base.choose, values),
        model=model,
        batch=shared.get("batch", batch),
        spread=shared.get("spread", USUAL_SPREAD),
        settled=defaults is not None,
    )
