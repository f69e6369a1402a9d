"""A figure remakes itself, by whichever route it was made."""

import getpass
import shlex
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
from pypdf import PdfReader, PdfWriter

from explorer import figures
from explorer.benchmark import summarise
from explorer.figures.files.formats import stored_text
from explorer.figures.files.shell import command_line
from explorer.report.benchmark import bench
from explorer.settings import Display, RunSettings
from tests.command import ROOT, prefmap
from tests.explorer.benchmark.made_up import results as made_up_results
from tests.explorer.data.sample import as_csv, patients

SMALL = {"strategies": "eer,umli", "resolution": 16, "budget": 4, "size": 40, "seed": 3}
PLUGIN = "import strategies\n@strategies.strategy\ndef mine(state, x):\n    return x.p\n"


def flags(settings):
    return [word for name, value in settings.items() for word in (f"--{name}", value)]


def settings_for(kind, results):
    if kind == "sweep":
        done = bench("xor", "mmc[C=[1,10]]", 2, "swept.sqlite", jobs=1, budget=2)
        return {"results": done.path}
    if figures.KINDS[kind].from_results:
        return {"results": results}
    if kind == "corners":
        return SMALL | {"strategies": "eer,umli,mmc,random"}
    return SMALL | ({"repetitions": 8} if "repetitions" in figures.KINDS[kind].settings else {})


@pytest.mark.parametrize(
    ("kind", "format"),
    [
        *((kind, "pdf") for kind in figures.KINDS),
        *((kind, format) for kind in ("difference", "curves") for format in ("svg", "png", "html")),
        *(("score", format) for format in ("svg", "png", "gif", "html")),
    ],
)
def test_python_its_command_line_and_the_recipe_give_the_same_bytes(kind, format, command, results):
    picture = figures.prepare(kind, format=format, **settings_for(kind, results))
    status, caption, _ = command(*shlex.split(picture.command(f"old.{format}"))[1:])
    assert (status, caption) == (0, picture.caption + "\n")
    assert command("figure", "--from", f"old.{format}", "-o", f"new.{format}")[0] == 0
    made = [Path(f"{name}.{format}").read_bytes() for name in ("old", "new")]
    assert made == [picture.to_bytes(format)] * 2


def test_another_process_on_another_day_makes_the_same_bytes(tmp_path):
    figures.prepare("score", **SMALL).save(tmp_path / "old.pdf")
    environment = {"SOURCE_DATE_EPOCH": "86400", "PYTHONHASHSEED": "7"}
    run = prefmap("figure", "--from", "old.pdf", "-o", "new.pdf", cwd=tmp_path, env=environment)
    assert run.returncode == 0, run.stderr
    assert (tmp_path / "new.pdf").read_bytes() == (tmp_path / "old.pdf").read_bytes()


def test_flags_override_single_settings(command):
    command("figure", "score", *flags(SMALL), "-o", "old.png")
    command("figure", "--from", "old.png", "--C", 10, "-o", "new.svg")
    assert Path("new.svg").read_bytes() == figures.prepare("score", C=10, **SMALL).to_bytes("svg")


def test_a_users_file_goes_by_name_and_hash_and_a_change_is_reported(command, tmp_path):
    table = tmp_path / "private" / "clinic.csv"
    table.parent.mkdir()
    table.write_bytes(as_csv(patients()))
    assert command("figure", "trajectory", "--dataset", table, "-o", "old.pdf")[0] == 0
    recipe = stored_text(Path("old.pdf"))
    assert "clinic.csv" in recipe
    assert not any(part in recipe for part in ("private", "/", getpass.getuser()))

    again = "figure", "--from", "old.pdf", "-o", "new.pdf"
    assert "Give its path with --dataset" in command(*again)[2]
    Path("clinic.csv").write_bytes(as_csv(patients(), sep=";"))
    assert command(*again)[0] == 0
    Path("clinic.csv").write_bytes(as_csv(patients(41)))
    status, _, errors = command(*again)
    assert (status, "'clinic.csv' has changed" in errors) == (1, True)


def test_a_recipe_never_loads_a_plug_in(tmp_path):
    (tmp_path / "mine.py").write_text(PLUGIN)
    first = ["trajectory", "--strategies", "mine", "--plugin", "mine.py", "-o", "old.pdf"]
    assert prefmap("figure", *first, cwd=tmp_path).returncode == 0
    run = prefmap("figure", "--from", "old.pdf", "-o", "new.pdf", cwd=tmp_path)
    assert "Load its file with --plugin" in run.stderr


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("prefmap_recipe", "other", "holds no recipe"),
        ('"prefmap_recipe": 2', '"prefmap_recipe": 3', "newer prefmap"),
        ('"gaussians"', '"../table.csv"', "unknown data set"),
        ('"files": {}', '"files": {"../table.csv": ""}', "another folder"),
        ('"size": "40"', '"size": "1e99"', "size must be"),
        ('"settings"', "", "damaged"),
        ('"roles": {}', '"roles": {"a.csv": {}}', "damaged"),
    ],
)
def test_a_missing_or_altered_recipe_is_refused(command, old, new, message):
    command("figure", "trajectory", *flags(SMALL), "-o", "old.pdf")
    altered = PdfWriter(clone_from="old.pdf")
    altered.add_metadata({"/Keywords": stored_text(Path("old.pdf")).replace(old, new)})
    altered.write("altered.pdf")
    status, _, errors = command("figure", "--from", "altered.pdf", "-o", "new.pdf")
    assert (status, message in errors, Path("new.pdf").exists()) == (1, True, False)


