"""`suggest`, as someone uses it who labels their own file."""

from io import StringIO

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_digits
from sklearn.neighbors import KNeighborsClassifier

import prefmap
from explorer.settings import UserError
from tests.explorer.data.sample import patients


def partly(labelled=8, name="label"):
    frame = patients().rename(columns={"outcome": name})
    return frame.assign(**{name: frame[name].where(frame.index < labelled)})


def test_it_prints_rows_as_a_spreadsheet_counts_and_spells_them(command, tmp_path):
    lines = ["Lots of May", "", "code;=mass;note;class"]
    lines += [f"00{n};-{n},50;@home;{'ab'[n > 1] * (n in (0, 4))}" for n in range(5)]
    (tmp_path / "lots.csv").write_text("\n".join(lines))
    status, out, errors = command("suggest", "lots.csv", "-n", 9, "--drop", "code")
    head, *rows = out.splitlines()
    assert (status, head) == (0, "row,code,'=mass,note,class,guess")
    assert sorted(rows)[::2] == ['5,001,"-1,50",\'@home,,a', '7,003,"-3,50",\'@home,,b']
    assert "3 rows without a label" in errors
    assert (tmp_path / "lots.csv").read_text() == "\n".join(lines)


@pytest.mark.parametrize("labelled", [0, 1, 8, 35])
@pytest.mark.parametrize("given", [{}, {"strategy": "ueer"}, {"model": "knn"}, {"positive": "ill"}])
def test_it_asks_for_unlabelled_rows_at_any_stage(labelled, given):
    frame = partly(labelled).set_axis(np.arange(40) * 3)
    asked = prefmap.suggest(frame, n=7, **given)
    assert len({*asked.row} - {*range(labelled)}) == min(7, 40 - labelled)
    pd.testing.assert_frame_equal(asked.iloc[:, 1:5], frame.iloc[asked.row, :4])
    assert asked.guess.notna().all() == (labelled > 1)
    assert asked.equals(prefmap.suggest(frame, n=7, **given))


def test_a_large_pool_is_sampled_for_the_default_strategy_alone(monkeypatch, capsys):
    monkeypatch.setattr("explorer.suggest.USUAL_POOL", 12)
    sampled, whole = (prefmap.suggest(partly(), 40, strategy=one) for one in (None, "tutor"))
    assert (len(sampled), len(whole)) == (12, 32)
    assert sampled.guess.equals(whole.guess[sampled.index])
    assert "a random 12 of the 32 rows" in capsys.readouterr().err


def test_the_label_is_the_mostly_empty_column_and_never_a_feature_with_gaps():
    frame = partly(name="verdict")
    assert {*prefmap.suggest(frame).guess} <= {"ill", "well"}
    frame.loc[3, "town"] = None
    for unclear in frame, frame.drop(columns="verdict"):
        with pytest.raises(UserError, match="Choose with `label`"):
            prefmap.suggest(unclear)
    assert len(prefmap.suggest(frame[["weight", "température"]])) == 10


def test_text_arrays_functions_and_classifiers():
    texts = [f"{word} lot {n}" for n in range(9) for word in ("ripe pear", "old nail", "red fox")]
    asked = prefmap.suggest((texts, ["fruit", "iron", "beast"] + [None] * 24), n=24)
    assert asked.guess.tolist() == [("fruit", "iron", "beast")[row % 3] for row in asked.row]

    def heaviest(state, candidates):
        return candidates.X[:, 0]

    asked = prefmap.suggest(partly(), 1, strategy=heaviest, model=KNeighborsClassifier(1))
    assert asked.index.tolist() == [partly().weight[8:].idxmax()]


