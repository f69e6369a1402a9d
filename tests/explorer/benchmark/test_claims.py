"""Claims are tested where they must be false. tests/stress/claims.py does so at full size."""

from dataclasses import replace

import pytest

from explorer.benchmark import BENCHMARK_SETTINGS
from explorer.data import load_named
from explorer.report import answer
from explorer.settings import RunSettings
from tests.explorer.benchmark.false_claims import copies_of_random, noise_table, summary_of


def test_noise_tables_hold_no_winner_though_the_plain_test_finds_some():
    names = ["random", "entropy", "mmc"]
    summaries = [
        summary_of(noise_table(seed), names, RunSettings(budget=12, seed=seed), 6)
        for seed in range(200)
    ]
    sets = [summary.sets[0] for summary in summaries]
    assert sum(any(one.difference(s).outcome == "win" for s in one.baselines) for one in sets) > 3
    assert sum(bool(one.winners) for one in sets) <= 2
    assert sum(any(map(one.saving, names)) for one in sets) <= 2
    openings = [answer(summary, summary.sets[0]).paragraphs[0] for summary in summaries]
    assert sum(text.startswith("No strategy learns more than chance") for text in openings) >= 190


def test_copies_of_random_get_no_saving_though_their_curves_cross_sooner():
    wdbc, names = replace(load_named("wdbc"), own=True), copies_of_random(10)
    sets = [summary_of(wdbc, names, RunSettings(budget=40, seed=n), 10).sets[0] for n in range(10)]
    pairs = [(one, name) for one in sets for name in one.baselines]
    assert all(name in one.above_chance for one, name in pairs)
    sooner = [
        (one.queries_needed(name) or 99) < one.queries_needed("random") for one, name in pairs
    ]
    assert sum(sooner) > 15
    assert sum(bool(one.saving(name)) for one, name in pairs) <= 5
    assert sum(bool(one.winners) for one in sets) <= 1


@pytest.mark.parametrize("own", [False, True])
def test_entropy_on_wdbc_keeps_its_win_and_its_saving(own):
    wdbc = replace(load_named("wdbc"), own=own)
    (one,) = summary_of(wdbc, ["random", "entropy"], BENCHMARK_SETTINGS, 20).sets
    saving = one.saving("entropy")
    assert one.winners == ("entropy",)
    means = {name: curve.mean for name, curve in one.curves.items()}
    below = {name: sum(mean < means["random"][-1]) for name, mean in means.items()}
    assert saving.labels == below["random"] - below["entropy"]
    assert 10 < saving.low < saving.labels < saving.high < 100
