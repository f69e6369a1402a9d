"""Learning curves with their bands, a panel for each data set."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from explorer.benchmark import BASELINE, SIGNIFICANCE, SetSummary, Summary
from explorer.figures import palette
from explorer.figures.drawing import marks
from explorer.figures.drawing.arrangement import Panel, Room, check_panel_count
from explorer.figures.drawing.axis import Axis
from explorer.figures.drawing.legend import Legend
from explorer.figures.drawing.plate import Plate
from explorer.figures.kinds import captions
from explorer.figures.kinds.content import Content

ASPECT = 0.8
# Up to a dozen panels are given room to be read. A page of all sets is a survey.
FEW_PANELS, ROOMY_PITCH, LEAST_PITCH = 12, 115, 70
# The axis stretches down to the majority rate only by this share of the curves' own range.
MOST_STRETCH = 0.4
MARKER_SPACING = 42
BAND_OPACITY = 0.13
MAJORITY = {"color": palette.INK, "lw": 0.7, "ls": (0, (1, 1.8))}
CONFIDENCE = round(100 * (1 - SIGNIFICANCE))
COLUMNS = ("layer", "dataset", "strategy", "queries", "mean", "low", "high")


def strategy_styles(names: Sequence[str]) -> dict[str, dict[str, Any]]:
    """A shape and a fill for each, to tell them apart without colour."""
    colours, styles = palette.strategy_colours(names), {}
    for index, (name, shape) in enumerate(zip(names, cycle("osD^vPX<>ph"), strict=False)):
        fill = colours[name] if index % 2 else palette.PAPER
        line = "--" if name == BASELINE else "-"
        styles[name] = {
            "color": colours[name],
            "marker": shape,
            "mfc": fill,
            "mew": 0.7,
            "ls": line,
        }
    return styles


def curves(summary: Summary, width: str | None) -> Content:
    check_panel_count(len(summary.sets))
    styles, banded = (
        strategy_styles(summary.strategies),
        any(one.trials > 1 for one in summary.sets),
    )
    longest = max(len(curve.mean) - 1 for one in summary.sets for curve in one.curves.values())
    x = Axis("Queries", 0, max(longest, 1), "count")
    panels = [
        Panel(one.name, "", x, _accuracy_axis(one, summary.measure), partial(_paint, one, styles))
        for one in summary.sets
    ]
    entries: list[tuple[str, object]] = [
        (captions.strategy_title(name), marks.sample(lw=0.9, ms=3.2, **style))
        for name, style in styles.items()
    ]
    dotted = any(map(_has_majority_line, summary.sets))
    entries += [("Majority class", marks.sample(**MAJORITY))] * dotted
    if banded:
        entries.append((f"{CONFIDENCE}% band", Patch(color=palette.INK, alpha=BAND_OPACITY, lw=0)))
    key = Legend(entries, handle=17)
    width = width or ("column" if len(panels) == 1 else "page")
    caption = captions.sentences(
        f"Learning curves on {captions.sets_in_words(summary)}: mean test {summary.measure}"
        + f", with {CONFIDENCE} percent confidence bands" * banded
        + ".",
        "The dotted line is always guessing the majority class." * dotted,
        captions.protocol_in_words(summary),
    )
    pitch = ROOMY_PITCH if len(panels) <= FEW_PANELS else LEAST_PITCH
    plate = Plate(panels, lambda _: key, width, ASPECT, pitch)
    return Content([plate], caption, COLUMNS, lambda: _rows(summary))


def _has_majority_line(one: SetSummary) -> bool:
    means = np.concatenate([curve.mean for curve in one.curves.values()])
    return bool(means.min() - one.majority_rate <= MOST_STRETCH * np.ptp(means))


def _accuracy_axis(one: SetSummary, measure: str) -> Axis:
    """The widest bands, those of the first few queries, may run off the panel."""
    line = [one.majority_rate] * _has_majority_line(one)
    means = np.concatenate([line, *(curve.mean for curve in one.curves.values())])
    high = max(means.max(), *(curve.high[-1] for curve in one.curves.values()))
    margin = max(0.06 * (high - means.min()), 0.005)
    return Axis(measure.capitalize(), means.min() - margin, min(high + margin, 1 + margin / 2))


def _paint(one: SetSummary, styles: dict[str, dict[str, Any]], ax: Axes, room: Room) -> None:
    zoom = marks.zoom(room)
    ax.spines[["top", "right"]].set_visible(False)
    if _has_majority_line(one):
        ax.axhline(one.majority_rate, **MAJORITY)
    else:
        words = f"majority {one.majority_rate:.2f}"
        ax.text(0.99, 0.03, words, transform=ax.transAxes, ha="right", va="bottom", alpha=0.75)
    for index, (name, curve) in enumerate(one.curves.items()):
        queries, style = np.arange(len(curve.mean)), styles[name]
        ax.fill_between(
            queries, curve.low, curve.high, color=style["color"], alpha=BAND_OPACITY, lw=0
        )
        # Staggered, so that curves that run together do not hide each other's marks.
        count = max(1, round(room.width / MARKER_SPACING))
        shares = (np.arange(count) + (index + 0.7) / (len(styles) + 0.4)) / count
        marked = sorted({round(share * queries[-1]) for share in shares.tolist()})
        ax.plot(queries, curve.mean, lw=0.85 * zoom, **style | {"marker": "none"})
        marks.draw_marks(
            ax,
            np.column_stack([queries, curve.mean])[marked],
            ms=3 * zoom,
            zorder=3,
            **style | {"ls": "none"},
        )


def _rows(summary: Summary) -> Iterator[Sequence[object]]:
    for one in summary.sets:
        yield "majority", one.name, None, None, one.majority_rate, None, None
        for name, curve in one.curves.items():
            for queries, values in enumerate(
                np.column_stack([curve.mean, curve.low, curve.high]).tolist()
            ):
                yield "curve", one.name, name, queries, *values
