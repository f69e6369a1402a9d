"""The numbers behind a figure, and what an export may do to the disk."""

import os
import tempfile
from pathlib import Path

import pandas as pd
import pytest

import strategies
from explorer import figures, maps
from explorer.settings import UserError
from tests.oracle import Oracle, assert_exact

QUICK = ["--strategies", "ueer", "--resolution", 8, "--size", 20, "--budget", 3]


def test_the_saved_numbers_are_the_scores_of_the_saved_points(command):
    command("figure", "score", *QUICK, "-o", "a.png", "--data-out", "a.csv")
    rows = pd.read_csv("a.csv")
    labeled, pool, cells = (
        rows[rows.layer.isin(layers)] for layers in (["start", "query"], ["pool", "next"], ["map"])
    )
    X, U, grid = (part[["x", "y"]].to_numpy() for part in (labeled, pool, cells))
    assert (len(X), len(U), len(grid)) == (5, 15, 64)
    assert_exact(cells.score, Oracle(X, labeled.label, U, grid).scores("ueer"))


def test_a_name_is_no_formula_in_a_spreadsheet():
    strategies.strategy(lambda state, x: x.p, name="=1+1")
    lines = figures.prepare("preference", strategies="=1+1", repetitions=2).csv().splitlines()
    assert lines[1].startswith("map,gaussians,'=1+1,-")


def test_the_caption_states_the_data_repetitions_weighting_and_seed():
    given = {"dataset": "xor", "repetitions": 3, "weighting": "first", "seed": 12}
    caption = figures.prepare("preference", strategies="mmc", **given).caption
    assert all(part in caption for part in ("xor", "3 repetitions", "first weighting", "seed 12"))


@pytest.mark.parametrize(
    ("output", "message"),
    [
        (["-o", "nowhere/a.pdf"], "no folder 'nowhere'"),
        (["-o", "a.jpg"], "Unknown format"),
        (["-o", "a.gif"], "Only score and trajectory make"),
        (["-o", "thesis.pdf"], "not a figure that prefmap made"),
        (["-o", "a.pdf", "--data-out", "patients.csv"], "not a table that prefmap made"),
    ],
)
def test_the_output_is_checked_before_any_computing(command, monkeypatch, output, message):
    monkeypatch.delattr(maps, "repeat")
    for name in ("thesis.pdf", "patients.csv"):
        Path(name).write_text("mine")
    status, _, errors = command("figure", "preference", *output)
    assert (status, message in errors) == (1, True)
    assert [path.read_text() for path in Path().iterdir()] == ["mine", "mine"]


def test_a_protected_folder_is_tried_once(command, monkeypatch):
    tries = []

    def refuse(*_):
        tries.append(_)
        raise PermissionError(13, "Permission denied")

    with monkeypatch.context() as patch:
        patch.setattr(os, "open", refuse)
        patch.delattr(tempfile, "TemporaryFile")
        assert "Permission denied" in command("figure", "score", "-o", "a.pdf")[2]
    assert len(tries) == 1


def test_a_failed_export_leaves_the_old_file_whole(command, monkeypatch):
    command("figure", "score", *QUICK, "-o", "a.pdf")
    before = Path("a.pdf").read_bytes()

    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    assert "No space left" in command("figure", "trajectory", *QUICK, "-o", "a.pdf")[2]
    assert [path.read_bytes() for path in Path().iterdir()] == [before]


def test_a_strategy_that_fails_only_later_is_not_dropped_from_a_page_in_silence(tmp_path):
    strategies.strategy(lambda state, x: x.p + 1 / (4 - len(state.labeled_rows)), name="tiring")
    picture = figures.prepare("score", strategies="tiring,mmc", step=1, resolution=8, budget=4)
    with pytest.raises(UserError, match="'tiring' raised ZeroDivisionError"):
        picture.save(tmp_path / "a.html")


def test_a_failing_strategy_is_named_and_the_others_are_drawn(command):
    strategies.strategy(lambda state, x: 1 / 0, name="broken")
    status, _, errors = command("figure", "score", "--strategies", "broken,mmc", "-o", "a.pdf")
    assert (status, "Strategy 'broken' raised ZeroDivisionError" in errors) == (1, True)
    assert figures.read_recipe("a.pdf").view["strategies"] == ("mmc",)
