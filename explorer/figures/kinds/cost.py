"""What each strategy gains against what it costs."""

import numpy as np
from matplotlib.axes import Axes

from explorer.benchmark import BASELINE, Summary
from explorer.figures.drawing import marks
from explorer.figures.drawing.arrangement import Panel, Room, chart_aspect
from explorer.figures.drawing.axis import Axis
from explorer.figures.drawing.labels import draw_labels, place_labels
from explorer.figures.drawing.legend import FigureLegend
from explorer.figures.drawing.panel_figure import PanelFigure
from explorer.figures.drawing.text import fitted
from explorer.figures.kinds import captions
from explorer.figures.kinds.content import Content
from explorer.figures.kinds.curves import strategy_styles
from explorer.maps.grid import Floats
from explorer.settings import MEASURES, Display

MARK = 5.0
# A clock may read no time at all, which has no place on a logarithmic axis.
SHORTEST_SECONDS = 1e-6
COLUMNS = ("layer", "dataset", "strategy", "cpu_seconds_per_query", "alc")


def cost(summary: Summary, display: Display) -> Content:
    names, width = summary.strategies, display.width or "column"
    seconds = np.maximum([summary.seconds_per_query[name] for name in names], SHORTEST_SECONDS)
    alc = np.array([summary.mean_alc[name] for name in names])
    margin = max(0.15 * float(np.ptp(alc)), 0.005)
    # At least two powers of ten are on the axis, or its scale could not be read.
    stretch = max(2.0, (100 * seconds.min() / seconds.max()) ** 0.5)
    x = Axis("CPU time per query", seconds.min() / stretch, seconds.max() * stretch, "seconds")
    y = Axis(captions.alc_in_words(summary), alc.min() - margin, alc.max() + margin)
    anchors, titles = np.column_stack([seconds, alc]), [captions.title(n, display) for n in names]
    styles = [
        style | {"ls": "none", "ms": MARK, "mew": 1} for style in strategy_styles(names).values()
    ]

    def labels(room: Room) -> tuple[list[str], list[Floats | None]]:
        texts = [fitted(title, room.width / 2.5, 3) for title in titles]
        places = np.array(
            [(x.fraction(s) * room.width, y.fraction(a) * room.height) for s, a in anchors]
        )
        return texts, place_labels(texts, places, MARK, room)

    def paint(ax: Axes, room: Room) -> None:
        ax.spines[["top", "right"]].set_visible(False)
        for name, anchor, style in zip(names, anchors, styles, strict=True):
            if name == BASELINE:
                ax.axhline(anchor[1], zorder=1, color=style["color"], lw=0.6, ls="--")
            marks.draw_marks(ax, anchor[None], zorder=4.2, **style)
        texts, offsets = labels(room)
        draw_labels(ax, texts, anchors, offsets, zorder=4)

    def legend(room: Room) -> FigureLegend:
        """Only for the names that found no place beside their marks."""
        unplaced = [i for i, offset in enumerate(labels(room)[1]) if offset is None]
        return FigureLegend([(titles[i], marks.sample(**styles[i])) for i in unplaced])

    caption = captions.sentences(
        f"Mean area under the learning curve (ALC) of {MEASURES[summary.measure]} against CPU",
        f"time per query, on {captions.sets_in_words(summary, display)}.",
        "Up and to the left is better.",
        f"The dashed line is the level of {captions.title(BASELINE, display)}."
        * (BASELINE in names),
        captions.protocol_in_words(summary),
    )
    rows: list[tuple[object, ...]] = [
        ("mean", None, n, summary.seconds_per_query[n], summary.mean_alc[n]) for n in names
    ]
    rows += [
        ("set", one.name, n, one.seconds_per_query[n], one.alc[n])
        for one in summary.sets
        for n in names
    ]
    drawing = PanelFigure([Panel("", "", x, y, paint)], legend, width, chart_aspect(width))
    return Content([drawing], caption, COLUMNS, lambda: rows)
