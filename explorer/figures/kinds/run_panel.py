"""One state of one run, as a panel."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba

from explorer.figures import palette
from explorer.figures.drawing import marks
from explorer.figures.drawing.arrangement import Room
from explorer.figures.drawing.labels import draw_labels, place_labels
from explorer.maps import ScoreMap
from explorer.maps.grid import Floats
from explorer.trial import Trial

POOL, TINTED_POOL, QUERY, START, STAR = 2.1, 3.2, 4.2, 5.4, 9.5
PATH: dict[str, Any] = {"lw": 0.45, "alpha": 0.4}
BOUNDARY = {"lw": 0.9}
# A larger pool is drawn as an image, which keeps the file small and quick to open.
MOST_VECTOR_POINTS = 1500
# Square points of panel for each number, at which the numbers leave the map in sight.
AREA_PER_NUMBER = 480
MOST_NUMBERS = 100


def most_numbers(room: Room) -> int:
    return min(int(room.width * room.height / AREA_PER_NUMBER), MOST_NUMBERS)


@dataclass(frozen=True, eq=False)
class RunState:
    """`colour` is None where no scores are shown. `ahead` are the run's queries up to the last
    step in the figure: numbers are placed for all of them, so that none jumps between steps.
    """

    trial: Trial
    points: Floats
    scores: ScoreMap
    ahead: tuple[int, ...]
    colour: str | None
    hidden: Collection[str]

    @property
    def tinted(self) -> bool:
        """Whether the pool takes the colours, for want of a map."""
        return self.colour is not None and self.scores.values is None and "map" not in self.hidden

    @property
    def next_pick(self) -> list[int]:
        shown = self.colour is not None and "next" not in self.hidden
        return [self.scores.next_pick] if shown and self.scores.next_pick is not None else []

    @property
    def queried(self) -> list[int]:
        return [] if "trajectory" in self.hidden else list(self.scores.queried)

    def paint(self, ax: Axes, room: Room) -> None:
        zoom = marks.zoom(room)
        shades = None if self.colour is None else self.scores.shades(self.colour)
        if shades is not None and "map" not in self.hidden:
            marks.draw_map(ax, self.scores.grid, shades, palette.SCORE)
        if "pool" not in self.hidden:
            self._paint_pool(ax, zoom)
        if "boundary" not in self.hidden:
            marks.draw_lines(ax, self.scores.boundary, halo=True, lw=BOUNDARY["lw"] * zoom)
        marks.draw_lines(ax, [self.points[self.queried]], **PATH)
        for rows, size, edge in ((self.trial.start, START, 1.2), (self.queried, QUERY, 0.55)):
            for label in (-1, 1):
                members = [row for row in rows if self.trial.y[row] == label]
                style = marks.class_style(label, size * zoom, edge * zoom)
                marks.draw_marks(ax, self.points[members], zorder=4.2, **style)
        marks.draw_marks(ax, self.points[self.next_pick], zorder=4.4, **_star(zoom))
        if self.queried and "numbers" not in self.hidden:
            self._paint_numbers(ax, room)

    def _paint_pool(self, ax: Axes, zoom: float) -> None:
        rows = np.setdiff1d(np.arange(len(self.points)), [*self.trial.start, *self.queried])
        crowding = float(np.clip((200 / len(self.points)) ** 0.25, 0.5, 1))
        common = {"zorder": 1.5, "rasterized": len(self.points) > MOST_VECTOR_POINTS}
        if self.colour is not None and self.tinted:
            self._paint_scored_pool(
                ax, self.scores.pool_shades(self.colour), zoom * crowding, common
            )
            rows = np.setdiff1d(rows, self.scores.pool)
        for label in (-1, 1):
            members = self.points[rows[self.trial.y[rows] == label]]
            marks.draw_marks(ax, members, **_dot(label, zoom * crowding), **common)

    def _paint_scored_pool(self, ax: Axes, shades: Floats, zoom: float, common: Mapping) -> None:
        labels = self.trial.y[self.scores.pool]
        for label in (-1, 1):
            members = np.flatnonzero(labels == label)
            members = members[np.argsort(shades[members], kind="stable")]  # the preferred on top
            style = marks.class_style(label, TINTED_POOL * zoom, 0)
            ax.scatter(
                *self.points[self.scores.pool[members]].T,
                s=style["ms"] ** 2,
                c=palette.SCORE(shades[members]),
                marker=style["marker"],
                edgecolors=[to_rgba(palette.INK, 0.5)],
                linewidths=0.25 * zoom,
                **common,
            )

    def _paint_numbers(self, ax: Axes, room: Room) -> None:
        grid, texts = self.scores.grid, [str(n + 1) for n in range(len(self.ahead))]
        texts = texts[: most_numbers(room)]
        anchors = self.points[
            list(dict.fromkeys([*self.ahead, *self.trial.start, *self.next_pick]))
        ]
        sides = (grid.right - grid.left, grid.top - grid.bottom)
        places = (anchors - (grid.left, grid.bottom)) / sides * (room.width, room.height)
        offsets = place_labels(texts, places, 0.68 * QUERY * marks.zoom(room), room)
        draw_labels(ax, texts, anchors, offsets[: len(self.queried)], zorder=4)


def legend_entries(
    classes: Mapping[int, str], hidden: Collection[str], *, tinted: bool
) -> list[tuple[str, object]]:
    tint = {"mfc": palette.SCORE(0.6)} if tinted else {}
    entries = {
        "pool": ("Unlabelled", tuple(marks.sample(**_dot(label, 1.2) | tint) for label in classes)),
        "start": (
            "Starting pair",
            tuple(marks.sample(**marks.class_style(label, 0.85 * START, 1.1)) for label in classes),
        ),
        "trajectory": ("Query order", marks.sample(**PATH | {"lw": 0.6})),
        "boundary": ("Boundary", marks.sample(**BOUNDARY)),
        "next": ("Next query", marks.sample(**_star(0.9))),
    }
    return [
        *(
            (name, marks.sample(**marks.class_style(label, QUERY, 0.55)))
            for label, name in classes.items()
        ),
        *(entry for layer, entry in entries.items() if layer not in hidden),
    ]


def _dot(label: int, zoom: float) -> dict:
    return marks.class_style(label, POOL * zoom, 0.25 * zoom) | {"mec": to_rgba(palette.INK, 0.55)}


def _star(zoom: float) -> dict:
    return marks.mark_style("*", STAR * zoom, palette.NEXT_PICK, 0.5) | {"mec": palette.PAPER}
