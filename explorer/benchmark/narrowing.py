"""The part of a results file that settings ask for."""

from collections.abc import Mapping
from typing import Any

from explorer.benchmark.results import Results
from explorer.data import suites
from explorer.settings import View


def narrowed(results: Results, view: View | None, settings: Mapping[str, Any]) -> Results:
    """All of the results, unless a view or single settings choose among them."""
    changed = (view or View()).with_(**settings)
    sets, names, trials = (
        changed[name] if view or name in settings else None
        for name in ("dataset", "strategies", "trials")
    )
    if sets is not None:
        held = {
            suite: [name for name in members if name in results.datasets]
            for suite, members in suites().items()
        }
        sets = [name for item in sets for name in held.get(item.lower()) or [item]]
    budget = changed["budget"] if "budget" in settings else None
    return results.narrow(sets, names, trials, budget)
