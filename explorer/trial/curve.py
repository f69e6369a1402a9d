"""Running a strategy on a trial, and the learning curve that results."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

import strategies
from explorer.trial.measures import auc, confusion, of_confusions
from explorer.trial.trial import Trial

# AUC needs a sort of the test rows in every round.
CHEAP_MEASURES = ("accuracy", "balanced", "f1")


@dataclass(frozen=True, eq=False)
class Trace:
    """The pool positions queried, and each measure before the first round and after each.

    `counts` are the queries made by then.
    """

    queried: NDArray[np.int64]
    counts: NDArray[np.int64]
    curves: dict[str, NDArray[np.float64]]

    @property
    def accuracy(self) -> NDArray[np.float64]:
        return self.curves["accuracy"]

    @property
    def balanced_accuracy(self) -> NDArray[np.float64]:
        return self.curves["balanced"]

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


def reference(trial: Trial) -> strategies.State:
    """The state in which the whole pool has its labels, which is free of sampling bias."""
    return state_after(trial, np.delete(np.arange(len(trial.y)), trial.start).tolist())


def run_strategy(
    trial: Trial, strategy: str | strategies.Strategy, measures: Sequence[str] = CHEAP_MEASURES
) -> Trace:
    return trace_of(trial, steps(trial, strategy), measures)


def follow(trial: Trial, queried: Sequence[int], measures: Sequence[str] = CHEAP_MEASURES) -> Trace:
    """The learning curve of queries that someone else chose."""
    states = (state_after(trial, queried[:n]) for n in range(len(queried) + 1))
    return trace_of(trial, states, measures)


def trace_of(
    trial: Trial, states: Iterable[strategies.State], measures: Sequence[str] = CHEAP_MEASURES
) -> Trace:
    truth = np.searchsorted(trial.labels, trial.y_test)
    counts, tables, areas = [], [], []
    for state in states:
        support = np.outer([-1, 1], state.margin(trial.X_test))
        counts.append(len(state.labeled_rows) - len(trial.start))
        tables.append(confusion(truth, support[1] > 0, 2))
        areas.append(auc(truth, support) if "auc" in measures else np.nan)
    curves = {
        measure: np.array(areas) if measure == "auc" else of_confusions(measure, np.array(tables))
        for measure in measures
    }
    return Trace(state.labeled_rows[len(trial.start) :], np.array(counts), curves)
