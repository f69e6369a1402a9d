"""One strategy's panel: its score map, the pool, the boundary, its queries and its next pick."""

from typing import Any

import numpy as np
from bokeh.models import CustomJS, CustomJSHover, HoverTool, Range1d

from explorer.app.components import static
from explorer.app.explore.content import ExploreContent, ShadedMap, hidden_layers
from explorer.app.explore.layers import (
    DOT_SIZE,
    MOST_DOTS,
    MapMark,
    panel_lines,
    panel_marks,
    pool_dots,
)
from explorer.app.map_plots import MapPlot, empty_source
from explorer.app.state.tab import Tab
from explorer.figures import palette
from explorer.maps import YOU
from explorer.settings import MEASURES


class ScorePlot(MapPlot):
    def __init__(self, tab: Tab, x_range: Range1d, y_range: Range1d) -> None:
        super().__init__(tab, x_range, y_range)
        self.use_colours(palette.SCORE, "score")
        self._map_key: tuple[Any, ...] = ()
        self._pool_key: tuple[Any, ...] = ()
        self._class_fills: list[str] = []
        self._marks = empty_source(*MapMark._fields)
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
            text_color="ink",
        )

    def add_beneath_lines(self) -> None:
        self._pool = empty_source("x", "y", "id", "shape", "size", "fill", "score")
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

    def show(self, name: str, colour: str, content: ExploreContent) -> None:
        shown, link, hidden = content.maps[name], content.link, hidden_layers(content.link)
        self._dots.visible = "pool" not in hidden
        self._show_words(name, colour, content)
        reason = content.reasons.get(name) if link.probe is not None else None
        key = (content.trial, shown, reason, link.probe, hidden, content.grid)
        if key == self._map_key:
            return
        self._map_key = key
        scored = shown if isinstance(shown, ShadedMap) and name != YOU else None
        if scored is None or "map" in hidden:
            self.show_image(content.grid, None, None)
        else:
            self.show_image(scored.scores.grid, scored.shades, scored.scores.values)
        self._show_pool(content, scored if scored and scored.scores.next_picks else None)
        self.show_lines(panel_lines(content, name))
        marks = panel_marks(content, name)
        self._marks.data = {key: [getattr(mark, key) for mark in marks] for key in MapMark._fields}

    def _show_words(self, name: str, colour: str, content: ExploreContent) -> None:
        shown, curve = content.maps[name], content.curves.get(name)
        scores = shown.scores if isinstance(shown, ShadedMap) else None
        remark = scores.remark if scores and content.trial.plane is not None else ""
        if name in content.behind:
            remark = f"At step {content.behind[name]}, on the way to {content.step}…"
        self.heading.show(
            name=content.link.title(name),
            colour=colour,
            measure=MEASURES[content.measure],
            value=curve.at(content.step)[1] if curve else None,
            failure=shown if isinstance(shown, str) else "",
            remark=remark,
        )
        ends = None
        if scores and name != YOU and content.link["colour"] == "value" and len(scores.pool):
            coloured = scores.pool_scores if scores.values is None else scores.values
            ends = coloured.min(), coloured.max()
        self.footing.show(strategy=content.link.entries.get(name), by_hand=name == YOU, ends=ends)

    def _show_pool(self, content: ExploreContent, shown: ShadedMap | None) -> None:
        """Where there is no map, the points themselves take the colours of their scores."""
        trial, hidden = content.trial, hidden_layers(content.link)
        tinted = shown is not None and shown.shades is None and "map" not in hidden
        key, columns = (trial, "classes" in hidden, tinted), {}
        if key != self._pool_key:
            columns = pool_dots(content, DOT_SIZE * (1.5 if tinted else 1))
            self._class_fills = columns["fill"]
        scores = np.full(len(trial.y), np.nan, np.float32)
        if shown is not None:
            scores[shown.scores.pool] = shown.scores.pool_scores
        if shown is not None and tinted:
            fills, drawn = np.array(self._class_fills), shown.scores.pool < MOST_DOTS
            tints = np.array(self.colours.palette)
            fills[shown.scores.pool[drawn]] = tints[
                np.rint(shown.pool_shades[drawn] * (len(tints) - 1)).astype(int)
            ]
            columns["fill"] = fills.tolist()
        columns["score"] = scores[:MOST_DOTS]
        if key == self._pool_key:
            self._pool.data.update(columns)
        else:
            self._pool_key, self._pool.data = key, columns
