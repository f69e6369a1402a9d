"""A query drops candidates by their bounds. It must end where scoring them all would."""

import numpy as np
import pytest
from numba import njit
from scipy.special import expit

import strategies
from strategies import problem, refitting
from strategies.batches import first_best
from strategies.fitting import FINE, ROUGH, TIGHT
from strategies.kernels import single_precision as single
from strategies.kernels.contest import EXACT
from strategies.kernels.descent import FROM_NEIGHBOURS
from strategies.kernels.lanes import load_run, numbers_of, release, reserve, singles_of
from strategies.logistic import query, refit, span
from strategies.logistic.query import cost_bounds
from strategies.logistic.solver import Solver
from tests.oracle import CRITERIA, RULES, tolerance
from tests.strategies.problems import SHAPES, stored, table


def state_for(shape, C, seed=0, classes=2, awkward=False):
    X, y = table(shape, 260 if classes == 2 else 160, seed, classes)
    if awkward:  # a very long row, and near copies of labelled ones
        X[-1], X[-4:-1] = 30 * X[-1], X[:3] + [[1e-3], [1e-7], [0]] * X[-4:-1]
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
def test_error_bounds_and_lower_bounds_hold(classes, shape, C, rough):
    state = state_for(shape, C, seed=1, classes=classes)
    points = state.candidates().points
    quick, exact = (state.binary[0].fit.refit(points, None, level) for level in (rough, TIGHT))
    errors = np.abs(quick.pool_margins - exact.pool_margins).max(axis=1)
    assert (errors <= quick.error + 1e-9).all()
    quick, exact = (state.fit.refit(points, None, level) for level in (rough, TIGHT))
    for criterion in strategies.criteria().values():
        least = criterion.lower_bound(quick)
        assert (least >= 0).all()
        assert (least <= criterion(exact) * (1 + refitting.ROUNDING)).all()


def test_most_candidates_are_never_fitted_exactly(monkeypatch):
    state, exact, fit = state_for("middling", 100.0), [], Solver.fit

    def counted(solver, candidates, tolerance):
        exact.extend(candidates if tolerance == TIGHT else [])
        return fit(solver, candidates, tolerance)

    monkeypatch.setattr(Solver, "fit", counted)
    strategies.get("evr").pick(state)
    assert 0 < len(exact) < len(state.pool_rows) / 4


@pytest.mark.parametrize("C", [0.1, 100.0, 1e4])
@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("name", ["eer", "ueer", "ceer[alpha=3]", "mli", "umli", "mli-expected"])
def test_a_contest_holds_each_cost_between_its_bounds(name, shape, C):
    state, function = state_for(shape, C, seed=2, awkward=C < 1e4), strategies.get(name).function
    rows, candidates = state.pool_rows, state.candidates()
    exact = function.rule(candidates.P, state.judge(function.criterion, candidates, TIGHT))
    for precision in (np.inf, 1.0, 0.03, 1e-3, 1e-5, 1e-8, EXACT):
        goal = function.goal._replace(precisions=np.full(2, precision))
        low, high = cost_bounds(state.fit, goal, rows, len(rows), alone=False)
        assert (low <= exact * (1 + refitting.ROUNDING)).all()
        assert (exact <= high * (1 + refitting.ROUNDING)).all()
    np.testing.assert_allclose(low, exact, rtol=refitting.ROUNDING)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("name", ["eer", "maxer", "mli", "umli"])
def test_no_guess_changes_a_pick(name, shape):
    X, y = table(shape, 90)
    X, y, rng = np.vstack([X, X[-30:]]), np.append(y, y[-30:]), np.random.default_rng(0)
    state = strategies.state_of(stored(shape, X), y, [0, 1])
    strategy = strategies.get(name)
    for step in range(40):
        weights, labels = state.fit.space.span.guesses
        if step % 3 == 0:
            weights[:], labels[:] = rng.normal(0, 30, weights.shape), rng.choice([1, -1], len(y))
        candidates, function = state.candidates(), strategy.function
        costs = function.rule(candidates.P, state.judge(function.criterion, candidates, TIGHT))
        (position,) = strategy.pick(state)
        assert position == first_best(-costs)
        state = state.after(position, y[state.pool_rows[position]])


@pytest.mark.parametrize("shape", SHAPES)
def test_a_contest_in_parts_has_the_same_winners(shape, monkeypatch):
    state, strategy = state_for(shape, 100.0), strategies.get("eer[spread=1]")
    monkeypatch.setattr(query, "WORK_FOR_THREADS", 0)
    monkeypatch.setattr(problem, "MOST_GRAM_ROWS", 0)
    with strategies.threads(3):
        picks = strategy.pick(state, 4)
    assert picks.tolist() == np.argsort(-strategy.scores(state))[:4].tolist()


