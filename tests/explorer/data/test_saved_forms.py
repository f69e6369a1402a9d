"""A file as people really save it gives exactly the table of the clean one."""

from io import BytesIO
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.datasets import dump_svmlight_file

from explorer.data import read_table, read_upload
from explorer.data.own.delimited import BYTES_AT_ONCE
from tests.explorer.data.sample import as_csv, patients

FRAME = patients()
CLEAN = read_upload("clean.csv", as_csv(FRAME))


def written(write, **options):
    file = BytesIO()
    write(file, **options)
    return file.getvalue()


def test_the_clean_file(tmp_path):
    (tmp_path / "clean.csv").write_bytes(as_csv(FRAME))
    table = read_table(tmp_path / "clean.csv")
    source = FRAME.iloc[table.rows - 2]  # as a spreadsheet counts rows
    expected = pd.get_dummies(source.drop(columns="outcome"), prefix_sep=" = ").astype(float)
    assert table.columns == tuple(expected.columns)
    np.testing.assert_array_equal(table.X, expected)
    np.testing.assert_array_equal(table.y > 0, source["outcome"] == "ill")
    assert table.note == CLEAN.note
    assert "40 rows, 6 features; label 'outcome'" in table.note
    assert "one-hot encoded 'town'" in table.note


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(("sep", "decimal"), list(product(",;\t", ".,")))
def test_text_wholesale(encoding, sep, decimal):
    tops = ["", "\n\n", "Clinic export, März 2024\n\n", f"Patients{sep * 4}\n{sep * 4}\n"]
    bottoms = ["", f"\n{sep * 4}\n\n"]
    for top, bottom, end, header, index in product(
        tops, bottoms, ["\n", "\r\n", "\r"], [True, False], [False, True]
    ):
        body = as_csv(FRAME, sep=sep, decimal=decimal, header=header, index=index).decode()
        content = (top + body + bottom).replace("\n", end).encode(encoding)
        table = read_upload("saved.csv", content)
        assert table.digest == CLEAN.digest, (top, bottom, end, header, index)
        assert not header or table.columns == CLEAN.columns


@pytest.mark.parametrize("last_end", [b"", b"\n"])
def test_a_file_of_several_pieces_keeps_every_row_whole(last_end):
    values = np.random.default_rng(0).normal(size=(20_000, 8))
    frame = pd.DataFrame(values).add_prefix("x").assign(label=values[:, 0] > 0)
    content = as_csv(frame).rstrip() + last_end
    assert len(content) > 2 * BYTES_AT_ONCE
    table = read_upload("long.csv", content)
    assert sorted(table.rows) == list(range(2, 20_002))
    np.testing.assert_array_equal(table.X, values[table.rows - 2])
    np.testing.assert_array_equal(table.y > 0, table.X[:, 0] > 0)


def sloppy(words):
    spellings = [str.upper, str.title, " {} ".format, str]
    return [spellings[row % 4](word) for row, word in enumerate(words)]


CHANGED = {
    "sorted by class": FRAME.sort_values("outcome"),
    "label first": FRAME[["outcome", *FRAME.columns[:-1]]],
    "sloppy words": FRAME.assign(outcome=sloppy(FRAME.outcome), town=sloppy(FRAME.town)),
    "sloppy names": FRAME.rename(columns=lambda name: f" {name.upper()} "),
    "labels 0 and 1": FRAME.assign(outcome=(FRAME.outcome == "ill") * 1),
    "labels as truth": FRAME.assign(outcome=FRAME.outcome == "ill"),
    "an identifier": FRAME.assign(patient_id=np.arange(40) * 17 + 1000),
    "names": FRAME.assign(name=[f"P-{row}" for row in range(40)]),
    "a constant": FRAME.assign(site="A", version=2),
    "dates": FRAME.assign(seen=pd.date_range("2024-01-25", periods=40).strftime("%d/%m/%Y")),
    "rows without a label": pd.concat([FRAME, FRAME[:3].assign(outcome=None)]),
}


@pytest.mark.parametrize("change", CHANGED)
@pytest.mark.parametrize("form", ["csv", "xlsx", "parquet"])
def test_the_same_table_otherwise_kept(change, form):
    frame = CHANGED[change]
    content = {
        "csv": lambda: as_csv(frame),
        "xlsx": lambda: written(frame.to_excel, startrow=2, startcol=1),
        "parquet": lambda: written(frame.to_parquet),
    }[form]()
    table = read_upload(f"saved.{form}", content)
    np.testing.assert_array_equal(table.X, CLEAN.X)
    # "well" comes later in the alphabet, so only the word "ill" can make this class positive.
    np.testing.assert_array_equal(table.y, CLEAN.y)


def test_the_order_of_the_columns_does_not_change_that_of_the_rows():
    table = read_upload("turned.csv", as_csv(FRAME.iloc[:, ::-1]))
    np.testing.assert_array_equal(table.rows, CLEAN.rows)


def test_formats_of_bare_numbers():
    X, y = CLEAN.X, CLEAN.y
    files = [
        written(np.savez, X=X, y=y),
        written(np.savez_compressed, data=X, target=np.where(y > 0, "yes", "no")),
        written(lambda file: dump_svmlight_file(X, y, file, zero_based=False)),
        written(lambda file: np.savetxt(file, np.c_[y, X], header="label a b c d e f")),
    ]
    for content in files:
        table = read_upload("numbers", content)
        np.testing.assert_allclose(table.X, X, rtol=1e-15)
        np.testing.assert_array_equal(table.y, y)


def test_wide_libsvm_stays_sparse():
    X = sparse.random_array((50, 3000), density=0.01, rng=0, format="csr")
    X.indices, X.indptr = X.indices.astype(np.int32), X.indptr.astype(np.int32)
    table = read_upload("text.svm", written(lambda f: dump_svmlight_file(X, np.arange(50) % 2, f)))
    assert (sparse.issparse(table.X), table.X.nnz) == (True, X.nnz)


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,234.50", "17.25", "2,000,000"], [1234.5, 17.25, 2e6]),
        (["1.234,50", "17,25", "1 000"], [1234.5, 17.25, 1000]),
        (["$5.50", "($3.00)", "7.10"], [5.5, -3, 7.1]),
        (["5%", "12.5%", "−1%"], [0.05, 0.125, -0.01]),
        (["1.5", "NA", " ", "?", "2e3"], [1.5, np.nan, np.nan, np.nan, 2000]),
    ],
)
def test_numbers_as_people_write_them(cells, values):
    frame = pd.DataFrame({"amount": cells * 2, "class": ["a"] * len(cells) + ["b"] * len(cells)})
    table = read_upload("amounts.csv", as_csv(frame))
    np.testing.assert_array_equal(table.X[np.argsort(table.rows), 0], values * 2)
