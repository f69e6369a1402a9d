"""What `prefmap.bench` does."""

import io
from functools import partial

import pandas as pd
import pytest
from sklearn.datasets import load_iris
from sklearn.naive_bayes import GaussianNB

from explorer.report.benchmark import bench
from explorer.settings import UserError

SMALL = {"trials": 2, "budget": 4, "jobs": 1}
X, y = load_iris(return_X_y=True)


def weighted(state, candidates, sign=1.0):
    return sign * candidates.entropy


def test_data_in_memory_and_functions_give_a_table_and_reports(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    frame = pd.DataFrame(X, columns=[*"abcd"]).assign(species=y)
    names = ["random", "entropy", weighted, partial(weighted, sign=-1.0)]
    done = bench({"frame": frame, "arrays": [X, y], "named": "xor"}, names, **SMALL)
    assert (list(tmp_path.iterdir()), capfd.readouterr().out) == ([], "")

    alc = done.table.pivot_table("alc", "strategy", "dataset", sort=False)
    assert list(alc.columns) == ["frame", "arrays", "named"]
    assert list(alc.index) == ["random", "entropy", "weighted", "weighted[sign=-1]"]
    assert alc["frame"].tolist() == alc["arrays"].tolist()
    assert alc.loc["entropy"].tolist() == alc.loc["weighted"].tolist() != alc.iloc[3].tolist()
    written = pd.read_csv(io.StringIO(done.report("csv")))
    pd.testing.assert_frame_equal(done.table, written, check_dtype=False)
    assert len(done.cells) == 24

    assert "labelled by the column species" in " ".join(repr(done).split())
    assert '<th scope="col">weighted</th>' in done._repr_html_()
    text = done.report(
        out="t.tex", strategies="weighted,random", budget=2, rename={"weighted": "W"}
    )
    assert (tmp_path / "t.tex").read_text(encoding="utf-8") == text
    assert r"Set & chance & W & random \\" in text
    assert "\nnamed,E," in done.report("csv", rename={"entropy": "E"})
    assert "named" not in done.report("csv", dataset="frame")


def test_strategies_may_be_one_text_as_in_a_flag():
    done = bench("xor", "random,entropy[C=[1,10]]", **SMALL)
    assert {"random", "entropy[C=1]", "entropy[C=10]"} < set(done.table.strategy)


def test_a_changed_global_is_not_answered_from_the_cache():
    notebook = {"SIGN": 1}
    exec("def mine(state, candidates): return SIGN * candidates.entropy", notebook)
    first = bench((X, y), notebook["mine"], model=GaussianNB(), initial=9, **SMALL)
    notebook["SIGN"] = -1
    second = bench((X, y), notebook["mine"], model=GaussianNB(), initial=9, **SMALL)
    assert first.path == second.path
    assert first.cells.queried[0].tolist() != second.cells.queried[0].tolist()


@pytest.mark.parametrize(
    ("data", "settings", "message"),
    [
        ("xor", {"budgte": 3}, "Did you mean 'budget'"),
        ("xor", {"window": "0,1,0,1"}, "Unknown setting 'window'"),
        ("xor", {"strategies": []}, "at least one strategy"),
        ("xor", {"rename": {"ere": "x"}}, "Did you mean 'eer'"),
        ([], {}, "at least one data set"),
        ("xor", {"trails": 3}, "Did you mean 'trials'"),
        (X, {}, r"\(X, y\)"),
        (X, {"strategies": y}, "as one pair"),
        (load_iris(), {}, "as one pair"),
        ((pd.DataFrame(X)[::-1], pd.Series(y)), {}, "different orders"),
    ],
)
def test_a_mistake_is_named_before_anything_runs(data, settings, message, tmp_path):
    with pytest.raises(UserError, match=message):
        bench(data, out=tmp_path / "r", **settings)
    assert list(tmp_path.iterdir()) == []