@pytest.mark.parametrize("C", [0.1, 100.0, 1e4])
@pytest.mark.parametrize("labeled", [0, 6, 60])
@pytest.mark.parametrize("classes", [2, 3])
def test_a_long_table_is_summed_in_its_features_with_the_same_result(
    classes, labeled, C, monkeypatch
):
    X, y = table("narrow", 560, classes=classes)
    X = np.hstack([X, np.eye(5)[np.arange(560) % 5]])  # with the constant, one column too many
    X[-1], X[-4:-1] = 10 * X[-1], X[:3] + [[1e-3], [1e-7], [0]] * X[-4:-1]

    def grown():
        state = strategies.state_of(X, y, [], C)
        for row in range(labeled):
            state = state.after(0, state.labels[::-1][int(y[row] > 0)] if classes == 2 else y[row])
        return state

    state, eer, others = grown(), strategies.get("eer[spread=1]"), 2 * X[:9] + 1
    monkeypatch.setattr(span, "WIDEST_SUMMED_BESIDE_GRAM", 0)
    by_table = grown()
    assert [s.binary[0].fit.space.span.sums_in_features for s in (state, by_table)] == [True, False]
    for points in (others, None):
        scores = eer.scores(by_table, points)
        np.testing.assert_allclose(eer.scores(state, points), scores, rtol=1e-10)
    assert (scores[eer.pick(state, 3)] >= np.sort(scores)[:-4:-1] - tolerance(scores) / 100).all()
    if classes == 2:
        pool, function = by_table.candidates(), eer.function
        exact = function.rule(pool.P, by_table.judge(function.criterion, pool, TIGHT))
        for precision in (1.0, 1e-3, 1e-5, EXACT):
            goal = function.goal._replace(precisions=np.full(2, precision))
            low, high = cost_bounds(state.fit, goal, state.pool_rows, len(pool), alone=False)
            assert (low <= exact * (1 + refitting.ROUNDING)).all()
            assert (exact <= high * (1 + refitting.ROUNDING)).all()


def test_the_entropy_in_single_precision_keeps_its_bound():
    @njit(_nrt=False)  # as a kernel is
    def entropies(margins, out):
        memory, room = reserve(single.single_room(1, 0))
        lanes = singles_of(room.totals)
        for i in range(len(out)):
            lanes[0] = single.entropy_of(load_run(margins, i * single.PANEL))
            for j in range(single.PANEL):
                out[i, j] = numbers_of(lanes)[j]
        release(memory)

    margins = np.linspace(-80, 80, 2**21, dtype=np.float32).reshape(-1, single.PANEL)
    rough, size = np.empty(margins.shape), np.abs(margins, dtype=float)
    entropies(margins, rough)
    exact = np.log1p(np.exp(-size)) + size * expit(-size)
    assert (rough >= exact * (1 - single.POLYNOMIAL_ERROR)).all()
    assert (rough <= exact * (1 + single.POLYNOMIAL_ERROR) + single.NEGLIGIBLE).all()


@pytest.mark.parametrize("shape", ["plane", "middling", "wide"])
def test_fits_along_a_path_agree_with_fits_in_no_order(shape):
    state, rng = state_for(shape, 100.0), np.random.default_rng(0)
    ends = rng.normal(size=(12, 2, SHAPES[shape][1]))
    path = np.vstack([np.linspace(*pair, 47) for pair in ends])
    order = rng.permutation(len(path))
    solver, placed = state.fit.solver, state.fit.space.place(state.candidates(path).points)
    assert solver._plan(placed.coordinates, 0.0)[1] == FROM_NEIGHBOURS
    along, errors = solver.fit(placed.coordinates, FINE)
    exact, _ = solver.fit(placed.coordinates[order], TIGHT)
    off = np.abs((along[order] - exact) @ solver.rows.T).max(axis=1)
    assert (off <= np.minimum(errors[order], FINE) + 1e-10).all()


@pytest.mark.parametrize("C", [0.1, 100.0, 1e4])
@pytest.mark.parametrize("shape", SHAPES)
def test_the_quick_bound_on_the_variance_holds_and_is_near(shape, C, monkeypatch):
    monkeypatch.setattr(refit, "BOUND_GAIN", 0)
    state = state_for(shape, C, awkward=C < 1e4)
    refits = state.fit.refit(state.candidates().points, None, ROUGH)
    share = refits.variance_bound / refits.pool_variance
    assert ((share >= 0) & (share < 1)).all()
    assert np.quantile(share, 0.9) > 0.99
