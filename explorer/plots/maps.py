"""Score, trajectory, preference and difference maps as HoloViews objects.

A panel has the same layers at every stop of the slider, so that only their data change.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import holoviews as hv
import numpy as np
from bokeh.models import FixedTicker
from matplotlib.colors import Colormap

from explorer.figures import Picture, palette
from explorer.figures.drawing.arrangement import Room
from explorer.figures.drawing.legend import ColourBar
from explorer.figures.drawing.plate import Plate
from explorer.figures.kinds.density_panel import DensityPanel
from explorer.figures.kinds.run_panel import HIDDEN_CLASS, RunPanel, look_of
from explorer.maps import DifferenceMap, Grid
from explorer.maps.grid import Floats
from explorer.plots.look import FRAME, hover, styled

# In pixels.
SIDE, POOL, TINTED_POOL, QUERY, START, STAR = 280, 5, 7.5, 9.5, 12, 19
# A panel in the points of print, for placing the numbers.
ROOM = Room(200, 200)

PLANE = ["x", "y"]


def map_plots(picture: Picture, *, colour_bar: bool) -> list[hv.HoloMap | hv.Overlay]:
    """One for each panel. Only the last has the colour bar, since all share it."""
    series, plate, plots = picture.content.series, picture.content.frames[0], []
    assert isinstance(plate, Plate)
    bar = plate.legend(ROOM).bar if colour_bar else None
    slider = hv.Dimension(series.slider, default=series.opening)
    for index, (title, panels) in enumerate(series.maps.items(), 1):
        own_bar = bar if index == len(series.maps) else None
        frames = {stop: _overlay(title, panel, own_bar) for stop, panel in panels.items()}
        plots.append(hv.HoloMap(frames, slider) if len(frames) > 1 else frames.popitem()[1])
    return plots


def _overlay(title: str, panel: RunPanel | DensityPanel, bar: ColourBar | None) -> hv.Overlay:
    if isinstance(panel, RunPanel):
        grid, names, layers = panel.scores.grid, panel.trial.axis_names, _run_layers(panel, bar)
    else:
        grid, names, layers = panel.map.grid, panel.axis_names, _density_layers(panel, bar)
    return styled(
        hv.Overlay(layers),
        **FRAME,
        title=title,
        xlabel=names[0],
        ylabel=names[1],
        xlim=(grid.left, grid.right),
        ylim=(grid.bottom, grid.top),
        frame_width=SIDE,
        frame_height=SIDE,
        show_legend=False,
    )


def _run_layers(panel: RunPanel, bar: ColourBar | None) -> list[hv.Element]:
    scores, trial, layers = panel.scores, panel.trial, []
    if panel.scored and panel.shows("map") and trial.to_features is not None:
        blank = np.full((2, 2), np.nan)
        shades, values = (blank if one is None else one for one in (panel.shades, scores.values))
        layers.append(_image(scores.grid, shades, values, "score", palette.SCORE, bar))
    if panel.shows("pool"):
        layers.append(_pool(panel))
    if panel.reference:
        layers += _haloed(panel.reference, "Reference", palette.REFERENCE, 1.8, "dashed")
    if panel.shows("boundary") and trial.to_features is not None:
        layers += _haloed(panel.boundary, "Boundary", palette.INK, 1.8)
    layers.append(_path(panel.path, "Order", color=palette.INK, alpha=0.4, line_width=1))
    leaders, numbers = _numbers(panel)
    return [*layers, leaders, _marks(panel), numbers]


def _density_layers(panel: DensityPanel, bar: ColourBar | None) -> list[hv.Element]:
    one, layers = panel.map, []
    if panel.coloured:
        signed = isinstance(one, DifferenceMap)
        values = one.difference if isinstance(one, DifferenceMap) else one.density
        name = "difference" if signed else "density"
        shades = one.shades(panel.peak)
        layers.append(_image(one.grid, shades, values, name, panel.colormap, bar))
    layers.append(_path(panel.runs, "Runs", color=palette.INK, alpha=0.35, line_width=0.7))
    for number, lines in panel.outline.items():
        look = palette.class_look(number)
        layers += _haloed(lines, f"Outline {number}", look.line, 1.4, look.dash)
    return layers


def _image(
    grid: Grid,
    shades: Floats,
    values: Floats,
    name: str,
    colormap: Colormap,
    bar: ColourBar | None,
) -> hv.Image:
    """The shade, from 0 to 1, gives the colour. The value is there for hover and for users."""
    x, y = (
        np.linspace(low, high, 2 * len(shades) + 1)[1::2]
        for low, high in ((grid.left, grid.right), (grid.bottom, grid.top))
    )
    image = hv.Image((x, y, shades, values), PLANE, ["shade", name], rtol=0.01)
    options: dict[str, Any] = {"cmap": palette.hex_colours(colormap), "clim": (0, 1)}
    if bar is not None:
        numbers = {
            "ticker": FixedTicker(ticks=sorted(bar.ticks)),
            "major_label_overrides": bar.ticks,
        }
        look = {"title": bar.title, "title_text_font_style": "normal", "width": 10}
        options |= {"colorbar": True, "colorbar_opts": numbers | look | {"bar_line_color": None}}
    return styled(image, **options, **hover(**{name: f"@{name}"}))


def _pool(panel: RunPanel) -> hv.Points:
    """All rows at every step, so that little changes. The labelled ones have no size here."""
    scores, count = panel.scores, len(panel.points)
    columns = _looks(panel, range(count))
    size, values = np.zeros(count), np.full(count, np.nan)
    size[scores.pool] = (TINTED_POOL if panel.tinted else POOL) * np.clip(
        200 / count, 0.2, 1
    ) ** 0.25
    if panel.scored:
        values[scores.pool] = scores.pool_scores
    if panel.tinted:
        shades = np.zeros(count)
        shades[scores.pool] = scores.pool_shades(panel.display.colour)
        columns["fill"] = np.array(palette.hex_colours(palette.SCORE))[
            np.rint(shades * 254).astype(int)
        ]
    columns |= {"size": columns["size"] * size, "score": values}
    tips = {"point": "@id", "class": "@name"} | ({"score": "@score"} if panel.scored else {})
    return _points(panel.points, columns, "Pool", tips, line_width=0.5, line_alpha=0.55)


def _marks(panel: RunPanel) -> hv.Points:
    start, queried, coming = panel.trial.start, panel.scores.queried, panel.next_picks
    rows, counts = [*start, *queried, *coming], [len(start), len(queried), len(coming)]
    columns = _looks(panel, rows)
    is_next = np.repeat([False, False, True], counts)
    columns |= {
        "size": np.where(is_next, STAR, columns["size"] * np.repeat([START, QUERY, 0], counts)),
        "shape": np.where(is_next, "star", columns["shape"]),
        "fill": np.where(is_next, palette.NEXT_PICK, columns["fill"]),
        "edge": np.where(is_next, palette.PAPER, palette.INK),
        "stroke": np.repeat([2.4, 1.1, 1.0], counts),
        "asked": np.array(
            ["at the start"] * len(start)
            + [f"in step {panel.rounds[row]}" for row in queried]
            + ["next"] * len(coming)
        ),
    }
    tips = {"point": "@id", "class": "@name", "asked": "@asked"}
    style = {"line_color": "edge", "line_width": "stroke"}
    return _points(panel.places[rows], columns, "Queries", tips, **style)


def _numbers(panel: RunPanel) -> tuple[hv.Path, hv.Labels]:
    """The lines that lead to them, and the numbers."""
    grid, (texts, anchors, offsets) = panel.scores.grid, panel.numbers(ROOM)
    placed = [i for i, offset in enumerate(offsets) if offset is not None]
    scale = (grid.right - grid.left) / ROOM.width, (grid.top - grid.bottom) / ROOM.height
    places = anchors[placed] + np.reshape([offsets[i] for i in placed], (-1, 2)) * scale
    leaders = np.stack([anchors[placed], places, np.full_like(places, np.nan)], 1).reshape(-1, 2)
    labels = hv.Labels((*places.T, [texts[i] for i in placed]), PLANE, "number", group="Numbers")
    plate = {"background_fill_color": palette.PAPER, "background_fill_alpha": 0.85}
    return (
        _path([leaders], "Leaders", color=palette.INK, line_width=0.8),
        styled(labels, text_font_size="11px", text_color=palette.INK, **plate),
    )


def _looks(panel: RunPanel, rows: Iterable[int]) -> dict[str, Any]:
    chosen = np.fromiter(rows, int)
    classes = panel.classes[chosen].tolist()
    looks = list(map(look_of, classes))
    names = ["hidden" if k == HIDDEN_CLASS else panel.trial.class_names[k] for k in classes]
    return {
        "id": panel.trial.ids[chosen],
        "name": np.array(names),
        "shape": np.array([look.shape for look in looks]),
        "fill": np.array([look.fill for look in looks]),
        "size": np.array([look.weight for look in looks]),
    }


def _points(
    places: Floats,
    columns: Mapping[str, Any],
    group: str,
    tips: Mapping[str, str],
    **style: Any,
) -> hv.Points:
    points = hv.Points((*places.T, *columns.values()), PLANE, list(columns), group=group)
    look = {"marker": "shape", "fill_color": "fill", "size": "size", "line_color": palette.INK}
    return styled(points, **look | style, **hover(**tips))


def _path(lines: Sequence[Floats], group: str, **style: Any) -> hv.Path:
    return styled(hv.Path(list(lines), PLANE, group=group), **style)


def _haloed(
    lines: Sequence[Floats],
    group: str,
    colour: str,
    width: float,
    dash: str = "solid",
) -> list[hv.Path]:
    return [
        _path(lines, f"{group} halo", color=palette.PAPER, alpha=0.6, line_width=width + 2),
        _path(lines, group, color=colour, line_width=width, line_dash=dash),
    ]
