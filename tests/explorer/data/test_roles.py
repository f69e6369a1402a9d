"""Each column's role: what is chosen unasked, and how a user overrules it."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.datasets import load_iris
from sklearn.feature_extraction.text import TfidfVectorizer

from explorer.data import Roles, TableError, read_table, read_upload, with_role
from explorer.settings import Reading, RunSettings
from explorer.trial import make_trial, project
from tests.explorer.data.sample import as_csv, patients

ROWS = 120
rng = np.random.default_rng(1)
SIZES = pd.DataFrame({"tall": rng.normal(9, 2, ROWS), "wide": rng.normal(4, 1, ROWS)}).round(2)
COIN, SIDE = rng.integers(2, size=ROWS), rng.choice(["left", "right"], ROWS)
KIND = rng.choice(["elm", "oak", "yew"], ROWS)


def read(frame, **given):
    return read_upload("a.csv", as_csv(frame), **given)


def role_of(table, name):
    return next((c.role, c.reason) for c in table.roles.columns if c.name == name)


def around(first, last):
    return pd.concat([pd.DataFrame(first), SIZES, pd.DataFrame(last)], axis=1)


@pytest.mark.parametrize(
    ("frame", "label"),
    [
        (around({"kind": KIND}, {}), "kind"),
        (around({"side": SIDE}, {"Target": COIN}), "Target"),
        (around({"id": range(ROWS), "class": KIND}, {"side": SIDE}), "class"),
        (around({"x": COIN}, {"y": SIZES.tall}), "x"),
        (around({"stars": np.arange(ROWS) % 9}, {"felled": COIN}), "felled"),
    ],
)
def test_a_label_beyond_doubt_is_taken(frame, label):
    assert read(frame).label == label


@pytest.mark.parametrize(
    ("frame", "candidates"),
    [
        (around({"kind": KIND}, {"side": SIDE}), ["side", "kind"]),
        (around({"felled": COIN, "class": KIND}, {}), ["felled", "class"]),
        (around({"class": KIND}, {"label": COIN}), ["label", "class"]),
        (around({"side": SIDE}, {"outcome": [7, *COIN[1:]]}), ["outcome", "side"]),
        (around({"side": SIDE}, {"rotten": np.where(COIN, "x", "")}), ["side", "rotten"]),
        (around({"side": SIDE}, {"verdict": [None] * ROWS}), ["side", "verdict"]),
    ],
)
def test_the_label_is_never_guessed_between_two(frame, candidates):
    with pytest.raises(TableError, match="Choose with `label`") as asked:
        read(frame)
    assert asked.value.candidates == candidates
    assert [column.name for column in asked.value.columns] == list(frame)


def test_a_slip_is_named_with_its_row():
    with pytest.raises(TableError, match="In 'outcome', only row 2 has '7'"):
        read(around({"side": SIDE}, {"outcome": [7, *COIN[1:]]}))


def test_classes_are_kept_or_grouped():
    grade = np.arange(ROWS) % 4 * 4
    frame = SIZES.assign(label=grade)
    table = read(frame)
    assert table.classes == ("0", "4", "8", "12")
    np.testing.assert_array_equal(table.y, grade[table.rows - 2] // 4)
    table = read(frame, positive="4, 8,12")
    assert table.classes == ("0", "4 or 8 or 12")
    np.testing.assert_array_equal(table.y > 0, grade[table.rows - 2] > 0)
    table = read(frame, missing="0,12.0")
    assert (table.classes, len(table.y), table.roles.unlabelled) == (("4", "8"), 60, 60)
    frame = SIZES.assign(label=np.char.add(KIND, ", old"))
    assert read(frame, positive="OAK, old").classes == ("not oak, old", "oak, old")


def test_ticks_serve_as_label_and_as_feature():
    table = read(SIZES.assign(seen=np.where(SIDE == "left", "✓", ""), y=np.where(COIN, "x", "")))
    np.testing.assert_array_equal(table.y > 0, COIN[table.rows - 2])
    np.testing.assert_array_equal(table.X[:, 2], SIDE[table.rows - 2] == "left")
    partly = SIZES.assign(label=np.where(COIN, "spam", ""))
    with pytest.raises(TableError, match="only one class"):
        read(partly)
    assert np.sum(read(partly, positive="spam").y > 0) == COIN.sum()


@pytest.mark.parametrize(
    ("cells", "reason"),
    [
        (np.where(COIN, "gone", "here"), "a recoding of the label"),
        (5 - 3 * COIN, "a recoding of the label"),
        (rng.permutation(ROWS) * 7 + 500, "identifier"),
        (np.cumsum(rng.integers(1, 9, ROWS)), "identifier"),
        ([f"{'AB ' * (n % 5 == 0)}{n // 2 * 7919}" for n in range(ROWS)], "codes"),
        (
            [f"{a}{b}" for a in "bcdfghjklm" for b in ("an", "el", "ix", "or")] * 3,
            "mostly rare values",
        ),
        (["a", "b", "c"] + [None] * (ROWS - 3), "identifier"),
    ],
)
def test_what_is_left_out(cells, reason):
    table = read(SIZES.assign(other=cells, label=COIN))
    assert (role_of(table, "other"), table.columns) == (("left out", reason), ("tall", "wide"))
    assert f"left out as {reason}: 'other'" in table.note


def test_a_recoding_of_many_classes_is_left_out_when_one_is_set_against_the_rest():
    frame = SIZES.assign(name=KIND, label=pd.factorize(KIND)[0])
    assert read(frame, positive="1").columns == ("tall", "wide")


def test_record_numbers_without_a_header_are_left_out_but_incomes_stay():
    numbers = rng.integers(20_000, 90_000, ROWS)
    frame = around({"income": numbers}, {"label": COIN})
    assert read_upload("a.data", as_csv(frame, header=False)).X.shape[1] == 2
    assert read(frame.sort_values("income")).X.shape[1] == 3


def test_a_column_that_alone_gives_the_label_away_is_named():
    frame = SIZES.assign(after=COIN * 9 + SIZES.wide, fee=SIZES.tall.where(COIN > 0), label=COIN)
    table = read(frame)
    assert table.roles.predictors == ("after", "fee")
    assert "'after', 'fee' alone" in table.note
    rare = (np.arange(ROWS) < 3) * 1
    assert read(SIZES.assign(side=SIDE, label=rare)).roles.predictors == ()


@pytest.mark.parametrize("label", [SIDE, KIND, np.arange(ROWS) < 2])
def test_a_text_with_a_word_that_gives_the_label_away_is_named(label):
    words = [a + b for a in "bcdfghjklmnp" for b in ("ar", "en", "ix", "ol", "um")]
    chat = [" ".join(row) for row in np.random.default_rng(2).choice(words, (ROWS, 8))]
    filed = [f"{text} filed as {kind}" for text, kind in zip(chat, label, strict=True)]
    table = read(SIZES.assign(chat=chat, filed=filed, label=label), text="chat,filed")
    assert table.roles.predictors == ("filed",)


def test_any_role_can_be_asked_for_and_is_stored():
    words = [f"bark {kind} {n}" for n, kind in enumerate(KIND)]
    frame = SIZES.assign(n=np.arange(ROWS), doors=[*COIN[1:] + 2, "van"], said=words, felled=COIN)
    with pytest.raises(TableError, match="`categorical='doors'` or `drop='doors'`") as refusal:
        read(frame, label="felled")
    assert refusal.value.columns[2].role == "left out"

    reading = Reading(drop=("n",))
    asked = {
        "tall": "left out",
        "n": "number",
        "doors": "category",
        "said": "text",
        "felled": "label",
    }
    for column, role in asked.items():
        reading = with_role(reading, column, role)
    table = read_table(frame, reading)
    assert {c.name: c.role for c in table.roles.columns} == asked | {"wide": "number"}
    stored = json.dumps(table.roles.to_json())
    assert "bark" not in stored
    assert Roles.from_json(json.loads(stored)) == table.roles
    assert read_table(frame, table.reading).digest == table.digest


def test_na_is_a_region_among_regions_and_else_empty():
    def columns(*values):
        return read(SIZES.assign(at=np.resize(values, ROWS), label=COIN)).columns[2:]

    assert columns("NA", "EU", "APAC") == ("at = APAC", "at = EU", "at = NA")
    assert columns("NA", "MALE", "FEMALE") == ("at = MALE",)


def test_rare_categories_are_pooled_and_many_stay_sparse():
    shops = [f"shop{chr(97 + n % 26)}{chr(97 + n // 26)}" for n in range(120)]
    cells = shops[:80] * 10 + shops[80:]
    size = rng.normal(50, 5, len(cells))
    frame = pd.DataFrame({"shop": cells, "size": [None, *size[1:]], "y": np.arange(840) % 7 < 3})
    table = read(frame)
    assert (table.X.shape, table.columns[80]) == ((840, 82), "shop = a rare value")
    trial = make_trial(table, RunSettings())
    assert sparse.issparse(trial.X)
    numbers, indicators = np.hsplit(trial.X.toarray(), [1])
    np.testing.assert_allclose([numbers.mean(), numbers.std()], [0, 1], atol=1e-9)
    assert (indicators.sum(axis=1) == 1).all()
    assert np.isfinite(project(table).points).all()


def test_text_is_weighted_by_the_pool_half_alone():
    vocabulary = [a + b for a in "bcdfghjklmnp" for b in ("ar", "en", "ix", "ol", "um")]
    texts = np.array([" ".join([*rng.choice(vocabulary, 5), f"own{n}"]) for n in range(ROWS)])
    strays = {" " * n: [f"aside {n}"] + [None] * (ROWS - 1) for n in (1, 2, 3)}
    table = read(pd.DataFrame({"v1": SIDE, "v2": texts} | strays))
    assert role_of(table, "v2") == ("text", "no other feature")
    trial = make_trial(table, RunSettings())
    theirs = TfidfVectorizer().fit(texts[trial.rows - 2])
    np.testing.assert_allclose(trial.X.toarray(), theirs.transform(texts[trial.rows - 2]).toarray())
    tested = theirs.transform(np.delete(texts, trial.rows - 2))
    np.testing.assert_allclose(trial.X_test.sum(axis=0), np.ravel(tested.sum(axis=0)))


@pytest.mark.parametrize("share", [0.5, 0.25])
def test_repeated_rows_stay_in_one_half(share):
    table = read(pd.concat([SIZES.assign(label=COIN)] * 4))
    assert "360 repeated rows" in table.note
    trial = make_trial(table, RunSettings(scaling="none", test_share=share))
    assert not {*map(tuple, trial.X)} & {*map(tuple, trial.X_test)}
    assert len(trial.y_test) == 480 * share


def test_equal_rows_that_chance_explains_are_split_like_any_others():
    assert read(pd.DataFrame({"kind": KIND, "side": SIDE, "label": COIN})).groups is None
    assert read(load_iris(as_frame=True).frame).groups is None


def test_an_ordinary_table_is_what_the_first_release_stored():
    frame = patients()
    frame.loc[3, "weight"] = frame.loc[5, "town"] = None
    table = read(frame)
    assert table.digest[:16] == "62b690e980166bed"
    assert make_trial(table, RunSettings()).rows[:8].tolist() == [24, 21, 33, 36, 10, 5, 15, 8]


def test_a_sorted_files_examples_come_from_all_of_it(tmp_path):
    rows = "".join(f"{n * 37 % 101 / 8},{'abc'[n // 30]}\n" for n in range(90))
    (file := tmp_path / "sorted.csv").write_text("x,label\n" + rows)
    examples = {column.name: column.examples for column in read_table(file).roles.columns}
    assert examples["label"] == ("a", "b", "c")
