"""A figure, its caption and its numbers say what was computed."""

import io
from functools import partial

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB

from explorer import figures, maps
from explorer.benchmark import summarise
from explorer.data import load
from explorer.figures import palette
from explorer.report.benchmark import bench
from explorer.settings import Display, RunSettings, UserError
from explorer.trial import make_trial, run_strategy
from tests.explorer.benchmark import made_up
from tests.explorer.data.sample import patients

SMALL = {"resolution": 16, "size": 40, "budget": 6}


def numbers(picture):
    return pd.read_csv(io.StringIO(picture.csv()))


def marks_in(figure):
    """The places of the marks, by their size."""
    found = {}
    for line in figure.axes[0].lines:
        weight = {"o": 0.95, "^": 1.12}.get(line.get_marker(), 1)
        size = round(line.get_markersize() / weight, 3)
        found.setdefault(size, set()).update(map(tuple, line.get_xydata().tolist()))
    return found


def test_a_caption_names_the_rounds_that_were_made():
    given = {"strategies": "mmc", "repetitions": 2, "rounds": "5,20", "budget": 10}
    assert "queries 5 to 10 " in figures.prepare("preference", **given).caption
    batched = figures.prepare("preference", **given | {"batch": 2, "rounds": "2,20"})
    assert "rounds 2 to 5 " in batched.caption


def test_a_caption_admits_a_bandwidth_that_the_cells_widened():
    caption = partial(figures.prepare, "preference", strategies="mmc", repetitions=2)
    assert "widened" in caption(resolution=8).caption
    assert "widened" not in caption().caption


def test_a_caption_claims_no_setting_that_every_strategy_overrules():
    caption = figures.prepare("trajectory", strategies="mmc[C=[1,10]]", **SMALL).caption
    assert ("mmc[C=1] and mmc[C=10]" in caption, "C = 100" in caption) == (True, False)
    caption = figures.prepare("trajectory", strategies="entropy", model="knn", **SMALL).caption
    assert ("The classifier knn" in caption, "ogistic" in caption) == (True, False)


def test_a_zoom_into_an_empty_corner_keeps_the_colours_and_the_bar():
    given = {"strategies": "entropy", "repetitions": 10}
    whole, corner = (figures.draw("preference", window=w, **given) for w in (None, "4,5,4,5"))
    assert (
        corner.axes[0].images[0].get_array().max()
        < 0.01
        < whole.axes[0].images[0].get_array().max()
    )
    bars = [[text.get_text() for text in one.axes[-1].get_xticklabels()] for one in (whole, corner)]
    assert bars[0] == bars[1]
    peak = numbers(figures.prepare("preference", **given)).density.max()
    assert 0.9 * peak < float(bars[0][-1]) <= peak


@pytest.mark.parametrize("signed", [False, True])
def test_the_numbers_on_a_bar_stand_at_their_colours(signed):
    for peak in np.geomspace(1e-9, 1e5, 50):
        for place, text in palette.density_ticks(peak, signed=signed).items():
            shade = 2 * place - 1 if signed else place
            assert float(text.replace("−", "-")) == pytest.approx(peak * shade * abs(shade))


@pytest.mark.parametrize(
    ("hide", "lines", "texts"), [("trajectory", 0, 0), ("lines", 0, 6), ("numbers", 1, 0)]
)
def test_hiding_part_of_a_trajectory_leaves_its_points_labelled(hide, lines, texts):
    given = {"strategies": "mmc", **SMALL}
    whole, part = (figures.prepare("trajectory", hide=h, **given) for h in ((), hide))
    assert marks_in(part.figure()) == marks_in(whole.figure())
    assert sorted(map(len, marks_in(part.figure()).values())) == [2, 6, 32]
    [panel] = part.content.screen.maps["mmc"].values()
    assert (len(panel.path), len(part.figure().axes[0].texts)) == (lines, texts)


def test_a_figure_of_the_game_keeps_the_unlabelled_classes_to_itself():
    picture = figures.prepare("score", strategies="mmc", step=3, hide="classes", **SMALL)
    rows = numbers(picture).groupby("layer")[["label", "class"]].count().sum(axis=1)
    assert rows[["pool", "next", "query"]].tolist() == [0, 0, 6]
    dots = max(picture.figure().axes[0].lines, key=lambda line: len(line.get_xdata()))
    assert (len(dots.get_xdata()), dots.get_mfc()) == (35, palette.UNKNOWN_CLASS.fill)
    assert list(picture.in_format("html").content.screen.stops) == [0, 1, 2, 3]