def test_a_plug_in_and_predictions(command, tmp_path):
    partly().to_csv(tmp_path / "a.csv", index=False)
    (tmp_path / "mine.py").write_text(
        "import strategies\n@strategies.strategy\ndef light(state, candidates):\n"
        "    print('chatter')\n    return -candidates.X[:, 0]\n"
    )
    flags = "--plugin", "mine.py", "--strategy", "light", "--predictions", "p.csv"
    status, out, _ = command("suggest", "a.csv", "-n", 1, *flags)
    assert (status, pd.read_csv(StringIO(out)).row[0]) == (0, partly().weight[8:].idxmin() + 2)
    found = pd.read_csv(tmp_path / "p.csv")
    assert list(found) == ["row", "given", "guess", "P(well)", "P(ill)"]
    assert found.row.tolist() == list(range(2, 42))
    assert found.given[:8].tolist() == found.guess[:8].tolist() == partly().label[:8].tolist()
    assert ((found["P(ill)"] > 0.5) == (found.guess == "ill")).all()


@pytest.mark.parametrize(
    "flags",
    [("-o", "./a.csv"), ("--predictions", "twin.csv"), ("-o", "p.csv", "--predictions", "p.csv")],
)
def test_it_never_writes_over_the_table(command, tmp_path, flags):
    partly().to_csv(file := tmp_path / "a.csv")
    (tmp_path / "twin.csv").hardlink_to(file)
    before = file.read_bytes()
    status, _, errors = command("suggest", "a.csv", *flags)
    assert (status, "would write over" in errors, file.read_bytes()) == (1, True, before)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (("-o", "other.csv"), "is not a suggestion"),
        (("--predictions", "other.csv"), "is not a file of predictions"),
        (("-o", "next.xlsx"), "--out writes CSV"),
        (("-n", 0), " -n must be"),
    ],
)
def test_a_mistake_leaves_the_files_as_they_were(command, tmp_path, flags, message):
    for name in "a.csv", "other.csv":
        partly().to_csv(tmp_path / name)
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    status, _, errors = command("suggest", "a.csv", *flags)
    assert (status, message in errors) == (1, True), errors
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


@pytest.mark.parametrize("blank", ["", "NA", "-"])
def test_labels_typed_into_a_suggestion_are_kept_until_the_table_has_them(command, tmp_path, blank):
    (table := partly().fillna(blank)).to_csv(tmp_path / "a.csv")
    line = "suggest", "a.csv", "-o", "next.csv", "--predictions", "p.csv", "--missing", "-"
    assert command(*line)[0] == command(*line)[0] == 0
    typed = pd.read_csv(tmp_path / "next.csv").assign(label="ill")
    typed.to_csv(tmp_path / "next.csv", index=False)
    assert "next.csv holds labels that a.csv lacks" in command(*line)[2]
    assert pd.read_csv(tmp_path / "next.csv").equals(typed)
    table.loc[typed.row - 2, "label"] = "ill"
    table.to_csv(tmp_path / "a.csv")
    assert command(*line)[0] == 0
    assert not {*pd.read_csv(tmp_path / "next.csv").row} & {*typed.row}


def test_a_feature_that_has_matched_every_label_so_far_is_kept_unless_it_follows_them(capsys):
    truth, frame = patients().outcome, partly(14)
    frame = frame.assign(rash=(truth == "ill") * 1, formula=(frame.label == "ill") * 1)
    asked = prefmap.suggest(frame, n=26)
    assert "a recoding of the label: 'formula'." in capsys.readouterr().err
    assert (asked.guess == truth[asked.index]).all()


def test_answering_its_suggestions_beats_random_choice(tmp_path):
    digits = load_digits(as_frame=True).frame

    def accuracy(seed, **given):
        truth = digits[digits.target % 2 == 1].sample(500, random_state=seed, ignore_index=True)
        table = truth.assign(target=np.nan)
        for _ in range(5):
            asked = prefmap.suggest(table, n=10, seed=seed, **given).index
            table.loc[asked, "target"] = truth.target[asked]
        prefmap.suggest(table, predictions=tmp_path / "p.csv", strategy="random")
        return np.mean(pd.read_csv(tmp_path / "p.csv").guess == truth.target)

    gains = [accuracy(seed) - accuracy(seed, strategy="random") for seed in range(5)]
    assert np.mean(gains) > 2 * np.std(gains, ddof=1) / np.sqrt(5) > 0
