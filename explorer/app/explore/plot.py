"""One strategy's panel: its score map, the pool, the boundary, its queries and its next pick."""

from typing import Any

import numpy as np
from bokeh.events import DoubleTap, Pan, PanEnd, PanStart, Tap
from bokeh.models import CustomJS, CustomJSHover, HoverTool, Range1d

import strategies
from explorer.app.components import static
from explorer.app.explore.study import Frame, Picture
from explorer.app.explore.tools import Tools
from explorer.app.plots import Line, MapPlot, haloed, sources
from explorer.figures import palette
from explorer.maps import YOU, Explanation, ScoreMap

MOST_DOTS = 5000
UNKNOWN = "#aab2bd"
DOT_SIZE = {1: 6.5, -1: 5}
QUERY_SIZE = {1: 21, -1: 15}
START_SIZE = {1: 14, -1: 11}

_MARK_COLUMNS = ("x", "y", "shape", "size", "fill", "edge", "number")


class ScorePlot(MapPlot):
    def __init__(self, x_range: Range1d, y_range: Range1d, tools: Tools) -> None:
        super().__init__(x_range, y_range)
        self.use_colours(palette.SCORE, "score")
        self._name = ""
        self._frame_key: tuple[Any, ...] = ()
        self._pool_key: tuple[Any, ...] = ()
        self._marks = sources(*_MARK_COLUMNS)
        self.plot.scatter(
            source=self._marks,
            marker="shape",
            size="size",
            fill_color="fill",
            line_color=palette.INK,
            line_width="edge",
            name="marks",
        )
        self.plot.text(
            text="number",
            source=self._marks,
            anchor="center",
            text_font_size="9px",
            text_font_style="bold",
            text_color=palette.INK,
        )
        for click in (Tap, DoubleTap):  # the second of two quick clicks is no Tap
            self.plot.on_event(click, lambda event: tools.click(event.x, event.y))
        self.plot.on_event(PanStart, lambda event: tools.grab(event.x, event.y))
        self.plot.on_event(PanEnd, lambda event: tools.release(event.x, event.y))
        ghost = sources("x", "y")
        self.plot.scatter(source=ghost, size=14, fill_color=None, line_color=palette.NEXT_PICK)
        follow_pointer = CustomJS(args={"ghost": ghost}, code=static("ghost.js"))
        for drag in (Pan, PanEnd):
            self.plot.js_on_event(drag, follow_pointer)

    def add_beneath_lines(self) -> None:
        self._pool = sources("x", "y", "id", "shape", "size", "fill", "score")
        self._dots = self.plot.scatter(
            source=self._pool,
            marker="shape",
            size="size",
            fill_color="fill",
            line_color=palette.INK,
            line_width=0.6,
            line_alpha=0.6,
            name="pool",
        )
        # Over a point, its tooltip takes the place of the map's. So its tool must look first.
        off_points = "export default ({ pool }) => pool.inspected.indices.length === 0"
        self.hover.filters = {"@value": CustomJS(args={"pool": self._pool}, code=off_points)}
        self.plot.toolbar.tools.insert(
            0,
            HoverTool(
                renderers=[self._dots],
                tooltips="point @id{words}",
                formatters={
                    "@id": CustomJSHover(args={"pool": self._pool}, code=static("point.js"))
                },
                attachment="below",
                show_arrow=False,
                limit=1,
            ),
        )

    def show(self, name: str, colour: str, picture: Picture) -> None:
        frame, place = picture.frames[name], picture.place
        self.plot.toolbar.active_drag = None if place.tool == "move" else self.pan
        self._dots.visible = "pool" not in place["hide"]
        self._show_words(name, colour, picture)
        reason = picture.reasons.get(name) if place.probe is not None else None
        key = (picture.trial, frame, reason, place.probe, place["hide"], place.tool == "play")
        if key == self._frame_key:
            return
        self._frame_key = key
        scores = frame.scores if isinstance(frame, Frame) else None
        scored = frame if isinstance(frame, Frame) and name != YOU else None
        if scored is None or "map" in place["hide"]:
            self.show_image(picture.grid, None, None)
        else:
            self.show_image(picture.grid, scored.shades, scored.scores.values)
        self._show_pool(picture, scored)
        self.show_lines(_lines(picture, scores, reason) if scores else [])
        marks = _marks(picture, scores, with_next=name != YOU) if scores else []
        self._marks.data = {
            column: [mark[i] for mark in marks] for i, column in enumerate(_MARK_COLUMNS)
        }

    def _show_words(self, name: str, colour: str, picture: Picture) -> None:
        frame, accuracy = picture.frames[name], picture.accuracy.get(name, ())
        strategy = None if name == YOU else strategies.get(name)
        now = accuracy[min(picture.step, len(accuracy) - 1)] if len(accuracy) else None
        flat = strategy and isinstance(frame, Frame) and picture.trial.plane is not None
        remark = frame.scores.remark if flat and isinstance(frame, Frame) else ""
        self.heading.show(
            name="you" if name == YOU else name,
            colour=colour,
            measure="accuracy",
            value=now,
            failure=frame if isinstance(frame, str) else "",
            remark=picture.outcome if name == YOU else remark,
        )
        if name != self._name:
            self._name = name
            self.footing.show(strategy=strategy)

    def _show_pool(self, picture: Picture, frame: Frame | None) -> None:
        """Where there is no map, the points themselves take the colours of their scores."""
        trial, blind = picture.trial, picture.place.tool == "play"
        labels = trial.y[:MOST_DOTS].tolist()
        scores = np.full(len(trial.y), np.nan, np.float32)
        tinted = frame is not None and frame.shades is None and "map" not in picture.place["hide"]
        fills = np.array([UNKNOWN if blind else palette.CLASS_FILL[y] for y in trial.y.tolist()])
        if frame is not None:
            scores[frame.scores.pool] = frame.scores.pool_scores
        if frame is not None and tinted:
            tints = np.array(self.colours.palette)
            fills[frame.scores.pool] = tints[
                np.rint(frame.pool_shades * (len(tints) - 1)).astype(int)
            ]
        columns: dict[str, Any] = {"score": scores[:MOST_DOTS]}
        key = (trial, blind, tinted)
        if tinted or key != self._pool_key:
            columns["fill"] = fills[:MOST_DOTS].tolist()
        if key == self._pool_key:
            self._pool.data.update(columns)
            return
        self._pool_key = key
        x, y = np.array(trial.points[:MOST_DOTS].T)
        self._pool.data = columns | {
            "x": x,
            "y": y,
            "id": trial.ids[:MOST_DOTS].astype(np.int32),
            "shape": ["square" if blind else palette.CLASS_SHAPE[y] for y in labels],
            "size": [DOT_SIZE[-1 if blind else y] * (1.5 if tinted else 1) for y in labels],
        }


