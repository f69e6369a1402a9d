"""Figures as HoloViews objects."""

import holoviews as hv
import numpy as np
import pytest
from bokeh.models import ColorBar, HoverTool, Plot

from explorer.data import load
from explorer.maps import Grid, preference_map, repeat, score_map
from explorer.plots import plot
from explorer.settings import Display, RunSettings, UserError
from explorer.trial import make_trial, run_strategy
from tests.command import ROOT

RUN = {"size": 30, "budget": 3}


def layer(overlay, group):
    [element] = (one for one in overlay if one.group == group)
    return element


def test_each_step_has_its_exact_scores_and_queries():
    shown = plot("score", strategies="ueer", resolution=8, step=2, **RUN)
    trial = make_trial(load("gaussians"), RunSettings(**RUN))
    queried = run_strategy(trial, "ueer").queried.tolist()
    assert (shown.keys(), shown.kdims[0].default) == ([0, 1, 2, 3], 2)
    for step in range(3):
        expected = score_map(trial, "ueer", queried[:step], Grid.around(trial.points, 8))
        scores = layer(shown[step], "Map").dimension_values("score", flat=False)
        np.testing.assert_array_equal(scores, expected.values)
        assert layer(shown[step], "Queries")["id"].tolist() == [*trial.start, *queried[: step + 1]]


def test_a_preference_map_has_its_rounds():
    shown = plot("preference", strategies="mmc", repetitions=5, resolution=16, **RUN)
    *_, runs = repeat(load("gaussians"), RunSettings(**RUN), ["mmc"], 5, jobs=1)
    for stop, rounds in ((0, None), (2, (2, 2))):
        expected = preference_map(runs, "mmc", Display(resolution=16, rounds=rounds)).density
        density = layer(shown[stop], "Map").dimension_values("density", flat=False)
        np.testing.assert_array_equal(density, expected)


@pytest.mark.filterwarnings("ignore:.* has no effect")
@pytest.mark.parametrize(
    ("kind", "more"),
    [
        ("score", {"strategies": "mmc,random", "size": 5}),  # the pool runs out
        ("score", {"dataset": "iris"}),
        ("trajectory", {"classes": 3, "batch": 2}),
        ("preference", {}),
        ("difference", {}),
        ("curves", {}),
    ],
)
def test_a_plot_is_drawn_with_hover_beside_and_under_a_users_own(kind, more, caplog):
    given = {"strategies": "mmc", "repetitions": 6, "resolution": 8, **RUN} | more
    drawn = hv.render(plot(kind, **given) * hv.VLine(0) + hv.Curve([1, 2]), backend="bokeh")
    assert list(drawn.select({"type": HoverTool}))
    titles = {one.title.text for one in drawn.select({"type": Plot})}
    assert titles & {"mmc", "gaussians"}
    assert len(list(drawn.select({"type": ColorBar}))) == (kind not in ("trajectory", "curves"))
    assert [record.getMessage() for record in caplog.records] == []


def test_panels_keep_their_own_titles_under_a_users_options():
    shown = plot("trajectory", strategies="mmc,entropy", **RUN)
    hv.render(shown)
    shown = shown.opts(toolbar="left").opts(hv.opts.Points(alpha=0.5)) * hv.HLine(0)
    assert {one.title.text for one in hv.render(shown).select({"type": Plot})} == {"mmc", "entropy"}


def test_the_curves_of_a_results_file():
    shown = plot("curves", results=ROOT / "tests/fixtures/0.1.0/results.sqlite", hide="bands")
    assert (len(shown), shown.traverse(specs=[hv.Area])) == (2, [])
    with pytest.raises(UserError, match="For ranks, call prefmap"):
        plot("ranks")
