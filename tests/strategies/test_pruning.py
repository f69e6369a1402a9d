"""A query drops candidates by their bounds. It must end where scoring them all would."""

import numpy as np
import pytest

import strategies
from strategies import refitting
from strategies.refit import Refit
from strategies.solver import TIGHT
from tests.oracle import CRITERIA, RULES, tolerance
from tests.strategies.problems import SHAPES, stored, table


def state_for(shape, C, seed=0):
    X, y = table(shape, 260, seed)
    return strategies.state_of(stored(shape, X), y, range(3 * SHAPES[shape][0]), C)


@pytest.mark.parametrize("C", [0.1, 100.0, 1e4])
@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("criterion", CRITERIA)
def test_pruned_and_unpruned_agree(criterion, shape, C, monkeypatch):
    monkeypatch.setattr(refitting, "LITTLE_WORK", 0)
    state = state_for(shape, C)
    for rule in RULES:
        strategy = strategies.get(f"{criterion}:{rule}")
        scores = strategy.scores(state)
        assert scores[strategy.pick(state)] >= scores.max() - tolerance(scores) / 100


@pytest.mark.parametrize("rough", [1.0, 0.05, 1e-3, 1e-8])
@pytest.mark.parametrize("C", [0.1, 100.0, 1e4])
@pytest.mark.parametrize("shape", SHAPES)
def test_error_bounds_and_floors_hold(shape, C, rough):
    state = state_for(shape, C, seed=1)
    points = state.candidates().placed
    for label in (1.0, -1.0):
        labels = np.full(len(state.pool_rows), label)
        quick, exact = (Refit(state, points, labels, level) for level in (rough, TIGHT))
        errors = np.abs(quick.pool_margins - exact.pool_margins).max(axis=1)
        assert (errors <= quick.error + 1e-9).all()
        for criterion in strategies.criteria().values():
            floor = criterion.floor(quick)
            assert (floor >= 0).all()
            assert (floor <= criterion(exact) * (1 + refitting.ROUNDING)).all()


def test_most_candidates_are_never_fitted_exactly(monkeypatch):
    exact = []

    class Counted(Refit):
        def __init__(self, state, points, labels, tolerance):
            super().__init__(state, points, labels, tolerance)
            exact.extend(labels if tolerance == TIGHT else [])

    monkeypatch.setattr(refitting, "Refit", Counted)
    state = state_for("middling", 100.0)
    strategies.get("ueer").pick(state)
    assert 0 < len(exact) < len(state.pool_rows) / 4
