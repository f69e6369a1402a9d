"""See where active-learning strategies want to query.

bench      compare strategies on data sets
figure     a figure for a paper; `draw` puts one into your own matplotlib Axes
plot       a figure as a HoloViews object
explore    the explorer, in a notebook
suggest    the rows of your table to label next
Learner    ask and tell, for your own loop; `score` and `run` do one step and a whole run
strategy   a decorator that registers your function; so do `criterion`, `rule` and `model`

Each has its own help, and loads its libraries when it is first used. Every mistake in the input
raises a `PrefmapError`.

>>> import prefmap
>>> prefmap.bench("wdbc", strategies=["random", "entropy"], trials=5).table
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from explorer.app.notebook import explore
    from explorer.figures import draw, figure
    from explorer.plots import plot
    from explorer.report.benchmark import bench
    from explorer.suggest import suggest
    from strategies import Learner, PrefmapError, criterion, model, rule, run, score, strategy

__all__ = [
    "Learner",
    "PrefmapError",
    "bench",
    "criterion",
    "draw",
    "explore",
    "figure",
    "model",
    "plot",
    "rule",
    "run",
    "score",
    "strategy",
    "suggest",
]

_HOMES = {
    "bench": "explorer.report.benchmark",
    "draw": "explorer.figures",
    "explore": "explorer.app.notebook",
    "figure": "explorer.figures",
    "plot": "explorer.plots",
    "suggest": "explorer.suggest",
}


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module("importlib.metadata").version("prefmap")
    if name not in __all__:
        raise AttributeError(f"module 'prefmap' has no attribute {name!r}")
    return getattr(import_module(_HOMES.get(name, "strategies")), name)


def __dir__() -> list[str]:
    return __all__
