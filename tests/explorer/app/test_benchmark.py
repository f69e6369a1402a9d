"""What the Benchmark page shows, and an uploaded table on its way there. No browser."""

from dataclasses import replace

import pytest

from explorer.app.benchmark import quick
from explorer.app.benchmark.content import content_of, sort_by, trial_link
from explorer.app.state.controls import in_page_words
from explorer.app.state.link import Link
from explorer.app.state.tab import Launch, Tab
from explorer.app.state.table_form import ROLE_FIELD, TableForm, with_choice, with_positive_switched
from explorer.benchmark import BENCHMARK_SETTINGS, make_plan, read_results, run_plan
from explorer.data import load
from explorer.settings import Reading, RunSettings
from tests.explorer.app.screen import Screen
from tests.explorer.data.sample import as_csv, patients


def uploaded(frame, **reading):
    return TableForm("mine.csv", as_csv(frame), Reading()).read(Reading(**reading))


def run(path, sources, settings, trials):
    list(run_plan(make_plan(sources, ["random", "entropy"], settings, trials), path, jobs=1))
    return read_results(path)


@pytest.fixture(scope="module")
def upload():
    return uploaded(patients(90), label="town", positive="Delft", drop=["visits"])


@pytest.fixture(scope="module")
def results(tmp_path_factory, upload):
    path, settings = tmp_path_factory.mktemp("results") / "a.sqlite", RunSettings(budget=5)
    run(path, [load("xor"), upload.table], settings, 2)
    return run(path, [load("imbalanced")], settings, 3)


@pytest.mark.parametrize("column", ["set", "trials", "guessing", "entropy"])
def test_every_heading_sorts_both_ways(results, column):
    link, orders = Link(page="benchmark").with_(measure="accuracy"), []
    for _ in range(2):
        link = sort_by(link, column)
        sets = content_of(link, "file", results, None, None).sets
        cells = [{"set": s.name, "trials": s.trials, "guessing": s.chance, **s.alc} for s in sets]
        orders.append([row[column] for row in cells])
    assert orders[0] == orders[1][::-1] == sorted(orders[0], reverse=column != "set")
    assert orders[0] != orders[1]


def test_a_trial_of_an_upload_has_the_benchmarks_own_curve_by_balanced_accuracy(results, upload):
    content = content_of(Link(focus="mine.csv", sort="set"), "file", results, None, None)
    stored = content.chosen.dataset
    again = uploaded(patients(90)).read(stored.roles.reading)
    assert stored.matches(again.table)
    screen = Screen()
    screen.do(screen.tab.show_upload, again)
    link, problems = trial_link(content, "1")
    screen.do(screen.tab.go, link, problems)
    assert (screen.link["drop"], screen.link.sort, screen.tab.notices) == (("visits",), "set", [])
    assert screen.content.measure == content.summary.measure == "balanced"
    assert screen.content.curves["entropy"].values.mean() == pytest.approx(
        content.chosen.trial_alc["entropy"][1]
    )


def test_a_named_set_beside_an_upload_opens_with_the_measure_of_the_table(results):
    content = content_of(Link(focus="imbalanced"), "file", results, None, None)
    assert trial_link(content, "0")[0]["measure"] == content.summary.measure == "balanced"


def test_the_label_the_classes_and_the_roles_are_chosen_from_lists():
    form = uploaded(patients().rename(columns={"outcome": "health"}).assign(smoker=["y", "n"] * 20))
    assert (form.table, {"health", "smoker"} <= {*form.candidates}) == (None, True)
    assert "--" not in in_page_words(form.problem)
    form = form.read(with_choice(form, "label", "town"))
    assert len(form.table.classes) == 3
    for value in ("Delft", "Köln"):
        form = form.read(with_positive_switched(form, value))
    assert (form.table.y > 0).sum() == patients().town.isin(["Delft", "Köln"]).sum()
    form = form.read(with_choice(form, f"{ROLE_FIELD}visits", "category"))
    assert {column.name: column.role for column in form.columns}["visits"] == "category"


def test_only_its_own_tab_finds_an_upload_again(upload):
    first, reloaded, visitor = (Tab(Launch()) for _ in range(3))
    first.show_upload(upload)
    reloaded.take_over(first.own.key)
    for key in (None, "", visitor.own.key):
        visitor.take_over(key)
    visitor.visit(first.link.query)
    assert (list(reloaded.tables), visitor.tables, visitor.link) == (["mine.csv"], {}, Link())
    assert first.own.key not in first.link.query


def test_a_visitor_sees_nothing_of_the_cache_but_the_quick_suite(tmp_path):
    results = run(tmp_path / "a.sqlite", [load("xor")], replace(BENCHMARK_SETTINGS, size=10), 1)
    assert quick.part_of(results) is None