def test_the_reference_is_the_boundary_of_all_the_pools_labels():
    rows = numbers(figures.prepare("trajectory", dataset="clusters", strategies="entropy"))
    pool, line = rows.dropna(subset="label"), rows[rows.layer == "reference"]
    model = LogisticRegression(C=100, solver="liblinear", tol=1e-10).fit(
        pool[["x", "y"]], pool.label
    )
    assert len(line) > 50
    assert abs(model.decision_function(line[["x", "y"]])).max() < 1e-5
    hidden = figures.prepare("trajectory", strategies="mmc", hide="reference", **SMALL)
    assert "reference" not in set(numbers(hidden).layer)


def test_a_step_is_a_round_with_any_number_of_classes():
    given = {"classes": 3, "batch": 3, "size": 40, "budget": 9}
    picture = figures.prepare("score", strategies="entropy", step=2, resolution=8, **given)
    rows, trial = numbers(picture), make_trial(load("gaussians"), RunSettings(**given))
    asked = rows[rows.layer.isin(["query", "next"])].sort_values("query")
    assert asked.id.tolist() == run_strategy(trial, "entropy").queried.tolist()
    assert asked["round"].tolist() == [1, 1, 1, 2, 2, 2, 3, 3, 3]
    assert asked["class"].tolist() == ["ABC"[k] for k in trial.y[asked.id.astype(int)]]
    assert all(words in picture.caption for words in ("3 classes", "2 rounds", "batches of 3"))
    assert "highest" not in picture.caption


@pytest.mark.parametrize("kind", [k for k, one in figures.KINDS.items() if not one.from_results])
def test_every_kind_takes_classes_batches_models_and_settings(kind):
    names = "entropy,entropy[batch=3],entropy[model=naive-bayes],mmc[C=1]"
    picture = figures.prepare(kind, strategies=names, classes=3, repetitions=6, **SMALL)
    assert set(numbers(picture).strategy.dropna()) == set(names.split(","))
    assert "naive-bayes" in picture.caption
    assert len(picture.figure().axes) >= 1 + (kind != "mean-curves")


def test_a_players_picks_come_in_rounds_and_keep_to_the_budget_too():
    given = SMALL | {"batch": 2, "budget": 3}
    picture = figures.prepare("trajectory", strategies="mmc", picks="9,8,7,6", **given)
    rows = numbers(picture).query("layer == 'query' and strategy != 'mmc'").sort_values("query")
    assert (rows.id.tolist(), rows["round"].tolist()) == ([9, 8, 7], [1, 1, 2])


def test_thirty_classes_all_look_different():
    looks = [palette.class_look(number) for number in range(30)]
    assert len({(look.shape, look.fill) for look in looks}) == 30


@pytest.mark.parametrize("hide", [(), ("bands",)])
def test_the_axis_holds_every_band_that_is_drawn(hide):
    stored = made_up.results({"a": {"eer": [[0.5, 0.8, 0.9], [0.7, 0.9, 0.9], [0.9, 0.85, 0.92]]}})
    summary = summarise(stored)
    [ax] = figures.KINDS["curves"].build(summary, Display(hide=hide)).frames[0].figure().axes
    curve, (low, high) = summary.sets[0].curves["eer"], ax.get_ylim()
    assert (low < curve.low.min() and curve.high.max() < high) == (not hide)
    assert len(ax.collections) == (not hide)


def test_a_users_table_is_judged_by_balanced_accuracy_and_its_label_is_named():
    given = {"dataset": patients(), "strategies": "mmc", "repetitions": 4, "budget": 3}
    trials = [make_trial(load(patients()), RunSettings(budget=3), number) for number in range(4)]
    for measure, words in ((None, "test balanced accuracy"), ("auc", "test AUC")):
        picture, key = (
            figures.prepare("mean-curves", measure=measure, **given),
            measure or "balanced",
        )
        expected = np.mean([run_strategy(t, "mmc", [key]).curves[key] for t in trials], axis=0)
        assert numbers(picture).query("layer == 'curve'")["mean"].tolist() == pytest.approx(
            expected
        )
        assert (words in picture.caption, "label outcome" in picture.caption) == (True, True)


def test_unfinished_repetitions_are_drawn_as_such():
    coming = maps.repeat(load("gaussians"), RunSettings(), ["mmc"], 1000, jobs=1)
    runs = next(coming)
    coming.close()
    picture = figures.prepare("preference", strategies="mmc", finished={"gaussians": runs})
    assert picture.notes == (f"Only {runs.done} of 1,000 repetitions had finished.",)
    assert picture.recipe.view["repetitions"] == runs.done


