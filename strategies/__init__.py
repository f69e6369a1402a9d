"""Pool-based active learning for logistic regression, with exact and fast refitting.

`score` and `run` take a strategy by name; `names()` lists them. The decorators `strategy`,
`criterion` and `rule` add your own, in the same way as those in `strategies.builtin`.
"""

from strategies.catalogue import criteria, get, names, rules
from strategies.errors import ConvergenceError, InputError, PluginError, StrategyError
from strategies.loop import Run, run, score, state_of, steps
from strategies.parallel import threads
from strategies.plugins import load_plugin
from strategies.refit import Refit
from strategies.registry import criterion, rule, strategy
from strategies.scoring import Strategy
from strategies.startup import warm_up
from strategies.state import Candidates, State

__all__ = [
    "Candidates",
    "ConvergenceError",
    "InputError",
    "PluginError",
    "Refit",
    "Run",
    "State",
    "Strategy",
    "StrategyError",
    "criteria",
    "criterion",
    "get",
    "load_plugin",
    "names",
    "rule",
    "rules",
    "run",
    "score",
    "state_of",
    "steps",
    "strategy",
    "threads",
    "warm_up",
]
