"""A strategy's name under a run's settings."""

from typing import Any

import strategies
from explorer.settings import RunSettings


def entry(strategy: Any, settings: RunSettings) -> strategies.Strategy:
    """The strategy with the run's model, C, batch and alpha, wherever its name sets none."""
    return strategies.get(strategy, _defaults(settings))


def canonical(items: Any, settings: RunSettings) -> list[str]:
    """One name for each entry of a list of names and functions, less what the run says anyway."""
    return strategies.expand(items, _defaults(settings))


def _defaults(settings: RunSettings) -> strategies.Defaults:
    return strategies.Defaults(settings.model, settings.C, settings.batch, settings.alpha)
