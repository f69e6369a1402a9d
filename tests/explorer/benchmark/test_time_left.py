import pytest

from explorer import progress as display
from explorer.benchmark import Key, make_plan, progress
from explorer.data import Generated
from explorer.trial.forecast import Forecast, Timing
from tests.explorer.benchmark.made_up import cell

PLAN = make_plan([Generated("xor")], ["random", "ueer"], trials=10)


@pytest.fixture
def clock(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(progress, "monotonic", lambda: now[0])
    monkeypatch.setattr(display.time, "monotonic", lambda: now[0])
    return now


def test_the_estimate_weighs_the_cells_left_by_their_kind(clock):
    tally = progress.Tally(PLAN)
    tally.resume({Key("xor", "random", trial): cell(0.5, cpu_seconds=0.1) for trial in range(10)})
    assert tally.progress(1).seconds_left is None
    for trial, seconds in enumerate([100, 10, 10, 10]):  # the first waits for its worker to start
        tally.begin(key := Key("xor", "ueer", trial))
        clock[0] += seconds
        tally.end(key, cell(0.5, cpu_seconds=10))
    assert tally.progress(2).seconds_left == pytest.approx(30)


def test_a_long_run_says_so_before_its_first_cell_ends_with_what_would_shorten_it(clock):
    tally = progress.Tally(PLAN)
    tally.forecast = Forecast(
        {
            ("xor", "random"): Timing(20_000, {8: 0.0, 20_000: 0.0}),
            ("xor", "ueer"): Timing(20_000, {32: 1.6, 128: 6.4, 512: 25.6}),
        }
    )
    tally.begin(Key("xor", "random", 0))
    assert tally.progress(2).seconds_left == pytest.approx(10 * 100 * 10 / 2)
    assert tally.progress(2).notes == (
        "This will take about 83 min. `candidates=2000` would cut that to about 8 min.",
    )


def test_where_candidates_do_not_matter_fewer_trials_are_advised(clock):
    tally = progress.Tally(PLAN)
    tally.forecast = Forecast(dict.fromkeys(PLAN.pairs(), Timing(300, {8: 60, 32: 60})))
    tally.begin(Key("xor", "random", 0))
    assert tally.progress(1).notes[0].endswith("20 min. `trials=5` would cut that to about 10 min.")


def test_even_work_gets_its_time_left_in_a_log_whatever_its_start(clock, capsys):
    with display.progress_display() as show:
        for done in range(60):
            clock[0] = 1 + 3 * done + 50 * (done > 0)
            show(f"{done} of 100", done, 100)
    assert capsys.readouterr().err.splitlines()[-1] == "59 of 100, about 2 min left"
