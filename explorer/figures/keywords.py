"""Figures from Python, where settings are keywords and trouble is a warning."""

import warnings
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from explorer.figures.kinds import KINDS
from explorer.figures.picture import Picture, prepare
from explorer.settings import OPTIONS, UserError, View, named

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


def figure(kind: str, view: View | None = None, **settings: Any) -> Picture:
    """A figure for a paper, with its caption and the recipe that remakes it.

    Parameters
    ----------
    kind : str
        Of one run: "score", "trajectory" or "corners". Of many: "preference", "difference",
        "likeness" or "mean-curves". Of a benchmark: "curves", "ranks", "cost" or "sweep".
    dataset : str, Path, DataFrame or (X, y), default "gaussians"
        A list or a dict of them gives a row of panels for each.
    strategies : list, default ["eer", "ueer", "mli", "umli"]
        Names such as "entropy[model=forest]", or your own functions.
    results : Benchmark, str or Path
        For the figures of a benchmark: what `bench` returned, or its file.
    **settings
        Any setting, named as its flag is: `step=5`, `C=10`, `hide=["bands"]`, `width="column"`,
        `rename={"ueer": "UEER"}`.

    Returns
    -------
    Picture
        It has `.save(path)`, `.caption`, `.csv()`, and `.figure()` for matplotlib's own.

    Examples
    --------
    >>> picture = prefmap.figure("preference", dataset="moons", strategies=["entropy", "ueer"])
    >>> picture.save("moons.pdf")
    """
    from explorer.progress import progress_display, tell

    with progress_display() as show:
        listeners: dict[str, Any] = {"progress": show, "tell": tell}
        picture = prepare(kind, view, **listeners | settings)
    for message in picture.failures.values():
        warnings.warn(f"{message} It is left out of the figure.", stacklevel=2)
    for message in unused(picture.recipe.kind, settings):
        warnings.warn(message, stacklevel=2)
    return replace(picture, progress=lambda *_: None)  # the display has closed


def draw(kind: str, view: View | None = None, *, ax: "Axes | None" = None, **more: Any) -> "Figure":
    """The matplotlib figure for the arguments of `figure`.

    Parameters
    ----------
    kind, **more
        As for `figure`.
    ax : Axes, optional
        Your own, to draw into. It takes a single panel, without the legend.

    Examples
    --------
    >>> prefmap.draw("score", dataset="moons", strategies=["ueer"], ax=my_axes)
    """
    from explorer.figures.drawing.panel_figure import PanelFigure

    picture = figure(kind, view, **more)
    if ax is None:
        return picture.figure()
    drawing = picture.content.frames[-1]
    if not isinstance(drawing, PanelFigure) or len(drawing.panels) > 1:
        raise UserError("One Axes holds one map. Choose one data set, one strategy and one step.")
    return drawing.draw_into(ax)


def unused(kind: str, given: Any) -> list[str]:
    idle = [name for name in given if name in OPTIONS and name not in KINDS[kind].settings]
    return [f"{named(name)} has no effect on {kind}." for name in idle]