def test_likeness_is_half_the_summed_gap_between_the_saved_maps():
    given = {"strategies": "random,mmc", "repetitions": 5, **SMALL}
    cells = numbers(figures.prepare("preference", **given))
    first, second = (one.density.to_numpy() for _, one in cells.groupby("strategy"))
    expected = abs(first / first.sum() - second / second.sum()).sum() / 2
    assert numbers(figures.prepare("likeness", **given)).distance.tolist() == pytest.approx(
        [expected] * 2
    )


@pytest.mark.parametrize(
    ("names", "setting", "points"),
    [
        (["mmc[C=[1,100]]"], "C", {"mmc[C=1]": ("mmc", "1"), "mmc": ("mmc", "100")}),
        (["mmc[batch=[1,2],C=5]"], "batch", {"mmc[C=5,batch=2]": ("mmc[C=5]", "2")}),
        (["ceer[alpha=[1,3]]"], "alpha", {"ceer": ("ceer", "1"), "random": ("random", "")}),
        (["entropy[model=[logistic,knn]]"], "model", {"entropy": ("entropy", "logistic")}),
        (
            ["entropy[model=svm[gamma=[1,3]]]"],
            "gamma",
            {"entropy[model=svm[gamma=3]]": ("entropy[model=svm]", "3")},
        ),
    ],
)
def test_a_sweep_puts_each_entry_on_its_line_at_its_value(names, setting, points, tmp_path):
    done = bench("xor", ["random", *names], 2, tmp_path / "a.sqlite", jobs=1, budget=2, size=20)
    picture = figures.prepare("sweep", results=done)
    rows = pd.read_csv(io.StringIO(picture.csv()), dtype={"value": str}, keep_default_na=False)
    assert set(rows.setting) == {setting}
    alc = rows.set_index(["strategy", "value"]).alc
    assert [alc[at] for at in points.values()] == pytest.approx(
        [done.summary.mean_alc[n] for n in points]
    )
    assert len(picture.figure().axes[0].get_xticks()) == 2


def test_a_sweep_needs_a_setting_that_varies(results):
    with pytest.raises(UserError, match="No setting varies"):
        figures.prepare("sweep", results=results)


def test_renaming_reaches_titles_and_captions_but_not_the_numbers():
    given = {"strategies": "mmc,entropy", **SMALL}
    picture = figures.prepare("trajectory", rename="MMC=Ours,gaussians=Toy", **given)
    assert picture.figure().axes[0].get_title() == "(a) Ours"
    assert "of Ours and entropy on the synthetic set Toy" in picture.caption
    assert set(numbers(picture).strategy) == {"mmc", "entropy"}
    for rename, message in (("mcc=Ours", "Did you mean 'mmc'"), ("mmc=entropy", "two things")):
        with pytest.raises(UserError, match=message):
            figures.prepare("trajectory", rename=rename, **given)


def test_functions_classifiers_and_arrays_are_taken_as_they_are():
    def far(state, x, column=0):
        return x.X[:, column]

    X = np.random.default_rng(0).normal(size=(40, 2))
    data = {"mine": (X, np.where(X[:, 1] > 0, "up", "down"))}
    given = {"strategies": [partial(far, column=1)], "model": GaussianNB(), "budget": 1}
    rows = numbers(figures.figure("trajectory", dataset=data, **given))
    asked, pool = (rows[rows.layer == layer] for layer in ("query", "pool"))
    assert (asked.y.item() > pool.y.max(), asked["class"].item()) == (True, "up")
    assert set(rows.dataset) == {"mine"}


def test_a_setting_without_effect_is_a_warning_in_python():
    with pytest.warns(UserWarning, match="`bandwidth` has no effect on trajectory"):
        figures.figure("trajectory", strategies="mmc", bandwidth=0.3, **SMALL)


@pytest.mark.parametrize(
    ("kind", "more"), [("score", {"step": "1,2"}), ("mean-curves", {"repetitions": 3})]
)
def test_progress_counts_the_whole_work_and_never_goes_back(kind, more):
    shares = []
    given = {"dataset": "xor,moons", "strategies": "mmc,eer", **SMALL, **more}
    figures.prepare(kind, progress=lambda _, done, total: shares.append(done / total), **given)
    assert (shares == sorted(shares), shares[0] < 0.2, 0.9 < shares[-1] <= 1) == (True,) * 3
