"""Running a strategy on a trial, and the learning curve that results."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

import strategies
from explorer.trial.trial import Trial


@dataclass(frozen=True, eq=False)
class Trace:
    """The pool positions queried, and test accuracy before the first query and after each."""

    queried: NDArray[np.int64]
    accuracy: NDArray[np.float64]
    balanced_accuracy: NDArray[np.float64]

    @property
    def alc(self) -> float:
        return float(self.accuracy.mean())


def steps(trial: Trial, strategy: str | strategies.Strategy) -> Iterable[strategies.State]:
    """The states of a run as they are computed, for a caller that may stop midway."""
    strategy, run = strategies.get(strategy), trial.settings
    return strategies.steps(
        strategy,
        trial.X,
        trial.y,
        initial=trial.start,
        budget=run.budget,
        C=run.C,
        alpha=run.alpha,
        max_candidates=run.candidates,
        seed=trial.seed_for(f"strategy {strategy.name}"),
    )


def state_after(trial: Trial, queried: Sequence[int], strategy: str = "") -> strategies.State:
    """The state that a run of `strategy` is in once these pool positions have been queried."""
    run = trial.settings
    return strategies.state_of(
        trial.X,
        trial.y,
        [*trial.start, *queried],
        C=run.C,
        alpha=run.alpha,
        seed=trial.seed_for(f"strategy {strategy}"),
    )


def run_strategy(trial: Trial, strategy: str | strategies.Strategy) -> Trace:
    return trace_of(trial, steps(trial, strategy))


def follow(trial: Trial, queried: Sequence[int]) -> Trace:
    """The learning curve of queries that someone else chose."""
    return trace_of(trial, (state_after(trial, queried[:n]) for n in range(len(queried) + 1)))


def trace_of(trial: Trial, states: Iterable[strategies.State]) -> Trace:
    positive = trial.y_test > 0
    hits = []
    for state in states:
        said_positive = state.margin(trial.X_test) > 0
        true_positives = np.count_nonzero(said_positive & positive)
        hits.append((true_positives, np.count_nonzero(said_positive) - true_positives))
    true_positives, false_positives = np.array(hits).T
    positives, negatives = positive.sum(), (~positive).sum()
    true_negatives = negatives - false_positives
    return Trace(
        queried=state.labeled_rows[len(trial.start) :],
        accuracy=(true_positives + true_negatives) / len(positive),
        balanced_accuracy=(true_positives / positives + true_negatives / negatives) / 2,
    )
