"""From a name with its settings, or a function, to the strategy that runs."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial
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
from strategies.parameters import bound
from strategies.plugins import load_installed
from strategies.refitting import Criterion, Refitting, Rule
from strategies.registry import (
    CRITERIA,
    MODELS,
    RULES,
    STRATEGIES,
    ModelKind,
    compose,
    described,
    find,
    look_up,
    name_of,
)
from strategies.scoring import Strategy, weights_needed
from strategies.spelling import (
    MOST_ENTRIES,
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
    load_installed()
    return dict(CRITERIA)


def rules() -> dict[str, Rule]:
    load_installed()
    return dict(RULES)


def models() -> dict[str, ModelKind]:
    load_installed()
    return dict(MODELS)


def get(strategy: Any, defaults: Defaults | None = None) -> Strategy:
    """The strategy for a function, a name, `criterion:rule` or `skactiveml:Name`, in any case.

    Its name leaves out the settings that equal the `defaults`.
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
        found = look_up(STRATEGIES, "strategy", base)
    elif first.strip().lower() == "skactiveml":
        found = their_strategy(second.strip())
    else:
        found = compose(first, second)
    return _with_settings(found, settings, defaults)


def expand(items: Any, defaults: Defaults | None = None) -> list[str]:
    """The canonical name of each entry, once. Lists in a name are opened, and functions named.

    A dict gives the names for its functions.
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
    if isinstance(model, str):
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


def _of_function(function: Any) -> Strategy:
    for known in STRATEGIES.values():
        if known.function is function or type(known.function) is function:
            return known
    return described("strategy", function, name_of(function), family=_PASSED)


def _registered(function: Any, name: str | None, taken: set[str]) -> str:
    """A name by which `get` finds the function."""
    if name is None and isinstance(function, partial) and not function.args:
        keywords, inner = function.keywords, _of_function(function.func)
        try:
            spelt = {key: spell_value(value) for key, value in keywords.items()}
            plain = read_settings("", spelt, inner.parameters, inner.limits) == keywords
        except (InputError, ValueError):
            plain = False
        if plain:
            return join_name(_registered(function.func, None, taken), keywords)
    known = _of_function(function)
    if name is None and STRATEGIES.get(known.name) is known:
        return known.name
    chosen, number = name or known.name, 1
    while (other := find(STRATEGIES, chosen)) and (other.family != _PASSED or chosen in taken):
        if name is not None:
            raise PluginError(f"The strategy name {name!r} is in use. Choose another.")
        number += 1
        chosen = f"{known.name}-{number}"
    STRATEGIES[chosen] = described("strategy", function, chosen, family=_PASSED)
    return chosen


def _with_settings(base: Strategy, given: Mapping[str, str], defaults: Defaults | None) -> Strategy:
    run, own = defaults or Defaults(), base.parameters
    left_out = {*own, "spread"} if base.choose else own
    common = {name: value for name, value in _COMMON.items() if name not in left_out}
    limits = {name: _COMMON_LIMITS[name] for name in common} | dict(base.limits)
    values = read_settings(base.name, given, {**own, **common}, limits)
    shared = {name: values.pop(name) for name in common if name in values}
    C, alpha = as_strengths(run.C, run.alpha)
    usual: dict[str, Any] = {
        "model": get_model(run.model),
        "C": C,
        "batch": as_count(run.batch, "batch", 1),
    }
    chosen: dict[str, Any] = {**usual, "spread": USUAL_SPREAD, **shared}

    model = get_model(shared["model"]) if "model" in shared else chosen["model"]
    if isinstance(model, Logistic):
        model = Logistic(chosen["C"])
    elif "C" in shared or ("model" not in shared and C != Defaults.C):
        cure = "Write svm[C=10]." if model.name.startswith("svm") else "Leave it out."
        raise InputError(f"C belongs to the logistic model, not to {model.name}. {cure}")
    elif base.needs_weights:
        raise weights_needed(base.name, model)

    function, parts, inherited = base.function, base.parts, {}
    if isinstance(function, Refitting):
        inherited = {"alpha": alpha} if function.criterion.name == "combined" else {}
        function = function.with_values(inherited | values)
        parts = function.terms
    else:
        function, parts = bound(function, values), bound(parts, values)

    # Without the run's defaults, none of its settings can be told to be redundant.
    spelt = values | shared | ({"model": model.name} if "model" in shared else {})
    redundant = {k: v for k, v in own.items() if k not in inherited} | {"spread": USUAL_SPREAD}
    if defaults is not None:
        redundant |= {**usual, "model": usual["model"].name, **inherited}
    redundant |= {k: v for k, v in own.items() if k in _COMMON}
    spelt = {k: v for k, v in spelt.items() if k not in redundant or v != redundant[k]}
    return replace(
        base,
        name=join_name(base.name, spelt),
        base=base.name,
        function=function,
        parts=parts,
        choose=bound(base.choose, values),
        model=model,
        batch=chosen["batch"],
        spread=chosen["spread"],
        settled=defaults is not None,
    )
