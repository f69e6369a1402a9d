"""Learning curves with their bands, a panel for each data set."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from explorer.benchmark import BASELINE, SIGNIFICANCE, Summary
from explorer.figures import palette
from explorer.figures.drawing import marks
from explorer.figures.drawing.arrangement import Panel, Room, check_panel_count
from explorer.figures.drawing.axis import Axis
from explorer.figures.drawing.legend import FigureLegend
from explorer.figures.drawing.panel_figure import PanelFigure
from explorer.figures.kinds import captions
from explorer.figures.kinds.content import Content, ScreenContent
from explorer.figures.kinds.learning_curves import LearningCurves
from explorer.figures.kinds.repeated import repeated, settled, sizes_in_words
from explorer.figures.kinds.request import Request
from explorer.figures.palette import BAND_OPACITY
from explorer.settings import MEASURES, Display

ASPECT = 0.8
# Up to a dozen panels are given room to be read. A page of all sets is a survey.
FEW_PANELS, ROOMY_PITCH, LEAST_PITCH = 12, 115, 70
MARKER_SPACING = 42
CHANCE = {"color": palette.INK, "lw": 0.7, "ls": (0, (1, 1.8))}
REFERENCE = {"color": palette.REFERENCE, "lw": 0.7, "ls": (0, (5, 2))}
CONFIDENCE = round(100 * (1 - SIGNIFICANCE))
COLUMNS = ("layer", "dataset", "strategy", "queries", "mean", "low", "high")

Styles = dict[str, dict[str, Any]]


def strategy_styles(names: Sequence[str]) -> Styles:
    """A shape and a fill for each, to tell them apart without colour."""
    colours, styles = palette.strategy_colours(names), {}
    for index, (name, shape) in enumerate(zip(names, cycle("osD^vPX<>ph"), strict=False)):
        styles[name] = {
            "color": colours[name],
            "marker": shape,
            "mfc": colours[name] if index % 2 else palette.PAPER,
            "mew": 0.7,
            "ls": "--" if name.partition("[")[0] == BASELINE else "-",
        }
    return styles


def strategy_entries(styles: Styles, display: Display, *, banded: bool) -> list[tuple[str, Any]]:
    shade = Patch(color=palette.INK, alpha=BAND_OPACITY, lw=0)
    return [
        *(
            (captions.title(name, display), marks.sample(lw=0.9, ms=3.2, **style))
            for name, style in styles.items()
        ),
        *[(f"{CONFIDENCE}% band", shade)] * banded,
    ]


def curves(summary: Summary, display: Display) -> Content:
    check_panel_count(len(summary.sets))
    sets = [LearningCurves.of_set(one, summary.measure) for one in summary.sets]
    opening = f"Learning curves on {captions.sets_in_words(summary, display)}"
    return _content(sets, display, opening, captions.protocol_in_words(summary))


def mean_curves(request: Request) -> Content:
    view, measure = request.view, request.measure
    check_panel_count(len(request.sources))
    done = repeated(request, view.selection.strategies, measure)
    names = request.surviving(list(view.selection.strategies))
    sets = [LearningCurves.of_runs(dataset, runs, names) for dataset, runs in done.items()]
    data = captions.data_in_words(request.sources, view.run, view.display)
    opening = f"Learning curves on {data}, from {sizes_in_words(done)}"
    model = captions.model_in_words(view.run, names, told=captions.TOLD_OF_DATA)
    content = _content(sets, view.display, opening, model)
    return replace(content, settled=settled(done, names) | {"measure": measure})


def _content(
    whole: Sequence[LearningCurves], display: Display, opening: str, closing: str
) -> Content:
    sets = [one.as_shown(display) for one in whole]
    names, first = list(sets[0].curves), sets[0]
    x = Axis("Queries", 0, max(1, *(one.queries for one in sets)), "count")
    styles, panels = strategy_styles(names), []
    for one in sets:
        title, y = captions.title(one.dataset, display), Axis(one.axis_name, *one.limits)
        panels.append(Panel(title, "", x, y, partial(_paint, one, styles)))
    banded, dotted = any(one.banded for one in sets), any(one.chance_is_near for one in sets)
    dashed = any(one.reference is not None for one in sets)
    entries = [
        *strategy_entries(styles, display, banded=banded),
        *[("With all labels", marks.sample(**REFERENCE))] * dashed,
        *[(first.guessing, marks.sample(**CHANCE))] * dotted,
    ]
    guessing = "always guessing the majority class" if first.measure == "accuracy" else "guessing"
    caption = captions.sentences(
        f"{opening}: mean test {MEASURES[first.measure]}"
        + f", with {CONFIDENCE} percent confidence bands" * banded
        + ".",
        "The level with long dashes is what all the labels of the pool would give." * dashed,
        f"The dotted line is {guessing}." * dotted,
        closing,
    )
    width = display.width or ("column" if len(panels) == 1 else "page")
    pitch = ROOMY_PITCH if len(panels) <= FEW_PANELS else LEAST_PITCH
    drawing = PanelFigure(panels, lambda _: FigureLegend(entries, handle=17), width, ASPECT, pitch)
    return Content(
        [drawing], caption, COLUMNS, lambda: _rows(whole), screen=ScreenContent(curves=whole)
    )


def _paint(one: LearningCurves, styles: Styles, ax: Axes, room: Room) -> None:
    zoom = marks.zoom(room)
    ax.spines[["top", "right"]].set_visible(False)
    if one.reference is not None:
        ax.axhline(one.reference, **REFERENCE)
    if one.chance_is_near:
        ax.axhline(one.chance, **CHANCE)
    else:
        words = f"{one.guessing.split()[0].lower()} {one.chance:.2f}"
        ax.text(0.99, 0.03, words, transform=ax.transAxes, ha="right", va="bottom", alpha=0.75)
    for index, (name, curve) in enumerate(one.curves.items()):
        style = styles[name]
        if one.banded:
            shading = {"color": style["color"], "alpha": BAND_OPACITY, "lw": 0}
            ax.fill_between(curve.counts, curve.low, curve.high, **shading)
        # Staggered, so that curves that run together do not hide each other's marks.
        count = max(1, round(room.width / MARKER_SPACING))
        shares = (np.arange(count) + (index + 0.7) / (len(styles) + 0.4)) / count
        marked = np.unique(np.rint(shares * (len(curve.mean) - 1)).astype(int))
        ax.plot(curve.counts, curve.mean, lw=0.85 * zoom, **style | {"marker": "none"})
        places = np.column_stack([curve.counts, curve.mean])[marked]
        marks.draw_marks(ax, places, ms=3 * zoom, zorder=3, **style | {"ls": "none"})


def _rows(sets: Sequence[LearningCurves]) -> Iterator[Sequence[object]]:
    for one in sets:
        yield "majority", one.dataset, None, None, one.chance, None, None
        if one.reference is not None:
            yield "reference", one.dataset, None, None, one.reference, None, None
        for name, curve in one.curves.items():
            columns = (curve.counts, curve.mean, curve.low, curve.high)
            for values in zip(*(column.tolist() for column in columns), strict=True):
                yield "curve", one.dataset, name, *values
