"""One trial: the single path from a data set to a learning curve, for maps and the benchmark."""

from explorer.trial.curve import (
    Trace,
    follow,
    reference,
    run_strategy,
    state_after,
    steps,
    trace_of,
)
from explorer.trial.projection import Projection, project
from explorer.trial.trial import Trial, default_measure, make_trial

__all__ = [
    "Projection",
    "Trace",
    "Trial",
    "default_measure",
    "follow",
    "make_trial",
    "project",
    "reference",
    "run_strategy",
    "state_after",
    "steps",
    "trace_of",
]
