"""What cannot be read, or not without a guess, gets a message that names the cause."""

import gzip
import pickle
import zipfile
from io import BytesIO
from pathlib import Path

import numpy as np
import pytest

from explorer.data import read_table, read_upload
from explorer.data.own import limits
from explorer.settings import UserError
from tests.explorer.data.sample import as_csv, patients

FRAME = patients()
SMOKER = np.arange(40) % 2


def with_cell(column, value):
    frame = FRAME.astype(object)
    frame.loc[10, column] = value
    return as_csv(frame)


@pytest.mark.parametrize("typo", ["7O.5", "seventy", "70..5", "70.5.", "70,5", "inf"])
@pytest.mark.parametrize("column", ["weight", "température"])
def test_a_typo_never_turns_numbers_into_categories(column, typo):
    with pytest.raises(UserError) as refusal:
        read_upload("a.csv", with_cell(column, typo))
    assert f"Column '{column}', row 12: '{typo}'" in str(refusal.value)


REFUSED = {
    "typo among few numbers": (with_cell("visits", "l"), {}, "'visits', row 12: 'l'"),
    "two binary columns": (as_csv(FRAME.assign(smoker=SMOKER)), {}, "'outcome', 'smoker'"),
    "unknown label": (as_csv(FRAME), {"label": "outcom"}, "Did you mean 'outcome'"),
    "too many classes": (
        b"a,label\n" + b"".join(b"1,%d\n" % n for n in range(300)),
        {},
        "100 classes",
    ),
    "two roles": (as_csv(FRAME), {"drop": "town", "text": "town"}, "`text` and `drop`"),
    "the label dropped": (as_csv(FRAME), {"label": "town", "drop": "town"}, "`label` and `drop`"),
    "unknown column": (as_csv(FRAME), {"drop": "twon"}, "Did you mean 'town'"),
    "unknown encoding": (as_csv(FRAME), {"encoding": "klingon"}, "not text in 'klingon'"),
    "wrong encoding": (as_csv(FRAME), {"encoding": "ascii"}, "not text in 'ascii'"),
    "a short row": (as_csv(FRAME) + b"1,2,3\n", {}, "Row 42 has 3 cells"),
    "short, with a quoted comma": (as_csv(FRAME) + b'1,2,"3,4",ill\n', {}, "Row 42 has 4 cells"),
    "gzip cut short": (gzip.compress(as_csv(FRAME))[:200], {}, "damaged"),
    "unknown class": (as_csv(FRAME), {"positive": "il"}, "Did you mean 'ill'"),
    "typo in a label": (with_cell("outcome", "wel"), {"label": "outcome"}, "row 12 has 'wel'"),
    "one class": (as_csv(FRAME.assign(outcome="ill")), {}, "only one class"),
    "a class of one": (as_csv(FRAME.assign(outcome=["a"] + ["b"] * 39)), {}, "too few to split"),
    "no features": (as_csv(FRAME[["outcome"]]), {}, "no features"),
    "only constants": (as_csv(FRAME[["outcome"]].assign(a=1)), {}, "no features"),
    "only a header": (as_csv(FRAME[:0]), {}, "no rows"),
    "empty": (b"", {}, "empty"),
    "blank": (b"\r\n,,\r\n", {}, "empty"),
    "ragged": (as_csv(FRAME) + b"1,2,3,4,ill,6\n", {}, "Row 42 has 6 cells"),
    "ambiguous": (b"a;y\n" + b"1.234;0\n12;1\n" * 5, {}, "may be 1.234 or 1234"),
    "a picture": (b"\x89PNG\r\n\x1a\n\0\0\0", {}, "not a table"),
    "a pickle": (pickle.dumps(FRAME), {}, "not a table"),
    "cut short": (FRAME.to_parquet()[:500], {}, "damaged"),
    "bad LIBSVM": (b"1 1:2 2:3\n" * 5 + b"0 1:x 2:1\n", {}, "Row 6 has '1:x'"),
    "too many rows": (b"a,y\n" + b"1,0\n" * 1_100_000, {}, "1,000,000 rows"),
    "too many columns": (b"1," * 30_000 + b"1\n", {}, "20,000 columns"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_the_cause_is_named(case):
    content, given, cause = REFUSED[case]
    with pytest.raises(UserError, match=f"^a.csv: .*{cause}"):
        read_upload("a.csv", content, **given)


def test_libsvm_may_have_just_as_many_rows_as_the_limit(monkeypatch):
    monkeypatch.setattr(limits, "MOST_ROWS", 1000)
    rows = [b"%d 1:%d.5\n" % (row % 2, row) for row in range(1001)]
    assert len(read_upload("a.svm", b"".join(rows[:1000])).y) == 1000
    with pytest.raises(UserError, match="more than 1,000 rows"):
        read_upload("a.svm", b"".join(rows))


def test_nothing_is_ever_unpickled(tmp_path):
    class Trap:
        def __reduce__(self):
            return Path.touch, (tmp_path / "ran",)

    np.savez(tmp_path / "a.npz", X=np.ones((1, 2)), y=np.array([Trap()]))
    with pytest.raises(UserError, match="never unpickled"):
        read_table(tmp_path / "a.npz")
    assert not (tmp_path / "ran").exists()


def test_sizes_are_refused_before_reading_or_unpacking(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(20 * limits.MOST_FILE_BYTES)
    with pytest.raises(UserError, match="500 MB"):
        read_table(tmp_path / "huge.csv")
    with pytest.raises(UserError, match="50 MB"):
        read_upload("a.csv", bytes(limits.MOST_UPLOAD_BYTES + 1))
    with zipfile.ZipFile(packed := BytesIO(), "w") as archive:
        archive.writestr("X.npy", b"")
        archive.filelist[0].file_size = 2 * limits.MOST_FILE_BYTES
    with pytest.raises(UserError, match="Unpacked, it is larger"):
        read_upload("a.npz", packed.getvalue())


@pytest.mark.parametrize(("usual", "odd"), [("{} m2", "7 m3"), ("{}%", "1e2%"), ("${}", "€7")])
def test_a_cell_in_another_unit_is_named(usual, odd):
    frame = FRAME.assign(weight=[*map(usual.format, FRAME.weight[1:]), odd])
    with pytest.raises(UserError, match=f"'weight', row 41: '{odd}'"):
        read_upload("a.csv", as_csv(frame))
