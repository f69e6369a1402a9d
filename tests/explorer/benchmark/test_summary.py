import numpy as np
import pytest
from scipy import stats

from explorer.benchmark import Key, summarise
from explorer.benchmark.savings import clear_saving, queries_needed
from explorer.benchmark.statistics import holm, rank
from explorer.settings import UserError
from tests.explorer.benchmark import made_up

pytestmark = pytest.mark.filterwarnings("error")


def only_set(table, **details):
    return summarise(made_up.results({"a": table}, **details)).sets[0]


def test_a_difference_is_the_paired_t_test_worked_by_hand():
    # Gaps of 0.01, 0.02 and 0.06: mean 0.03, variance 0.0007. With two degrees of freedom the
    # t distribution has a closed form.
    gap = only_set({"random": [0.5, 0.6, 0.7], "x": [0.51, 0.62, 0.76]}).difference("x")
    error = np.sqrt(0.0007 / 3)
    t = 0.03 / error
    assert gap.mean == pytest.approx(0.03)
    assert gap.p == pytest.approx(1 - t / np.sqrt(2 + t * t))
    assert gap.margin == pytest.approx(4.302653 * error)
    assert gap.outcome == "tie"


def test_pairing_finds_a_small_steady_gain_among_trials_that_vary_widely():
    base = np.array([0.5, 0.9, 0.6, 0.8, 0.7])
    steady, erratic = np.array([10, 11, 9, 10, 12]) / 1000, np.array([9, -9, 8, -8, 2]) / 100
    table = {"random": base, "steady": base + steady, "erratic": base + erratic}
    summary = summarise(made_up.results({"a": table}))
    assert summary.sets[0].best == {"steady", "erratic"}
    assert str(summary.record("steady")) == "1/0/0"
    assert str(summary.record("erratic")) == "0/1/0"
    assert str(summary.record("random", "steady")) == "0/0/1"


def test_rounding_error_is_no_win():
    curve = [0.1, 0.2, 0.3]
    assert np.mean(curve) != np.mean(curve[::-1])
    table = {"random": [curve] * 20, "x": [curve[::-1]] * 20, "y": [curve] * 20}
    summary = summarise(made_up.results({"a": table, "b": table}))
    assert summary.record("x") == (0, 2, 0)
    assert summary.sets[0].identical
    assert summary.sets[0].best == {"random", "x", "y"}
    assert summary.ranking.ranks == {"random": 2, "x": 2, "y": 2}
    assert summary.ranking.p is None
    assert "identical" in summary.ranking.untested


@pytest.mark.parametrize(("trials", "outcome"), [(2, "tie"), (5, "tie"), (6, "win")])
def test_the_same_gap_in_every_trial_is_judged_by_its_sign(trials, outcome):
    gap = only_set({"random": [0.5] * trials, "x": [0.51] * trials}).difference("x")
    assert (gap.p, gap.outcome) == (pytest.approx(2 * 0.5**trials), outcome)


def test_one_trial_has_no_winner_and_no_band():
    summary = summarise(made_up.results({"a": {"random": [0.5], "x": [0.9]}}))
    (one,) = summary.sets
    assert not one.best
    assert summary.record("x") == (0, 0, 0)
    assert one.curves["x"].low.tolist() == one.curves["x"].high.tolist() == [0.9] * 4


def test_the_band_is_the_t_interval_of_the_mean():
    curves = np.random.default_rng(0).uniform(0.4, 0.6, (7, 5))
    curve = only_set({"x": curves}).curves["x"]
    low, high = stats.ttest_1samp(curves, 0).confidence_interval()
    np.testing.assert_allclose([curve.low, curve.mean, curve.high], [low, curves.mean(0), high])


@pytest.mark.parametrize("seed", range(5))
def test_ranks_and_friedman_agree_with_scipy_on_the_raw_scores(seed):
    scores = np.random.default_rng(seed).integers(0, 6, (12, 4)) / 10  # with many ties
    ranking = rank(tuple("abcd"), scores)
    expected = stats.rankdata(-scores, axis=1).mean(axis=0)
    assert [ranking.ranks[name] for name in "abcd"] == pytest.approx(expected)
    assert list(ranking.ranks.values()) == sorted(ranking.ranks.values())
    assert (ranking.statistic, ranking.p) == pytest.approx(stats.friedmanchisquare(*scores.T))


