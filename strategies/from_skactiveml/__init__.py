"""Strategies of scikit-activeml, which is imported only when one of them is used."""

from importlib.util import find_spec

from strategies.errors import InputError
from strategies.from_skactiveml.setups import PREFIX, SETUPS
from strategies.registry import look_up
from strategies.scoring import Strategy

HOW_TO_INSTALL = "Install it with: pip install scikit-activeml"


def is_installed() -> bool:
    return find_spec("skactiveml") is not None


def summaries() -> dict[str, str]:
    """The summary of each, by its full name. This imports nothing."""
    return {PREFIX + name: setup.summary for name, setup in SETUPS.items()}


def their_strategy(name: str) -> Strategy:
    """The strategy `skactiveml:name`."""
    setup = look_up(SETUPS, "scikit-activeml strategy", name)
    if not is_installed():
        raise InputError(f"{PREFIX}{setup.name} needs the skactiveml extra. {HOW_TO_INSTALL}")
    from strategies.from_skactiveml.adapter import as_strategy

    return as_strategy(setup)
