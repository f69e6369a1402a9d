"""One state of one run, as a panel."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from numpy.typing import NDArray

from explorer.figures import palette
from explorer.figures.drawing import marks
from explorer.figures.drawing.arrangement import Room
from explorer.figures.drawing.labels import draw_labels, place_labels
from explorer.figures.palette import ClassLook
from explorer.maps import Grid, ScoreMap
from explorer.maps.grid import Floats
from explorer.settings import Display
from explorer.trial import Trial

POOL, TINTED_POOL, QUERY, START, STAR = 2.1, 3.2, 4.2, 5.4, 9.5
PATH: dict[str, Any] = {"lw": 0.45, "alpha": 0.4}
BOUNDARY = {"lw": 0.9}
REFERENCE: dict[str, Any] = {"lw": 0.7, "color": palette.REFERENCE, "linestyle": (0, (3.5, 2))}
# A larger pool is drawn as an image, which keeps the file small and quick to open.
MOST_VECTOR_POINTS = 1500
# Square points of panel for each number, at which the numbers leave the map in sight.
AREA_PER_NUMBER = 480
MOST_NUMBERS = 100
HIDDEN_CLASS = -1

Rows = NDArray[np.int64]


def most_numbers(room: Room) -> int:
    return min(int(room.width * room.height / AREA_PER_NUMBER), MOST_NUMBERS)


def look_of(number: int) -> ClassLook:
    return palette.UNKNOWN_CLASS if number == HIDDEN_CLASS else palette.class_look(number)


@dataclass(frozen=True, eq=False)
class RunPanel:
    """The properties are the layers, for print and screen alike; a hidden one is empty.

    `rounds` gives the round of each of the run's queries, up to the last step in the figure:
    numbers are placed for all of them, so that none jumps between steps.
    """

    trial: Trial
    points: Floats
    scores: ScoreMap
    rounds: Mapping[int, int]
    reference: Sequence[Floats]
    scored: bool
    display: Display

    @property
    def grid(self) -> Grid:
        return self.scores.grid

    @property
    def axis_names(self) -> tuple[str, str]:
        return self.trial.axis_names

    def shows(self, layer: str) -> bool:
        return layer not in self.display.hide

    @cached_property
    def shades(self) -> Floats | None:
        coloured = self.scored and self.shows("map")
        return self.scores.shades(self.display.colour) if coloured else None

    @property
    def tinted(self) -> bool:
        """Whether the pool takes the colours, for want of a map."""
        return self.scored and self.scores.values is None and self.shows("map")

    @cached_property
    def classes(self) -> Rows:
        """Each pool row's class number, as far as the reader may know it."""
        known = self.trial.class_of.copy()
        if not self.shows("classes"):
            known[self.scores.pool] = HIDDEN_CLASS
        return known

    @cached_property
    def places(self) -> Floats:
        """Where each row is marked once it is asked for: a stray, on the edge of the frame."""
        grid = self.scores.grid
        if self.display.window is not None:
            return self.points
        return np.clip(self.points, (grid.x[1], grid.y[1]), (grid.x[-2], grid.y[-2]))

    @property
    def next_picks(self) -> list[int]:
        return list(self.scores.next_picks) if self.scored and self.shows("next") else []

    @property
    def numbered(self) -> list[int]:
        shown = self.shows("trajectory") and self.shows("numbers")
        return list(self.scores.queried) if shown else []

    @property
    def batched(self) -> bool:
        return len(set(self.rounds.values())) < len(self.rounds)

    @property
    def path(self) -> list[Floats]:
        """A batch is asked for at once, so its points have no order to trace."""
        shown = self.shows("trajectory") and self.shows("lines") and not self.batched
        queried = list(self.scores.queried)
        return [self.places[queried]] if shown and len(queried) > 1 else []

    @property
    def boundary(self) -> Sequence[Floats]:
        return self.scores.boundary if self.shows("boundary") else []

    def paint(self, ax: Axes, room: Room) -> None:
        zoom = marks.zoom(room)
        if self.shades is not None:
            marks.draw_map(ax, self.scores.grid, self.shades, palette.SCORE)
        if self.shows("pool"):
            self._paint_pool(ax, zoom * float(np.clip((200 / len(self.points)) ** 0.25, 0.5, 1)))
        for lines, style in ((self.reference, REFERENCE), (self.boundary, BOUNDARY)):
            marks.draw_lines(ax, lines, halo=True, **style | {"lw": style["lw"] * zoom})
        marks.draw_lines(ax, self.path, **PATH)
        for rows, size, edge in (
            (self.trial.start, START, 1.2),
            (self.scores.queried, QUERY, 0.55),
        ):
            for look, members in self._by_class(rows):
                style = marks.class_style(look, size * zoom, edge * zoom)
                marks.draw_marks(ax, self.places[members], zorder=4.2, **style)
        marks.draw_marks(ax, self.places[self.next_picks], zorder=4.4, **_star(zoom))
        if self.numbered:
            draw_labels(ax, *self.numbers(room), zorder=4)

    def paint_data(self, ax: Axes, room: Room) -> None:
        """The pool alone, with no run on it."""
        for look, members in self._by_class(range(len(self.points))):
            style = marks.class_style(look, TINTED_POOL * marks.zoom(room), 0.35)
            marks.draw_marks(ax, self.points[members], **style)

    def _by_class(self, rows: Sequence[int] | Rows) -> list[tuple[ClassLook, Rows]]:
        given = np.array(rows, dtype=int)
        classes = self.classes[given]
        return [(look_of(number), given[classes == number]) for number in np.unique(classes)]

    def _paint_pool(self, ax: Axes, zoom: float) -> None:
        pool = self.scores.pool
        common = {"zorder": 1.5, "rasterized": len(self.points) > MOST_VECTOR_POINTS}
        if not self.tinted:
            for look, members in self._by_class(pool):
                marks.draw_marks(ax, self.points[members], **_dot(look, zoom), **common)
            return
        shades = np.zeros(len(self.points))
        shades[pool] = self.scores.pool_shades(self.display.colour)
        preferred_on_top = pool[np.argsort(shades[pool], kind="stable")]
        for look, members in self._by_class(preferred_on_top):
            ax.scatter(
                *self.points[members].T,
                s=(TINTED_POOL * zoom * look.weight) ** 2,
                c=palette.SCORE(shades[members]),
                marker=look.marker,
                edgecolors=[to_rgba(palette.INK, 0.5)],
                linewidths=0.25 * zoom,
                **common,
            )

    def numbers(self, room: Room) -> tuple[list[str], Floats, list[Floats | None]]:
        """The texts, their points, and each shown text's offset from its point."""
        grid, texts = self.scores.grid, list(map(str, self.rounds.values()))[: most_numbers(room)]
        anchors = self.places[
            list(dict.fromkeys([*self.rounds, *self.trial.start, *self.next_picks]))
        ]
        sides = (grid.right - grid.left, grid.top - grid.bottom)
        places = (anchors - (grid.left, grid.bottom)) / sides * (room.width, room.height)
        offsets = place_labels(texts, places, 0.68 * QUERY * marks.zoom(room), room)
        return texts, anchors, offsets[: len(self.numbered)]


