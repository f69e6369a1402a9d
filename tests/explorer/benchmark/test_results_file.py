import getpass
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from importlib.metadata import version
from pathlib import PurePosixPath, PureWindowsPath

import numpy as np
import pytest
from sklearn.svm import SVC

import strategies
import synthetic
from explorer.benchmark import Key, load_results, make_plan, read_results
from explorer.benchmark.recorder import Recorder
from explorer.benchmark.results_file import sqlite_uri
from explorer.data import Generated, Table
from explorer.settings import RunSettings, UserError
from tests.explorer.benchmark.made_up import cell

KEY = Key("mine.csv", "random", 0)


def table(seed=0, **changes):
    return replace(
        Table("mine.csv", *synthetic.sample("moons", 40, seed=seed), own=True), **changes
    )


def plan(sources=None, names=("random",), trials=2, **settings):
    return make_plan(sources or [table()], names, RunSettings(**settings), trials)


def record(path, plan, outcomes=None):
    with closing(Recorder(path, plan)) as recorder:
        recorder.store(outcomes or {})
        return recorder


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "ré sults?#%20.sqlite"
    record(path, plan(), {KEY: cell([0.5, 1 / 3, 0.75], 0.6, 0.125)})
    return path


def test_a_cell_comes_back_exactly_as_a_row_of_a_data_frame(path):
    (row,) = load_results(str(path)).itertuples()
    assert (row.dataset, row.strategy, row.trial) == KEY
    assert row.accuracy.tolist() == [0.5, 1 / 3, 0.75]
    assert row.balanced_accuracy.tolist() == [0.25, 1 / 6, 0.375]
    assert (row.start.tolist(), row.queried.tolist()) == ([0, 1], [2, 3])
    assert (row.majority_rate, row.cpu_seconds) == (0.6, 0.125)
    assert (row.alc, row.balanced_alc) == pytest.approx((19 / 36, 19 / 72))
    assert list(path.parent.iterdir()) == [path]


def test_the_file_names_neither_its_place_nor_its_user(path):
    assert str(path.parent).encode() not in path.read_bytes()
    with closing(sqlite3.connect(path)) as database:
        assert getpass.getuser() not in "".join(database.iterdump())


def test_a_finished_cell_is_final_and_a_failed_one_is_not(path):
    second = KEY._replace(trial=1)
    record(path, plan(), {KEY: "late failure", second: "failure"})
    assert read_results(path).failures == {second: "failure"}
    record(path, plan(), {KEY: cell(0.1), second: cell(0.2)})
    results = read_results(path)
    assert not results.failures
    assert [results.cells[key].accuracy[0] for key in (KEY, second)] == [0.5, 0.2]


def test_more_sets_strategies_and_trials_extend_the_file(path):
    record(path, plan([table(), Generated("xor")], ["entropy", "random"], trials=5))
    record(path, plan(trials=1))
    results = read_results(path)
    assert list(results.datasets) == ["mine.csv", "xor"]
    assert list(results.strategies) == ["random", "entropy"]
    assert set(results.planned.values()) == {5}
    assert list(results.cells) == [KEY]


@pytest.mark.parametrize(
    ("other", "named"),
    [
        ({"C": 10, "seed": 3}, r"C='100'` \(now 10\), `seed='0'` \(now 3\)"),
        ({"candidates": 7}, r"candidates='unset'` \(now 7\)"),
        ({"sources": [table(seed=1)]}, "mine.csv has changed .* its values differ"),
        ({"sources": [table(rows=np.arange(40)[::-1])]}, "mine.csv has changed"),
        ({"sources": [table(own=False)]}, "mine.csv has changed"),
        ({"sources": [table(y=-table().y, classes=("a", "b"))]}, "now 40 rows .* of class 'b'"),
    ],
)
def test_other_settings_or_data_are_refused_by_name(path, other, named):
    before = path.read_bytes()
    with pytest.raises(UserError, match=named):
        record(path, plan(**other, names=["entropy"]))
    assert path.read_bytes() == before


def test_a_changed_generator_is_changed_data(tmp_path, monkeypatch):
    record(tmp_path / "r", plan([Generated("xor")]))
    sample = synthetic.sample
    monkeypatch.setattr(synthetic, "sample", lambda _, *a, **k: sample("moons", *a, **k))
    with pytest.raises(UserError, match="xor has changed"):
        record(tmp_path / "r", plan([Generated("xor")]))


def test_different_files_of_one_name_are_kept_apart():
    sources = [table(0), table(1), table(0), table(2)]
    assert list(plan(sources).datasets) == ["mine.csv", "mine.csv (2)", "mine.csv (3)"]


def test_the_cache_has_a_file_for_each_setting_and_each_version_of_own_data():
    named = plan([Generated("xor")]).cache_path()
    assert named == plan([Generated("moons")], ["eer"], trials=9).cache_path()
    others = [plan([Generated("xor")], seed=1), plan([table(0)]), plan([table(1)])]
    assert len({named, *(other.cache_path() for other in others)}) == 4


def test_after_an_upgrade_the_cache_starts_afresh_and_a_named_file_says_what_it_keeps(
    path, monkeypatch
):
    before = plan().cache_path()
    assert not record(path, plan()).notes
    for module in ("cache", "recorder"):
        monkeypatch.setattr(f"explorer.benchmark.{module}.version", lambda _: "99.0")
    assert plan().cache_path() != before
    (note,) = record(path, plan()).notes
    assert f"prefmap {version('prefmap')} computed are kept" in note
    assert KEY in read_results(path).cells


