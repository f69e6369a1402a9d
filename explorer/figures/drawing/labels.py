"""Labels beside points. Where points crowd, the labels move out and keep a line to their point."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.patches import BoxStyle
from matplotlib.path import Path
from matplotlib.transforms import IdentityTransform, offset_copy
from numpy.typing import NDArray

from explorer.figures.drawing.arrangement import Room
from explorer.figures.drawing.style import FONT_SIZE, LINE
from explorer.figures.drawing.text import height_of, width_of
from explorer.figures.palette import INK, PAPER

Floats = NDArray[np.float64]

CLEARANCE = 0.5
# How far a label may move from its mark, and what each fault is worth in such points.
DISTANCES = np.array([0, 3, 5.5, 8, 11, 14.5, 18, 22, 27, 33, 40, 50, 65])
CROSSED_LABEL = 30
CROSSED_LINE = 12
CROSSED_MARK = 3
MISTAKABLE = 7

_ANGLES = np.radians(np.arange(0, 360, 15) + 45)
_DIRECTIONS = np.tile(np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]), (len(DISTANCES), 1))
_DISTANCES = np.repeat(DISTANCES, len(_ANGLES))


def half_size(text: str) -> Floats:
    return np.array([width_of(text) / 2 + 0.9, (height_of(text) - LINE + FONT_SIZE) / 2])


def place_labels(
    texts: Sequence[str], marks: Floats, radius: float, room: Room
) -> list[Floats | None]:
    """For each text, its centre relative to its mark, or None if there is no free place.

    `marks` are in points from the panel's lower left corner; the first ones get the texts.
    No label covers a mark, another label or the panel's letter, or leaves the panel.
    """
    size, corner = np.array([room.width, room.height]), np.array(room.corner) / 2
    centres, halves = [np.array([corner[0], room.height - corner[1]])], [corner]
    lines = np.empty((0, 2, 2))
    offsets: list[Floats | None] = [None] * len(texts)
    # The most crowded choose first, as they have the fewest places to go.
    apart = np.linalg.norm(marks[: len(texts), None] - marks, axis=2)
    for index in np.argsort(-np.exp(-apart / LINE).sum(axis=1).round(6), kind="stable"):
        mark, half = marks[index], half_size(texts[index])
        if (mark < 0).any() or (mark > size).any():
            continue
        options = mark + _DIRECTIONS * (_reach(half, radius) + _DISTANCES)[:, None]
        gaps = _length(np.maximum(abs(options[:, None] - marks) - half, 0))
        free = (
            (abs(options - size / 2) <= size / 2 - half - 2 * CLEARANCE).all(axis=1)
            & (gaps >= radius - 0.01).all(axis=1)
            & (abs(options[:, None] - centres) >= half + halves + CLEARANCE).any(axis=2).all(axis=1)
        )
        if not free.any():
            continue
        options, gaps, distances = options[free], gaps[free], _DISTANCES[free]
        starts, ends = lines[:, 0], lines[:, 1]
        faults = (
            CROSSED_LABEL * _through(mark, options[:, None], np.array(centres), np.array(halves))
            + CROSSED_LABEL * _through(starts, ends, options[:, None], half)
            + CROSSED_LINE * _crossings(mark, options[:, None], starts, ends)
            + CROSSED_MARK * _through(mark, options[:, None], marks, np.full(2, 0.7 * radius))
            + MISTAKABLE * (np.delete(gaps, index, axis=1) < radius + 2).any(axis=1)
        )
        best = options[np.argmin(distances + faults)]
        offsets[index] = best - mark
        centres.append(best)
        halves.append(half)
        lines = np.concatenate([lines, [[mark, best]]])
    return offsets


def draw_labels(
    ax: Axes, texts: Sequence[str], anchors: Floats, offsets: Sequence[Floats | None], zorder: float
) -> None:
    """Offsets are in points, so labels stay with their marks if the Axes is resized."""
    placed = [(i, offset) for i, offset in enumerate(offsets) if offset is not None]
    if not placed:
        return
    rounded = BoxStyle.Round(pad=0, rounding_size=2)
    backings, leaders = [], []
    for index, offset in placed:
        text, half = texts[index], half_size(texts[index])
        backings.append(rounded(*(offset - half), *(2 * half), 1))
        leaders.append(Path([(0, 0), offset * (1 - 1 / max(*abs(offset) / half, 1))]))
        baseline = offset[1] - half[1] + 1.3
        shifted = offset_copy(ax.transData, ax.get_figure(root=True), offset[0], baseline, "points")
        ax.text(*anchors[index], text, transform=shifted, ha="center", zorder=zorder + 1)

    def add(paths: list[Path], **style: Any) -> None:
        places = anchors[[index for index, _ in placed]]
        collection = PathCollection(
            paths, [1], offsets=places, offset_transform=ax.transData, **style
        )
        collection.set_transform(IdentityTransform())
        ax.add_collection(collection, autolim=False)

    add(leaders, facecolors="none", edgecolors=INK, linewidths=0.45, zorder=zorder - 1)
    add(backings, facecolors=PAPER, alpha=0.85, linewidths=0, zorder=zorder)


def _length(vectors: Floats) -> Floats:
    return np.hypot(vectors[..., 0], vectors[..., 1])


def _reach(half: Floats, radius: float) -> Floats:
    """How far out, in each direction, a label's centre is when it just clears the mark."""
    along = abs(_DIRECTIONS) + 1e-12
    by_side = ((half + radius) / along).min(axis=1)
    middle = along @ half
    by_corner = middle + np.sqrt(np.maximum(middle**2 - half @ half + radius**2, 0))
    return np.where((along * by_side[:, None] > half).all(axis=1), by_corner, by_side)


def _cross(first: Floats, second: Floats) -> Floats:
    return first[..., 0] * second[..., 1] - first[..., 1] * second[..., 0]


def _through(starts: Floats, ends: Floats, centres: Floats, halves: Floats) -> Floats:
    """For each option, how many segments meet boxes, by the separating axes."""
    half_line, offset = (ends - starts) / 2, (starts + ends) / 2 - centres
    near = (abs(offset) < halves + abs(half_line)).all(axis=-1)
    across = abs(_cross(half_line, offset)) < (halves * abs(half_line[..., ::-1])).sum(axis=-1)
    return (near & across).sum(axis=1)


def _crossings(a: Floats, b: Floats, c: Floats, d: Floats) -> Floats:
    """For each option's segment ab, how many of the segments cd it crosses."""
    splits_cd = _cross(b - a, c - a) * _cross(b - a, d - a) < 0
    return (splits_cd & (_cross(d - c, a - c) * _cross(d - c, b - c) < 0)).sum(axis=1)
