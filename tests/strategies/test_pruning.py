"""A query drops candidates by their bounds. It must end where scoring them all would."""

import numpy as np
import pytest

import strategies
from strategies import refitting
from strategies.fitting import TIGHT
from strategies.logistic.solver import Solver
from tests.oracle import CRITERIA, RULES, tolerance
from tests.strategies.problems import SHAPES, stored, table


def state_for(shape, C, seed=0, classes=2):
    X, y = table(shape, 260 if classes == 2 else 160, seed, classes)
    return strategies.state_of(stored(shape, X), y, range(3 * SHAPES[shape][0]), C)


@pytest.mark.parametrize("C", [0.1, 100.0, 1e4])
@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("criterion", CRITERIA)
@pytest.mark.parametrize("classes", [2, 3])
def test_pruned_and_unpruned_agree(classes, criterion, shape, C, monkeypatch):
    monkeypatch.setattr(refitting, "LITTLE_WORK", 0)
    state = state_for(shape, C, classes=classes)
    for rule in RULES:
        strategy = strategies.get(f"{criterion}:{rule}[spread=1]")
        scores = strategy.scores(state)
        for count in (1, 6):
            best = np.sort(scores)[::-1][:count]
            assert (scores[strategy.pick(state, count)] >= best - tolerance(scores) / 100).all()


@pytest.mark.parametrize("rough", [1.0, 0.05, 1e-3, 1e-8])
@pytest.mark.parametrize("C", [0.1, 100.0, 1e4])
@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("classes", [2, 3])
def test_error_bounds_and_floors_hold(classes, shape, C, rough):
    state = state_for(shape, C, seed=1, classes=classes)
    points = state.candidates().points
    quick, exact = (state.binary[0].fit.refit(points, None, level) for level in (rough, TIGHT))
    errors = np.abs(quick.pool_margins - exact.pool_margins).max(axis=1)
    assert (errors <= quick.error + 1e-9).all()
    quick, exact = (state.fit.refit(points, None, level) for level in (rough, TIGHT))
    for criterion in strategies.criteria().values():
        floor = criterion.floor(quick)
        assert (floor >= 0).all()
        assert (floor <= criterion(exact) * (1 + refitting.ROUNDING)).all()


def test_most_candidates_are_never_fitted_exactly(monkeypatch):
    state, exact, fit = state_for("middling", 100.0), [], Solver.fit

    def counted(solver, candidates, tolerance):
        exact.extend(candidates if tolerance == TIGHT else [])
        return fit(solver, candidates, tolerance)

    monkeypatch.setattr(Solver, "fit", counted)
    strategies.get("ueer").pick(state)
    assert 0 < len(exact) < len(state.pool_rows) / 4
