"""One trial: the single path from a data set to a learning curve, for maps and the benchmark."""

from explorer.trial.curve import (
    Trace,
    follow,
    learner_after,
    reference,
    reference_levels,
    run_strategy,
    steps,
    trace_of,
)
from explorer.trial.entries import canonical, entry
from explorer.trial.projection import Projection, project
from explorer.trial.trial import Trial, default_measure, make_trial

__all__ = [
    "Projection",
    "Trace",
    "Trial",
    "canonical",
    "default_measure",
    "entry",
    "follow",
    "learner_after",
    "make_trial",
    "project",
    "reference",
    "reference_levels",
    "run_strategy",
    "steps",
    "trace_of",
]