def legend_entries(
    classes: Mapping[int, str], panels: Collection[RunPanel]
) -> list[tuple[str, object]]:
    """The classes, and each layer that one of the panels has."""
    first, looks = next(iter(panels)), [palette.class_look(number) for number in classes]
    tint = {"mfc": palette.SCORE(0.6)} if all(panel.tinted for panel in panels) else {}
    dots = looks[:2] if first.shows("classes") else [palette.UNKNOWN_CLASS]
    pairs = all(len(panel.trial.start) == 2 for panel in panels)
    several = any(len(panel.next_picks) > 1 for panel in panels)
    layers = {
        "Unlabelled": (
            first.shows("pool"),
            tuple(marks.sample(**_dot(look, 1.2) | tint) for look in dots),
        ),
        "Starting pair" if pairs else "Starting points": (
            True,
            tuple(marks.sample(**marks.class_style(one, 0.85 * START, 1.1)) for one in looks[:2]),
        ),
        "Query order": (any(one.path for one in panels), marks.sample(**PATH | {"lw": 0.6})),
        "Boundary": (any(one.boundary for one in panels), marks.sample(**BOUNDARY)),
        "With all labels": (any(one.reference for one in panels), marks.sample(**REFERENCE)),
        "Next batch" if several else "Next query": (
            any(one.next_picks for one in panels),
            marks.sample(**_star(0.9)),
        ),
    }
    return [
        *(
            (name, marks.sample(**marks.class_style(look, QUERY, 0.55)))
            for name, look in zip(classes.values(), looks, strict=True)
        ),
        *((name, artist) for name, (drawn, artist) in layers.items() if drawn),
    ]


def _dot(look: ClassLook, zoom: float) -> dict:
    return marks.class_style(look, POOL * zoom, 0.25 * zoom) | {"mec": to_rgba(palette.INK, 0.55)}


def _star(zoom: float) -> dict:
    return marks.mark_style("*", STAR * zoom, palette.NEXT_PICK, 0.5) | {"mec": palette.PAPER}
