"""One trial: the single path from a data set to a learning curve, for maps and the benchmark."""

from explorer.trial.curve import Trace, follow, run_strategy, state_after, steps, trace_of
from explorer.trial.projection import Projection, project
from explorer.trial.trial import Trial, make_trial

__all__ = [
    "Projection",
    "Trace",
    "Trial",
    "follow",
    "make_trial",
    "project",
    "run_strategy",
    "state_after",
    "steps",
    "trace_of",
]
