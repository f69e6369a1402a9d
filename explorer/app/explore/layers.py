"""The dots, lines and marks of one strategy's panel, as plain values."""

from typing import Any, NamedTuple

import numpy as np

from explorer.app.explore.content import ExploreContent, ShadedMap, hidden_layers
from explorer.app.lines import MapLine, haloed
from explorer.figures import palette
from explorer.maps import YOU, Explanation

MOST_DOTS = 5000
DOT_SIZE, START_SIZE, QUERY_SIZE = 5.6, 12, 17.5
# With more queries than this, their numbers would cover the map.
MOST_NUMBERS = 50


class MapMark(NamedTuple):
    x: float
    y: float
    shape: str
    size: float
    fill: str
    edge: float = 1
    number: str = ""
    ink: str = palette.INK


def pool_dots(content: ExploreContent, size: float) -> dict[str, Any]:
    trial, blind = content.trial, "classes" in hidden_layers(content.link)
    known = [palette.class_look(number) for number in range(len(trial.labels))]
    looks = [palette.UNKNOWN_CLASS if blind else known[k] for k in trial.class_of[:MOST_DOTS]]
    x, y = np.array(trial.points[:MOST_DOTS].T)
    return {
        "x": x,
        "y": y,
        "id": trial.ids[:MOST_DOTS].astype(np.int32),
        "shape": [look.shape for look in looks],
        "size": np.array([size * look.weight for look in looks], np.float32),
        "fill": [look.fill for look in looks],
    }


def supposed_boundaries(content: ExploreContent, name: str) -> dict[int, list[Any]]:
    """By class number, the boundaries that would follow if the probe had that label."""
    reason = content.reasons.get(name)
    if content.link.probe is None or not isinstance(reason, Explanation):
        return {}
    numbers = map(content.trial.labels.index, reason.labels)
    return {k: paths for k, paths in zip(numbers, reason.boundaries, strict=True) if paths}


def panel_lines(content: ExploreContent, name: str) -> list[MapLine]:
    shown, hidden, lines = content.maps[name], hidden_layers(content.link), []
    if not isinstance(shown, ShadedMap):
        return []
    one_at_a_time = np.diff(content.curves[name].counts).max(initial=1) == 1
    if one_at_a_time and not hidden & {"trajectory", "lines"}:
        lines.append(MapLine(content.trial.points[list(shown.scores.queried)], width=1, alpha=0.4))
    supposed = supposed_boundaries(content, name)
    for number, paths in supposed.items():
        colour = palette.class_look(number).line
        if len(supposed) <= 2:
            lines += haloed(paths, colour, 2.6, "dotted")
        else:  # so many halos would cover the map
            lines += [MapLine(path, colour, 1.8, 1, "dotted") for path in paths]
    lines += haloed(content.reference_boundaries.get(name, []), palette.REFERENCE, 1.8, "dashed")
    if "boundary" not in hidden:
        lines += haloed(shown.scores.boundary, palette.INK, 1.8)
    return lines


def panel_marks(content: ExploreContent, name: str) -> list[MapMark]:
    shown, trial, link = content.maps[name], content.trial, content.link
    if not isinstance(shown, ShadedMap):
        return []
    points, classes, hidden = trial.points, trial.class_of, hidden_layers(link)

    def labelled(row: int, size: float, edge: float, number: object = "") -> MapMark:
        look = palette.class_look(int(classes[row]))
        x, y = points[row]
        room = 1.08 if number and "triangle" in look.shape else 1
        size, ink = size * look.weight * room, _ink_on(look.fill)
        return MapMark(x, y, look.shape, size, look.fill, edge, str(number), ink)

    marks = [labelled(row, START_SIZE, 2.6) for row in trial.start]
    if "trajectory" not in hidden:
        queried = shown.scores.queried
        rounds = np.searchsorted(content.curves[name].counts, np.arange(len(queried)) + 1)
        numbered = "numbers" not in hidden and len(queried) <= MOST_NUMBERS
        marks += [
            labelled(row, QUERY_SIZE, 1, number) if numbered else labelled(row, START_SIZE, 1)
            for row, number in zip(queried, rounds.tolist(), strict=True)
        ]
    if name != YOU and "next" not in hidden:
        coming = points[list(shown.scores.next_picks)]
        marks += [MapMark(x, y, "star", 20, palette.NEXT_PICK) for x, y in coming]
    if (probe := link.probe) is not None:
        x, y = probe if isinstance(probe, tuple) else points[trial.positions([probe])[0]]
        marks.append(MapMark(x, y, "circle_cross", 20, "#ffffff55", 1.6))
    return marks


def _ink_on(fill: str) -> str:
    red, green, blue = bytes.fromhex(fill[1:7])
    return palette.INK if 0.3 * red + 0.59 * green + 0.11 * blue > 120 else palette.PAPER
