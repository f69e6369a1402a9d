"""Score, trajectory, preference and difference maps, as layers."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

import holoviews as hv
import numpy as np
from matplotlib.colors import Colormap

from explorer.figures import Picture, palette
from explorer.figures.drawing.arrangement import Room
from explorer.figures.drawing.legend import FigureLegend
from explorer.figures.drawing.panel_figure import PanelFigure
from explorer.figures.kinds.content import ScreenContent
from explorer.figures.kinds.density_panel import DensityPanel
from explorer.figures.kinds.run_panel import HIDDEN_CLASS, RunPanel, look_of
from explorer.figures.palette import ColourBar
from explorer.maps import DifferenceMap, Grid
from explorer.maps.grid import Floats
from explorer.plots.layers import Chart, Layer

# In pixels.
SIDE, POOL, TINTED_POOL, QUERY, START, STAR = 280, 5, 7.5, 9.5, 12, 19
# A panel in the points of print, for placing the numbers.
ROOM = Room(170, 170)


def legend_of(picture: Picture) -> FigureLegend:
    drawing = picture.content.frames[0]
    assert isinstance(drawing, PanelFigure)
    return drawing.legend(ROOM)


def map_charts(screen: ScreenContent, bar: ColourBar | None = None) -> list[Chart]:
    """One for each panel. Only the last has the colour bar, since all share it."""
    charts = []
    for index, (title, panels) in enumerate(screen.maps.items(), 1):
        own_bar = bar if index == len(screen.maps) else None
        first = panels[min(panels)]
        layers: Any = partial(_of_run, first=first) if isinstance(first, RunPanel) else _of_density
        frames = {stop: layers(one, bar=own_bar) for stop, one in panels.items()}
        grid, (x, y) = first.grid, first.axis_names
        options = {"xlabel": x, "ylabel": y, "xlim": grid.extent[:2], "ylim": grid.extent[2:]}
        size = {"frame_width": SIDE, "frame_height": SIDE}
        charts.append(Chart(title, frames, options | size))
    return charts


def _of_run(panel: RunPanel, first: RunPanel, bar: ColourBar | None) -> list[Layer]:
    """`first` decides the layers, which must be the same when the pool has run out."""
    layers, in_plane = [], panel.trial.to_features is not None
    if first.shades is not None:
        blank = np.zeros_like(first.shades)
        shades, scores = (
            blank if one is None else one for one in (panel.shades, panel.scores.values)
        )
        layers.append(_image(panel.grid, shades, "score", scores, palette.SCORE, bar))
    if panel.shows("pool"):
        layers.append(_pool(panel, first.tinted, bar))
    if in_plane:
        layers += [
            _halo([*panel.reference, *panel.boundary], 1.8),
            _lines("Reference", panel.reference, palette.REFERENCE, 1.8, line_dash="dashed"),
            _lines("Boundary", panel.boundary, palette.INK, 1.8),
        ]
    leaders, numbers = _numbers(panel)
    order = _lines("Order", [*panel.path, *leaders], palette.INK, 1, alpha=0.45)
    return [*layers, order, _marks(panel), numbers]


def _of_density(panel: DensityPanel, bar: ColourBar | None) -> list[Layer]:
    one, layers = panel.map, []
    if panel.coloured:
        signed = isinstance(one, DifferenceMap)
        values = one.difference if isinstance(one, DifferenceMap) else one.density
        name = "difference" if signed else "density"
        layers.append(_image(one.grid, one.shades(panel.peak), name, values, panel.colormap, bar))
    layers.append(_lines("Runs", panel.runs, palette.INK, 0.7, alpha=0.35))
    layers.append(_halo([line for lines in panel.outline.values() for line in lines], 1.4))
    for number, lines in panel.outline.items():
        look = palette.class_look(number)
        layers.append(_lines("Outline", lines, look.line, 1.4, line_dash=look.dash))
    return layers


def _image(
    grid: Grid,
    shades: Floats,
    name: str,
    values: Floats,
    colours: Colormap,
    bar: ColourBar | None,
) -> Layer:
    """The shade, from 0 to 1, gives the colour. The value is there for hover and for users."""
    columns = {"x": grid.x, "y": grid.y, "shade": shades, name: values}
    return Layer(hv.Image, "Map", columns, _colouring(colours, bar), {name: name})


def _colouring(colours: Colormap, bar: ColourBar | None) -> dict[str, Any]:
    style: dict[str, Any] = {"cmap": palette.hex_colours(colours), "clim": (0, 1)}
    if bar is not None:
        style |= {"colorbar": True, "clabel": bar.title, "cticks": sorted(bar.ticks.items())}
        style["colorbar_opts"] = {
            "title_text_font_style": "normal",
            "width": 10,
            "bar_line_color": None,
        }
    return style


def _pool(panel: RunPanel, tinted: bool, bar: ColourBar | None) -> Layer:
    """All rows at every step, so that little changes. The labelled ones have no size here."""
    pool, count = panel.scores.pool, len(panel.points)
    columns, tips = _points(panel, panel.points, range(count)), {"point": "id", "class": "name"}
    size, scores = np.zeros(count), np.full(count, np.nan)
    size[pool] = (TINTED_POOL if tinted else POOL) * np.clip(200 / count, 0.06, 1) ** 0.25
    columns["size"] *= size
    if panel.scored:
        scores[pool] = panel.scores.pool_scores
        columns["score"], tips["score"] = scores, "score"
    style: dict[str, Any] = {"line_color": palette.INK, "line_width": 0.5, "line_alpha": 0.55}
    if tinted:
        columns["fill_color"] = np.zeros(count, np.float32)
        columns["fill_color"][pool] = (
            np.rint(256 * panel.scores.pool_shades(panel.display.colour)) / 256
        )
        style |= _colouring(palette.SCORE, bar)
    return Layer(hv.Points, "Pool", columns, _own_styles(columns) | style, tips)


def _marks(panel: RunPanel) -> Layer:
    start, queried, coming = panel.trial.start, panel.scores.queried, panel.next_picks
    counts = [len(start), len(queried), len(coming)]
    columns = _points(panel, panel.places, [*start, *queried, *coming])
    is_next = np.repeat([False, False, True], counts)
    asked = [f"in step {panel.rounds[row]}" for row in queried]
    columns |= {
        "size": np.where(is_next, STAR, columns["size"] * np.repeat([START, QUERY, 0], counts)),
        "marker": np.where(is_next, "star", columns["marker"]),
        "fill_color": np.where(is_next, palette.NEXT_PICK, columns["fill_color"]),
        "line_color": np.where(is_next, palette.PAPER, palette.INK),
        "line_width": np.repeat([2.4, 1.1, 1.0], counts),
        "asked": np.array(["at the start"] * len(start) + asked + ["next"] * len(coming)),
    }
    tips = {"point": "id", "class": "name", "asked": "asked"}
    return Layer(hv.Points, "Queries", columns, _own_styles(columns), tips)


def _numbers(panel: RunPanel) -> tuple[list[Floats], Layer]:
    """The lines that lead to them, and the numbers."""
    grid, (texts, anchors, offsets) = panel.grid, panel.numbers(ROOM)
    placed = {i: offset for i, offset in enumerate(offsets) if offset is not None}
    scale = (grid.right - grid.left) / ROOM.width, (grid.top - grid.bottom) / ROOM.height
    places = anchors[list(placed)] + np.reshape(list(placed.values()), (-1, 2)) * scale
    columns = {"x": places[:, 0], "y": places[:, 1], "number": [texts[i] for i in placed]}
    style = {"text_font_size": "12px", "text_color": palette.INK}
    backing = {"background_fill_color": palette.PAPER, "background_fill_alpha": 0.85}
    leaders = list(np.stack([anchors[list(placed)], places], axis=1))
    return leaders, Layer(hv.Labels, "Numbers", columns, style | backing)


def _points(panel: RunPanel, places: Floats, rows: Iterable[int]) -> dict[str, Any]:
    chosen = np.fromiter(rows, int)
    classes = panel.classes[chosen].tolist()
    looks = list(map(look_of, classes))
    names = ["hidden" if k == HIDDEN_CLASS else panel.trial.class_names[k] for k in classes]
    return {
        "x": places[chosen, 0],
        "y": places[chosen, 1],
        "id": panel.trial.ids[chosen],
        "name": np.array(names),
        "marker": np.array([look.shape for look in looks]),
        "fill_color": np.array([look.fill for look in looks]),
        "size": np.array([look.weight for look in looks]),
    }


def _own_styles(columns: Iterable[str]) -> dict[str, Any]:
    return {name: name for name in columns if name in hv.plotting.bokeh.PointPlot.style_opts}


def _lines(group: str, lines: Sequence[Floats], colour: str, width: float, **style: Any) -> Layer:
    """One curve with gaps. HoloViews draws a Path ten times as slowly."""
    gap = np.full((1, 2), np.nan)
    x, y = np.concatenate([gap, *(part for line in lines for part in (line, gap))]).T
    return Layer(hv.Curve, group, {"x": x, "y": y}, {"color": colour, "line_width": width} | style)


def _halo(lines: Sequence[Floats], width: float) -> Layer:
    return _lines("Halo", lines, palette.PAPER, width + 2, alpha=0.6)
