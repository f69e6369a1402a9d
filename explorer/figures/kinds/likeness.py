"""How alike the strategies' preference maps are, as a shaded table."""

from functools import partial
from itertools import permutations

import numpy as np
from matplotlib.axes import Axes

from explorer import maps
from explorer.figures import palette
from explorer.figures.drawing.arrangement import Panel, Room
from explorer.figures.drawing.axis import Axis
from explorer.figures.drawing.legend import FigureLegend
from explorer.figures.drawing.panel_figure import PanelFigure
from explorer.figures.drawing.style import LINE, PAD, points
from explorer.figures.drawing.text import fitted, width_of
from explorer.figures.kinds import captions
from explorer.figures.kinds.content import Content
from explorer.figures.kinds.densities import checked_repetitions, smoothing_in_words
from explorer.figures.kinds.repeated import settled
from explorer.figures.kinds.request import Request
from explorer.figures.palette import ColourBar
from explorer.maps.grid import Floats
from explorer.settings import UserError, named

COLUMNS = ("layer", "dataset", "strategy", "against", "distance")
MOST_IN_A_COLUMN = 10
NAME_SHARE = 0.38
ASPECT = 0.62
# White text reads better than ink on shades beyond this.
DEEP = 0.7


def likeness(request: Request) -> Content:
    display, wanted = request.view.display, request.view.selection.strategies
    if len(wanted) < 2:
        raise UserError(f"Likeness compares strategies. Give {named('strategies')} at least two.")
    done = checked_repetitions(request, wanted)
    names = request.surviving(list(wanted))
    tables = {
        dataset: maps.likeness([maps.preference_map(runs, name, display) for name in names])
        for dataset, runs in done.items()
    }
    small = len(done) == 1 and len(names) <= MOST_IN_A_COLUMN
    width = display.width or ("column" if small else "page")
    pitch = min(points(width), points("column") * max(1, len(names) / MOST_IN_A_COLUMN)) - 1
    farthest = np.ceil(10 * max(distances.max() for _, distances in tables.values())) / 10 or 1.0

    panels, count = [], len(names)
    x = Axis("", 0, count, fixed=tuple((i + 0.5, str(i + 1)) for i in range(count)))
    for dataset, (order, distances) in tables.items():
        titles = [fitted(captions.title(name, display), NAME_SHARE * pitch, 1) for name in order]
        rows = tuple((count - i - 0.5, f"{title}  {i + 1}") for i, title in enumerate(titles))
        y = Axis("", 0, count, fixed=rows[::-1])
        panels.append(
            Panel(captions.title(dataset, display), "", x, y, partial(_paint, distances, farthest))
        )
    ticks = {share: f"{share * farthest:.2g}" for share in (0, 1, 0.5)}
    bar = ColourBar(palette.SCORE.reversed(), "Distance between preference maps", ticks)
    caption = captions.sentences(
        f"Distances between the preference maps of {captions.titles(names, display)}",
        f"on {captions.data_in_words(request.sources, request.view.run, display)},",
        smoothing_in_words(done, names, display),
        "A distance is the share of one map that must move to give the other (total variation).",
        "Strategies that ask alike are neighbours.",
        captions.projection_in_words(request.sources, request.view.run, display),
        captions.model_in_words(request.view.run, names),
    )
    numbers = [
        ("distance", dataset, order[i], order[j], float(distances[i, j]))
        for dataset, (order, distances) in tables.items()
        for i, j in permutations(range(count), 2)
    ]
    drawing = PanelFigure(
        panels, lambda _: FigureLegend(bar=bar), width, ASPECT + 0.2 * (count > 7), pitch
    )
    return Content([drawing], caption, COLUMNS, lambda: numbers, settled(done, names))


def _paint(distances: Floats, farthest: float, ax: Axes, room: Room) -> None:
    count, shades = len(distances), 1 - distances / farthest
    cells = np.ma.masked_array(shades, np.eye(count, dtype=bool))[::-1]
    ax.pcolormesh(cells, cmap=palette.SCORE, vmin=0, vmax=1, edgecolors=palette.PAPER, lw=0.6)
    ax.spines[:].set_visible(False)
    ax.tick_params(color="none")
    if room.width / count >= width_of("0.00") + PAD and room.height / count >= LINE:
        for i, j in permutations(range(count), 2):
            colour = palette.PAPER if shades[i, j] > DEEP else palette.INK
            text = f"{distances[i, j]:.2f}"
            ax.text(j + 0.5, count - i - 0.5, text, color=colour, ha="center", va="center_baseline")
