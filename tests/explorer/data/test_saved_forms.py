"""A file as people really save it gives exactly the table of the clean one."""

import gzip
import sys
import zipfile
from io import BytesIO
from itertools import product

import numpy as np
import openpyxl
import pandas as pd
import pytest
from scipy import sparse
from scipy.io import savemat
from sklearn.datasets import dump_svmlight_file

from explorer.data import TableError, load, load_all, read_table, read_upload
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
        table = read_upload("saved.csv", content, label=None if header else 5 + index)
        assert table.digest == CLEAN.digest, (top, bottom, end, header, index)
        assert not header or table.columns == CLEAN.columns


@pytest.mark.parametrize("last_end", [b"", b"\n"])
def test_a_long_file_keeps_every_row_whole(last_end):
    values = np.random.default_rng(0).normal(size=(20_000, 8))
    frame = pd.DataFrame(values).add_prefix("x").assign(label=values[:, 0] > 0)
    content = as_csv(frame).rstrip() + last_end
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
        written(savemat, mdict={"X": X, "Y": y[:, None]}),
        written(savemat, mdict={"fea": sparse.csc_array(X), "gnd": y}),
        written(np.savez_compressed, data=X, target=np.where(y > 0, "yes", "no")),
        written(lambda file: dump_svmlight_file(X, y, file, zero_based=False)),
        written(lambda file: np.savetxt(file, np.c_[y, X], header="label a b c d e f")),
    ]
    for content in files:
        table = read_upload("numbers", content)
        np.testing.assert_allclose(table.X, X, rtol=1e-15)
        np.testing.assert_array_equal(table.y, y)


def zipped(**members):
    with zipfile.ZipFile(file := BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def test_wrappers_and_tables_in_memory(monkeypatch):
    parquet, text = FRAME.to_parquet(), as_csv(FRAME)
    for content in gzip.compress(text), zipped(**{"a/t.csv": text, "README": "", ".x": ""}):
        assert read_upload("packed", content).digest == CLEAN.digest
    features = FRAME.drop(columns="outcome")
    for data in FRAME, FRAME.convert_dtypes(), (features, FRAME.outcome), (CLEAN.X, [*CLEAN.y]):
        assert load(data).digest == CLEAN.digest
    assert np.array_equal(load(FRAME).rows, CLEAN.rows - 2)

    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(TableError, match="Parquet needs pyarrow"):
        read_upload("a.parquet", parquet)


def test_several_sets_in_one_call():
    def names(data):
        return [source.name for source in load_all(data)]

    pair = CLEAN.X, CLEAN.y
    assert names(pair) == names([*pair]) == names(FRAME) == ["table"]
    assert names((FRAME, FRAME)) == names([pair, pair]) == ["table 1", "table 2"]
    assert names(["WINE", CLEAN, FRAME]) == ["wine", "clean.csv", "table 3"]
    assert names({"mine": pair}) == ["mine"]


def test_arff_keeps_its_declared_categories():
    head = "% a, b\n@RELATION r\n@attribute size real\n@attribute kind {1,2,3}\n"
    rows = "".join(f"{n}.5,{n % 3 + 1},{'ab'[n % 2]}\n" for n in range(9)) + "?,?,a\n%\n"
    table = read_upload("r.arff", f"{head}@attribute class {{a,b}}\n@data\n{rows}".encode())
    assert table.columns == ("size", "kind = 1", "kind = 2", "kind = 3")
    assert (len(table.y), np.isnan(table.X).sum()) == (10, 4)


def test_one_of_several_tables_is_chosen_by_name():
    with pd.ExcelWriter(book := BytesIO(), engine="openpyxl") as writer:
        FRAME[:9].to_excel(writer, sheet_name="Pilot")
        FRAME.to_excel(writer, sheet_name="Main")
    for content in book.getvalue(), zipped(Pilot=as_csv(FRAME[:9]), Main=as_csv(FRAME)):
        with pytest.raises(TableError, match="`sheet`: 'Pilot', 'Main'") as refusal:
            read_upload("two", content)
        assert refusal.value.sheets == ["Pilot", "Main"]
        assert read_upload("two", content, sheet="main").digest == CLEAN.digest


def test_formulas_without_values_are_named_and_can_be_dropped():
    book = openpyxl.load_workbook(BytesIO(written(FRAME.to_excel, index=False)))
    for row in range(1, 42):
        book.active.cell(row, 6, f"=A{row}*2" if row > 1 else "twice")
    for given in {}, {"label": "outcome"}, {"label": "twice"}:
        with pytest.raises(TableError, match="'twice' has formulas with no stored values"):
            read_upload("a.xlsx", written(book.save), **given)
    assert read_upload("a.xlsx", written(book.save), drop="twice").digest == CLEAN.digest


def test_another_encoding_is_named_or_given():
    content = as_csv(
        FRAME.assign(town=FRAME.town.str.len().map({4: "Омск", 5: "Тула", 7: "Уфа"})).rename(
            columns=ascii
        ),
        "cp1251",
    )
    assert "assumed the encoding cp1252" in read_upload("a.csv", content, label=5).note
    assert "'town' = Уфа" in read_upload("a.csv", content, label=5, encoding="cp1251").columns


@pytest.mark.parametrize("sep", "\t,;")
@pytest.mark.parametrize(
    "remarks",
    [{3: '"Pale'}, {0: '"Pale', 39: 'cut of 2"'}, {7: '"Pale', 8: 'cut of 2"'}, {39: '"'}],
)
def test_a_stray_quote_swallows_no_rows(sep, remarks):
    head, *rows = as_csv(FRAME, sep=sep).decode().splitlines()
    rows = [row + sep + remarks.get(n, f"seen on ward {n}") for n, row in enumerate(rows)]
    content = "\n".join([f"{head}{sep}remark", *rows]).encode()
    assert read_upload("a.txt", content).digest == CLEAN.digest


def test_words_and_marks_far_down_a_long_file():
    rows = [f"{n % 97};{n % 89},5;{'ab'[n % 2]}" for n in range(300_000)]
    text = "\n".join(["count;mass;label", *rows, " n/a ;1.234,5;a", "3;tbc;b"]).encode()
    table = read_upload("a.csv", text, missing="tbc")
    last = table.X[np.argsort(table.rows)[-3:]]
    np.testing.assert_array_equal(last, [[75, 69.5], [np.nan, 1234.5], [3, np.nan]])


def test_a_cell_of_several_lines_is_one_row():
    frame = FRAME.assign(remark=[f'said "no",\n\nthen, on day {n}, left' for n in range(40)])
    table = read_upload("a.csv", as_csv(frame))
    assert (table.digest, table.rows.tolist()) == (CLEAN.digest, CLEAN.rows.tolist())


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
        (["3 m2", "(40 m2)", "2.5e–3 m2", "'=\"7 m2"], [3, -40, 0.0025, 7]),
        (["5%", "12.5%", "−1%"], [0.05, 0.125, -0.01]),
        (["1.5", "####", "#DIV/0!", "#WERT!", "2"], [1.5, np.nan, np.nan, np.nan, 2]),
        (["1.5", "NA", " ", "?", "2e3"], [1.5, np.nan, np.nan, np.nan, 2000]),
    ],
)
def test_numbers_as_people_write_them(cells, values):
    frame = pd.DataFrame({"amount": cells * 2, "class": ["a"] * len(cells) + ["b"] * len(cells)})
    table = read_upload("amounts.csv", as_csv(frame))
    np.testing.assert_array_equal(table.X[np.argsort(table.rows), 0], values * 2)