def test_the_critical_difference_and_its_groups():
    # Four strategies always in the same order. The tabled q for four is 2.569.
    ranking = rank(tuple("abcd"), np.tile([0.9, 0.8, 0.7, 0.6], (14, 1)))
    assert ranking.critical_difference == pytest.approx(2.569 * np.sqrt(20 / 84), abs=1e-3)
    assert ranking.groups == (("a", "b"), ("b", "c"), ("c", "d"))


def test_nothing_is_told_apart_unless_friedman_finds_a_difference():
    ranking = rank(tuple("abc"), np.array([[0.9, 0.8, 0.7], [0.9, 0.7, 0.8]]))
    assert ranking.p > 0.05
    assert ranking.groups == (("a", "b", "c"),)


@pytest.mark.parametrize(
    ("curve", "query"),
    [([0.9, 0.5, 0.8, 0.9], 2), ([0.8, 0.8], 0), ([0.5, 0.9, 0.7], None), ([0.5, 0.7 + 0.1], 1)],
)
def test_a_level_counts_only_once_the_curve_stays_there(curve, query):
    assert queries_needed(5 * np.arange(len(curve)), np.array(curve), 0.8) == (query and 5 * query)


def test_savings_come_from_the_mean_curves():
    one = only_set(
        {
            "random": [[0.5, 0.6, 0.7, 0.7, 0.8]] * 2,
            # The first trial is there at once; the mean only from the second query.
            "fast": [[0.9, 0.9, 0.9, 0.9, 0.9], [0.5, 0.5, 0.7, 0.9, 0.9]],
            "never": [[0.9, 0.9, 0.9, 0.9, 0.7]] * 2,
        }
    )
    assert [one.queries_needed(name) for name in one.alc] == [4, 2, None]
    assert (one.saving("fast").labels, one.saving("fast").low, one.saving("never")) == (2, 1, None)
    assert one.seconds_per_query["fast"] == 0.25


def test_a_steady_lead_is_a_saving_with_an_interval_around_it():
    counts, noise = np.arange(0, 101, 5), np.random.default_rng(0).normal(0, 0.003, (2, 20, 21))
    slow, fast = (0.5 + np.minimum(counts * rise, 0.45) for rise in (0.003, 0.0061))
    saving = clear_saving(counts, fast + noise[0], slow + noise[1])
    assert 45 <= saving.low <= saving.labels == 50 <= saving.high <= 55
    assert clear_saving(counts, slow + noise[1], fast + noise[0]) is None


def test_a_late_dip_in_randoms_curve_adds_nothing_but_its_length_to_a_saving():
    fast, slow = np.full((2, 3, 101), 0.9)
    fast[:, :10], slow[:, :40], slow[:, 98:100] = 0.5, 0.5, 0.89
    saving = clear_saving(np.arange(101), fast, slow)
    assert (saving.below, saving.labels) == (10, 32)


def test_holms_correction_worked_by_hand():
    adjusted = holm({"a": 0.04, "b": 0.01, "c": 0.03, "d": 0.6})
    assert adjusted == pytest.approx({"b": 0.04, "c": 0.09, "a": 0.09, "d": 0.6})


def test_more_trials_of_the_same_rows_do_not_prove_a_tiny_gain():
    gaps = np.tile([0.012, -0.008], 500)  # a fifth of their spread
    table = {"random": [0.8] * 1000, "x": 0.8 + gaps}
    own, fresh = (only_set(table, kind=kind) for kind in ("own", "synthetic"))
    assert own.difference("x").p < 1e-9
    assert (own.winners, fresh.winners) == ((), ("x",))


def test_two_trials_are_enough_to_see_that_a_table_is_learnt():
    assert only_set({"random": [0.85, 0.95], "x": [0.4, 0.64]}, kind="own").above_chance == {
        "random"
    }


