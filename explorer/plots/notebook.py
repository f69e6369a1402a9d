"""A figure as one HoloViews object."""

from functools import cache
from typing import Any

import holoviews as hv

from explorer.figures import KINDS, figure
from explorer.figures.kinds import kind_name
from explorer.figures.kinds.content import ScreenContent
from explorer.plots.curves import curve_chart
from explorer.plots.layers import Chart
from explorer.plots.maps import legend_of, map_charts
from explorer.settings import UserError
from explorer.wording import listed

MOST_ACROSS = 3


def plot(kind: str, **settings: Any) -> hv.core.Dimensioned:
    """A figure as a HoloViews object, with hover and a slider.

    Parameters
    ----------
    kind : str
        "score" or "trajectory", with a slider for the step; "preference", with one for the round,
        where 0 is all rounds together; "difference"; or "curves", which are those of `results`
        if it is given, and else the mean of runs made now.
    **settings
        As for `figure`: `dataset`, `strategies`, `results` and any setting. `step` is where the
        slider starts, or a list of the only steps to compute.

    Returns
    -------
    DynamicMap or Overlay
        Of several panels, a Layout of them. Add your own elements with `*` and `+`.

    Examples
    --------
    >>> import holoviews as hv
    >>> prefmap.plot("score", dataset="moons", strategies=["ueer"]) * hv.VLine(0)
    """
    kind = kind_name(kind)
    if kind == "curves" and settings.get("results") is None:
        kind = "mean-curves"
    if "html" not in KINDS[kind].formats:
        able = listed(name for name in KINDS if "html" in KINDS[name].formats)
        raise UserError(f"There are plots of {able}. For {kind}, call prefmap.figure.")
    picture = figure(kind, format="html", **settings)
    _load_bokeh()
    screen, display = picture.content.screen, picture.recipe.view.display
    charts = map_charts(screen, legend_of(picture).bar) or [
        curve_chart(one, display) for one in screen.curves
    ]
    panels = [_with_slider(chart, screen) for chart in charts]
    if len(panels) == 1:
        return panels[0]
    one_plane = bool(screen.maps) and len(picture.recipe.view["dataset"]) == 1
    across = 2 if len(panels) == 4 or not screen.maps else MOST_ACROSS
    return hv.Layout(panels).cols(across).opts(shared_axes=one_plane, backend="bokeh")


def _with_slider(chart: Chart, screen: ScreenContent) -> hv.DynamicMap | hv.Overlay:
    """A HoloMap would draw every frame before it shows the first, which takes half a minute."""
    frames = {stop: chart.overlay(stop) for stop in chart.frames}
    if len(frames) == 1:
        return frames[screen.opening]
    slider = hv.Dimension(screen.slider, values=list(frames), default=screen.opening)
    return hv.DynamicMap(lambda stop: frames[stop], frames, kdims=[slider])


@cache
def _load_bokeh() -> None:
    """Inline, so that a notebook works without a network."""
    hv.extension("bokeh", inline=True, logo=False)
