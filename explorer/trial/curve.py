"""Running a strategy on a trial, and the learning curve that results."""

from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

import strategies
from explorer.trial.entries import entry
from explorer.trial.measures import auc, confusion, of_confusions
from explorer.trial.trial import Trial

# AUC needs a sort of the test rows in every round.
CHEAP_MEASURES = ("accuracy", "balanced", "f1")
MOST_REFERENCE_ROWS = 5000

_replayed: WeakKeyDictionary[Trial, dict[tuple[str, str], tuple[list[int], strategies.Learner]]]
_replayed = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Trace:
    """The pool positions queried, and each measure before the first round and after each.

    `counts` are the queries made by then.
    """

    queried: NDArray[np.int64]
    counts: NDArray[np.int64]
    curves: dict[str, NDArray[np.float64]]


def steps(trial: Trial, strategy: str | strategies.Strategy) -> Iterable[strategies.State]:
    """The state at the start and after each round, for a caller that may stop midway."""
    learner = _learner(trial, entry(strategy, trial.settings), trial.start)
    yield learner.state
    yield from learner.rounds(trial.y.take, trial.settings.budget)


def learner_after(
    trial: Trial, strategy: str | strategies.Strategy, queried: Sequence[int]
) -> strategies.Learner:
    """The learner of a run, once these pool positions have been queried."""
    chosen, queried = entry(strategy, trial.settings), list(queried)
    if not chosen.own:
        return _learner(trial, chosen, [*trial.start, *queried])
    # A user's strategy may have a memory, which only going through the run restores.
    latest, key = _replayed.setdefault(trial, {}), (chosen.name, chosen.fingerprint)
    done, learner = latest.get(key, ([], None))
    if learner is None or queried[: len(done)] != done or len(done) % chosen.batch:
        done, learner = [], _learner(trial, chosen, trial.start)
    learner = copy(learner)
    for first in range(len(done), len(queried), chosen.batch):
        rows = queried[first : first + chosen.batch]
        learner.ask(len(rows))
        learner.tell(rows, trial.y[rows])
    latest[key] = queried, learner
    return copy(learner)


def _learner(
    trial: Trial, strategy: strategies.Strategy, rows: Sequence[int]
) -> strategies.Learner:
    learner = strategies.Learner(
        trial.X,
        strategy,
        trial.labels,
        # Without its settings, so that entropy[model=knn] asks as entropy does under that model.
        seed=trial.seed_for(f"strategy {strategy.base}"),
        max_candidates=trial.settings.candidates,
    )
    learner.tell(list(rows), trial.y[list(rows)])
    return learner


def reference(
    trial: Trial, strategy: str | strategies.Strategy = "random"
) -> strategies.State | None:
    """The strategy's model with all the pool's labels, which is free of sampling bias.

    It is None where that one fit could take longer than a whole run.
    """
    model = entry(strategy, trial.settings).model
    if not model.has_weights and len(trial.y) > MOST_REFERENCE_ROWS:
        return None
    baseline = replace(strategies.get("random"), model=model, settled=True)
    return _learner(trial, baseline, range(len(trial.y))).state


def reference_levels(
    trial: Trial, measures: Sequence[str], strategy: str | strategies.Strategy = "random"
) -> dict[str, float]:
    """Each measure of the `reference` model, if there is one."""
    state = reference(trial, strategy)
    curves = {} if state is None else trace_of(trial, [state], measures).curves
    return {measure: float(curve[0]) for measure, curve in curves.items()}


def run_strategy(
    trial: Trial, strategy: str | strategies.Strategy, measures: Sequence[str] = CHEAP_MEASURES
) -> Trace:
    return trace_of(trial, steps(trial, strategy), measures)


def follow(trial: Trial, queried: Sequence[int], measures: Sequence[str] = CHEAP_MEASURES) -> Trace:
    """The learning curve of queries that someone else chose, in the run's rounds and budget."""
    queried, batch = queried[: trial.budget], trial.settings.batch
    counts = range(0, len(queried) + batch, batch)
    states = (learner_after(trial, "random", queried[:count]).state for count in counts)
    return trace_of(trial, states, measures)


def trace_of(
    trial: Trial, states: Iterable[strategies.State], measures: Sequence[str] = CHEAP_MEASURES
) -> Trace:
    truth = np.searchsorted(trial.labels, trial.y_test if measures else [])
    counts, tables, areas = [], [], []
    for state in states:
        counts.append(len(state.labeled_rows) - len(trial.start))
        if "auc" in measures:
            support = state.fit.support(trial.X_test)
            areas.append(auc(truth, support))
            tables.append(confusion(truth, support.argmax(axis=0), len(trial.labels)))
        elif measures:
            tables.append(confusion(truth, state.fit.predict(trial.X_test), len(trial.labels)))
    curves = {
        measure: np.array(areas) if measure == "auc" else of_confusions(measure, np.array(tables))
        for measure in measures
    }
    return Trace(state.labeled_rows[len(trial.start) :], np.array(counts), curves)