def test_sets_keep_the_order_given():
    results = made_up.results({"easy": {"random": [0.9]}, "hard": {"random": [0.6]}})
    assert [one.name for one in summarise(results).sets] == ["easy", "hard"]
    assert [one.name for one in summarise(results.narrow(["hard", "easy"])).sets] == [
        "hard",
        "easy",
    ]


def test_each_measure_has_its_own_curves_and_chance_level_and_a_missing_one_is_named():
    results = made_up.results({"a": {"x": [0.8]}}, majority_rate=0.97)
    plain, balanced = (summarise(results, measure).sets[0] for measure in (None, "balanced"))
    assert (plain.alc["x"], plain.chance) == (0.8, 0.97)
    assert (balanced.alc["x"], balanced.chance) == (0.4, 0.5)
    assert summarise(made_up.results({"a": {"x": [0.8]}}, kind="own")).measure == "balanced"
    with pytest.raises(UserError, match="macro F1 is missing from 1 of these 1 cells"):
        summarise(results, "f1")


def test_a_smaller_budget_judges_the_first_queries():
    results = made_up.results({"a": {"x": [[0.2, 0.4, 0.6, 0.8, 1.0]]}})
    summary = summarise(results.narrow(budget=2))
    assert (summary.settings.budget, summary.sets[0].queries) == (2, 2)
    assert (summary.mean_alc["x"], summary.seconds_per_query["x"]) == pytest.approx((0.4, 0.25))
    with pytest.raises(UserError, match="end after 100 queries"):
        results.narrow(budget=101)


def test_runs_whose_pools_end_apart_are_compared_as_far_as_all_go():
    one = only_set({"random": [[0.5, 0.6, 0.7], [0.5, 0.8]], "x": [[0.5, 0.7, 0.9], [0.5, 0.9]]})
    assert one.alc == pytest.approx({"random": 0.6, "x": 0.65})


def test_an_unfinished_file_is_compared_on_shared_trials_only():
    table = {
        "a": {"random": [0.5, 0.1, 0.7], "x": [0.6, None, 0.8], "late": [None] * 3},
        "b": {"random": [0.5, None, None], "x": [None] * 3, "late": [None] * 3},
    }
    summary = summarise(made_up.results(table))
    assert [(one.name, one.trials) for one in summary.sets] == [("a", 2)]
    assert summary.mean_alc == pytest.approx({"random": 0.6, "x": 0.7})
    unfinished, strategy, dataset = summary.notes
    assert "6 of 18 cells" in unfinished
    assert strategy.endswith("late.")
    assert dataset.endswith(" b.")


def test_a_failing_strategy_does_not_empty_the_table():
    table = {"a": {"random": [0.5] * 3, "rare": [0.6, None, 0.6], "broken": [0.9, None, None]}}
    failures = {Key("a", s, t): "oops" for s, t in [("rare", 1), ("broken", 1), ("broken", 2)]}
    summary = summarise(made_up.results(table, failures=failures))
    assert summary.strategies == ("random", "rare")
    assert summary.sets[0].trials == 2
    assert summary.notes[:2] == (
        "rare failed in 1 cell. On a, trial 1: oops",
        "broken failed in 2 cells and is left out. On a, trial 1: oops",
    )


def test_narrowing_gives_back_the_trials_that_others_lack():
    results = made_up.results({"a": {"random": [0.5] * 4, "x": [0.6] * 4, "few": [0.7] * 2}})
    whole = summarise(results)
    assert whole.sets[0].trials == 2
    assert "more for random and x" in whole.notes[0]
    narrowed = summarise(results.narrow(strategies=["X", "random"]))
    assert (narrowed.strategies, narrowed.sets[0].trials) == (("x", "random"), 4)
    assert narrowed.notes == summarise(results.narrow(trials=2)).notes == ()
    with pytest.raises(UserError, match="Did you mean 'random'"):
        results.narrow(strategies=["randon"])


def test_no_results_make_an_empty_summary():
    summary = summarise(made_up.results({"a": {"random": [None]}}))
    assert (summary.sets, summary.mean_alc, summary.ranking.ranks) == ((), {}, {})