def signed_entropy(sign):
    return lambda state, candidates: sign * candidates.entropy


def test_an_edited_model_takes_every_strategys_cells_out_of_the_report(tmp_path):
    first = plan(names=["random", "entropy"], model=strategies.model_name(SVC(C=1)))
    record(tmp_path / "r", first, {KEY: cell(0.5)})
    assert not record(tmp_path / "r", first).notes
    edited = plan(names=["entropy"], model=strategies.model_name(SVC(C=2)))
    assert "SVC has changed" in record(tmp_path / "r", edited).notes[0]
    assert not read_results(tmp_path / "r").cells


def test_each_version_of_a_plug_in_has_its_own_cells(path):
    first, edited = (plan(names={"mine": signed_entropy(sign)}) for sign in (1, -1))
    key = KEY._replace(strategy="mine")
    assert not record(path, first, {key: cell(0.9)}).notes
    with closing(Recorder(path, edited)) as recorder:
        assert recorder.notes == [
            "The code of mine has changed, so its earlier cells do not count."
        ]
        assert not recorder.finished()
        assert not recorder.holds(key)
    assert key not in read_results(path).cells
    assert read_results(path).strategies["mine"] == edited.strategies["mine"].fingerprint
    record(path, first)
    assert key in read_results(path).cells


def foreign_database(path, *pragmas):
    with closing(sqlite3.connect(path)) as database:
        database.executescript("".join(pragmas) + "CREATE TABLE cells (x)")


@pytest.mark.parametrize(
    "make",
    [
        lambda path: path.write_text("my thesis\n" * 100),
        lambda path: path.write_text("x"),  # SQLite takes one byte for an empty database
        foreign_database,
        lambda path: foreign_database(path, "PRAGMA journal_mode = WAL;"),
    ],
)
def test_a_file_that_is_not_ours_is_left_alone(tmp_path, make):
    make(path := tmp_path / "theirs")
    before = path.read_bytes()
    for use in (read_results, lambda path: record(path, plan())):
        with pytest.raises(UserError, match="not a prefmap results file"):
            use(path)
    assert path.read_bytes() == before
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        ("PRAGMA user_version = 3", "format 3.* Upgrade"),
        ("INSERT INTO settings VALUES ('new', '1')", "Upgrade"),
        ("UPDATE cells SET accuracy = x'00'", "damaged"),
        ("UPDATE cells SET queried = NULL", "damaged"),
        ("DROP TABLE planned", "damaged"),
    ],
)
def test_a_newer_or_damaged_file_is_named_as_such(path, damage, message):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(damage)
    with pytest.raises(UserError, match=message):
        read_results(path)


def test_a_file_cut_short_is_named_as_damaged(path):
    path.write_bytes(path.read_bytes()[:9000])
    with pytest.raises(UserError, match="damaged"):
        read_results(path)


def test_a_full_disk_keeps_the_stored_cells(path):
    with closing(Recorder(path, plan())) as recorder:
        recorder._database.execute("PRAGMA max_page_count = 1")  # no larger than it is
        with pytest.raises(UserError, match=r"disk is full\. Free some space"):
            recorder.store({KEY._replace(trial=1): cell([0.5] * 1000)})
    assert list(read_results(path).cells) == [KEY]


def test_a_commit_killed_halfway_is_undone_on_reading(path):
    spill_and_die = (
        "import os, sqlite3, sys; db = sqlite3.connect(sys.argv[1]);"
        "db.execute('PRAGMA cache_size = 1');"
        "db.execute('UPDATE cells SET accuracy = zeroblob(800000)'); os._exit(0)"
    )
    subprocess.run([sys.executable, "-c", spill_and_die, path], check=True)
    assert path.stat().st_size > 400_000
    assert len(read_results(path).cells[KEY].accuracy) == 3


def test_reading_goes_on_during_a_write_and_changes_nothing(path):
    before = path.read_bytes(), path.stat().st_mtime_ns
    with closing(sqlite3.connect(path)) as writer:
        writer.execute("DELETE FROM cells")
        assert list(read_results(path).cells) == [KEY]
    path.chmod(0o444)
    assert list(read_results(path).cells) == [KEY]
    assert (path.read_bytes(), path.stat().st_mtime_ns) == before


@pytest.mark.parametrize(
    ("path", "uri"),
    [
        (
            PureWindowsPath(r"\\server\my share\r#1.sqlite"),
            "file:////server/my%20share/r%231.sqlite",
        ),
        (PureWindowsPath(r"C:\Users\é\r.sqlite"), "file:///C:/Users/%C3%A9/r.sqlite"),
        (PurePosixPath("/data/100%?.sqlite"), "file:///data/100%25%3F.sqlite"),
    ],
)
def test_sqlite_is_never_given_a_host(path, uri):
    assert sqlite_uri(path) == uri


def test_sqlite_opens_a_path_in_the_form_of_a_windows_share(path):
    """Linux reads //tmp/x as /tmp/x, so its first folder can stand for the server."""
    share = PureWindowsPath(f"/{path}")
    with pytest.raises(sqlite3.OperationalError, match="authority"):
        sqlite3.connect(share.as_uri(), uri=True)
    with closing(sqlite3.connect(f"{sqlite_uri(share)}?mode=ro", uri=True)) as database:
        assert database.execute("SELECT count(*) FROM cells").fetchone() == (1,)
