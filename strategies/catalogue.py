"""Finding a strategy by its name."""

import strategies.builtin  # noqa: F401 (registers the built-in strategies)
from strategies.errors import InputError
from strategies.plugins import load_installed
from strategies.refitting import Criterion, Rule
from strategies.registry import CRITERIA, RULES, STRATEGIES, compose, look_up
from strategies.scoring import Strategy

_FAMILIES = (
    "baseline",
    "uncertainty",
    "error reduction",
    "variance reduction",
    "minimum loss increase",
    "maximum model change",
    "adaptive",
)


def names() -> list[str]:
    """Every registered strategy, family by family, with plug-ins last."""
    load_installed()
    place = {family: number for number, family in enumerate(_FAMILIES)}
    return sorted(STRATEGIES, key=lambda name: place.get(STRATEGIES[name].family, len(place)))


def criteria() -> dict[str, Criterion]:
    load_installed()
    return dict(CRITERIA)


def rules() -> dict[str, Rule]:
    load_installed()
    return dict(RULES)


def get(strategy: str | Strategy) -> Strategy:
    """The strategy for a name, for `criterion:rule` or for `skactiveml:Name`, in any case."""
    if isinstance(strategy, Strategy):
        return strategy
    if not isinstance(strategy, str):
        raise InputError(f"Give a strategy by its name, not as a {type(strategy).__name__}.")
    load_installed()
    first, colon, second = strategy.partition(":")
    if not colon:
        return look_up(STRATEGIES, "strategy", strategy)
    if first.strip().lower() == "skactiveml":
        from strategies.skactiveml import borrowed

        return borrowed(second.strip())
    return compose(first, second)