def _lines(picture: Picture, scores: ScoreMap, reason: Explanation | str | None) -> list[Line]:
    hidden, lines = picture.place["hide"], []
    if "trajectory" not in hidden:
        lines.append(Line(picture.trial.points[list(scores.queried)], width=1, alpha=0.4))
    if "boundary" not in hidden:
        lines += haloed(scores.boundary, palette.INK, 1.8)
    if isinstance(reason, Explanation):
        for label, boundary in zip((1, -1), reason.boundaries, strict=True):
            lines += haloed(boundary, palette.CLASS_LINE[label], 2.2, "dashed")
    return lines


def _marks(picture: Picture, scores: ScoreMap, *, with_next: bool) -> list[tuple[Any, ...]]:
    trial, place, points = picture.trial, picture.place, picture.trial.points

    def labelled(row: int, sizes: dict[int, int], edge: float, number: str) -> tuple[Any, ...]:
        y = int(trial.y[row])
        return (*points[row], palette.CLASS_SHAPE[y], sizes[y], palette.CLASS_FILL[y], edge, number)

    marks = [labelled(row, START_SIZE, 2.6, "") for row in trial.start]
    if "trajectory" not in place["hide"]:
        numbered = "numbers" not in place["hide"]
        marks += [
            labelled(row, QUERY_SIZE if numbered else START_SIZE, 1, str(n) * numbered)
            for n, row in enumerate(scores.queried, 1)
        ]
    if with_next and scores.next_pick is not None and "next" not in place["hide"]:
        marks.append((*points[scores.next_pick], "star", 20, palette.NEXT_PICK, 1, ""))
    if place.probe is not None:
        probe = place.probe
        x, y = probe if isinstance(probe, tuple) else points[trial.positions([probe])[0]]
        marks.append((x, y, "circle_cross", 20, "#ffffff55", 1.6, ""))
    return marks
