"""What `import strategies` offers."""

from strategies.catalogue import (
    Defaults,
    criteria,
    expand,
    get,
    get_model,
    model_name,
    models,
    names,
    rules,
)
from strategies.errors import ConvergenceError, InputError, PluginError, PrefmapError, StrategyError
from strategies.fitting import Refit
from strategies.learner import Learner
from strategies.loop import Run, run, score, state_of
from strategies.parallel import threads
from strategies.plugins import load_plugin
from strategies.registry import criterion, model, rule, strategy
from strategies.scoring import Strategy
from strategies.spelling import baseline_of, split_name
from strategies.startup import warm_up
from strategies.state import Candidates, State

__all__ = [
    "Candidates",
    "ConvergenceError",
    "Defaults",
    "InputError",
    "Learner",
    "PluginError",
    "PrefmapError",
    "Refit",
    "Run",
    "State",
    "Strategy",
    "StrategyError",
    "baseline_of",
    "criteria",
    "criterion",
    "expand",
    "get",
    "get_model",
    "load_plugin",
    "model",
    "model_name",
    "models",
    "names",
    "rule",
    "rules",
    "run",
    "score",
    "split_name",
    "state_of",
    "strategy",
    "threads",
    "warm_up",
]