def test_a_figure_from_version_0_1_0_is_remade(command):
    shutil.copy(ROOT / "tests/fixtures/0.1.0/figure.pdf", "old.pdf")
    assert command("figure", "--from", "old.pdf", "-o", "new.pdf")[0] == 0
    old, new = (figures.read_recipe(name) for name in ("old.pdf", "new.pdf"))
    assert (new.view.run, new.view.selection) == (old.view.run, old.view.selection)
    assert (old.kind, old.view["dataset"], old.view["C"]) == ("score", ("clusters",), 10)
    assert old.view["edits"][0].action == "pos"


@pytest.mark.parametrize("name", ["table", "preference", "curves"])
def test_figures_of_0_1_0_keep_their_numbers_and_their_names(name, command, results):
    shutil.copytree(ROOT / "tests/fixtures/0.1.0/figures", ".", dirs_exist_ok=True)
    status, _, errors = command(
        "figure", "--from", f"{name}.pdf", "-o", "a.pdf", "--data-out", "a.csv"
    )
    assert (status, "changed" in errors) == (0, False), errors
    old, new = pd.read_csv(f"{name}.csv"), pd.read_csv("a.csv")
    old, new = (
        rows[old.columns].sort_values("dataset", kind="stable", ignore_index=True)
        for rows in (old, new)
    )
    pd.testing.assert_frame_equal(new, old)
    before, after = (
        set(PdfReader(f).pages[0].extract_text().split()) for f in (f"{name}.pdf", "a.pdf")
    )
    assert {word for word in before if word.isupper()} <= after


def test_a_figure_of_0_2_0_is_remade(command):
    shutil.copytree(ROOT / "tests/fixtures/0.2.0/figures", ".", dirs_exist_ok=True)
    assert command("figure", "--from", "table.svg", "-o", "a.svg", "--data-out", "a.csv")[0] == 0
    pd.testing.assert_frame_equal(pd.read_csv("a.csv"), pd.read_csv("table.csv"))


def test_a_recipe_keeps_the_roles_of_a_tables_columns(command):
    Path("clinic.csv").write_bytes(as_csv(patients()))
    first = ["trajectory", "--dataset", "clinic.csv", "--categorical", "visits", "--budget", 2]
    assert command("figure", *first, "-o", "old.svg")[0] == 0
    recipe = figures.read_recipe("old.svg")
    [table] = figures.recipe_sources(recipe, "old.svg").values()
    roles = {column.name: column.role for column in table.roles.columns}
    assert (roles["visits"], roles["outcome"]) == ("category", "label")
    assert recipe.roles["clinic.csv"].reading.label == "outcome"
    assert command("figure", "--from", "old.svg", "-o", "new.svg")[0] == 0
    assert Path("new.svg").read_bytes() == Path("old.svg").read_bytes()


def test_the_command_finds_files_in_other_folders(command, results):
    Path("far away").mkdir()
    Path("far away/clinic.csv").write_bytes(as_csv(patients()))
    for picture in (
        figures.prepare("ranks", results=shutil.move(results, "far away"), budget=4),
        figures.prepare("trajectory", dataset=Path("far away/clinic.csv"), budget=2),
    ):
        assert command(*shlex.split(picture.command("a.svg"))[1:])[0] == 0
        assert Path("a.svg").read_bytes() == picture.to_bytes("svg")
        assert "far away" not in picture.recipe.to_json()


def test_a_shell_takes_each_word_as_it_is():
    words = ["ueer[C=1]", "a b", "=ls", "$HOME", "it's", "*", "~x", "`id`"]
    line = command_line(["printf", r"%s\n", *words], windows=False)
    for shell in filter(shutil.which, ("sh", "bash", "zsh")):
        assert subprocess.check_output([shell, "-c", line], text=True).splitlines() == words


def test_words_are_quoted_for_cmd_and_powershell():
    words = ["--C", r"C:\a\b.pdf", "eer,mli", "ueer[C=1]", "a&b", "-1.5", "it's $5"]
    quoted = r"""--C C:\a\b.pdf "eer,mli" "ueer[C=1]" "a&b" "-1.5" 'it''s $5'"""
    assert command_line(words, windows=True) == quoted


@pytest.mark.parametrize("kind", ["curves", "ranks", "cost"])
def test_a_benchmarks_caption_names_every_setting_that_was_changed(kind):
    changed = RunSettings(size=40, noise=0.3, learn_on="axes", alpha=2, candidates=9)
    stored = made_up_results({"a": {"random": [0.5, 0.6], "eer": [0.7, 0.9]}})
    summary = summarise(replace(stored, settings=changed))
    caption = figures.KINDS[kind].build(summary, Display()).caption
    assert "size 40, noise 0.3, learn on axes, alpha 2, candidates 9" in caption


def test_a_figure_of_cached_results_is_remade_by_its_command_and_by_its_recipe(command):
    _, _, errors = command("bench", "xor", "--strategies", "random", "--trials", 2, "--budget", 2)
    cached = shlex.split(errors.splitlines()[0])[-1]
    picture = figures.prepare("curves", results=cached)
    assert command(*shlex.split(picture.command("a.svg"))[1:])[0] == 0
    assert command("figure", "--from", "a.svg", "-o", "b.svg")[0] == 0
    assert Path("a.svg").read_bytes() == Path("b.svg").read_bytes() == picture.to_bytes("svg")


def test_a_figure_of_0_1_0_opens_though_its_table_has_other_roles_now(command):
    rows = (f"{3 * i + i % 2},{i * 7 % 11},{i * 5 % 13},{'ab'[i % 3 > 0]}\n" for i in range(40))
    Path("visits.csv").write_text("subject,u,v,label\n" + "".join(rows))
    old = Path(__file__).parents[2] / "fixtures/0.1.0/figures/visits.svg"
    status, _, errors = command("figure", "--from", old, "-o", "again.svg")
    assert (status, "is read with other roles now" in errors) == (0, True), errors
