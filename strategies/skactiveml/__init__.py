"""Both ways between this core and scikit-activeml, which is imported only when it is needed.

`borrowed` runs its strategies here, and `QueryStrategy` runs ours in its loop.
"""

from importlib.util import find_spec
from typing import Any

from strategies.errors import InputError
from strategies.registry import look_up
from strategies.scoring import Strategy
from strategies.skactiveml.offers import OFFERS, PREFIX

__all__ = ["QueryStrategy", "borrowed", "is_installed", "summaries"]

HOW_TO_INSTALL = "Install it with: pip install scikit-activeml"


def is_installed() -> bool:
    return find_spec("skactiveml") is not None


def summaries() -> dict[str, str]:
    """Each strategy that can be borrowed, by its full name. This imports nothing."""
    return {PREFIX + name: offer.summary for name, offer in OFFERS.items()}


def borrowed(name: str) -> Strategy:
    """The strategy `skactiveml:name`."""
    offer = look_up(OFFERS, "scikit-activeml strategy", name)
    if not is_installed():
        raise InputError(f"{PREFIX}{offer.name} needs the skactiveml extra. {HOW_TO_INSTALL}")
    from strategies.skactiveml.borrowing import as_strategy

    return as_strategy(offer)


def __getattr__(name: str) -> Any:
    if name != "QueryStrategy":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    if not is_installed():
        raise ImportError(f"QueryStrategy needs the skactiveml extra. {HOW_TO_INSTALL}")
    from strategies.skactiveml.lending import QueryStrategy

    return QueryStrategy
