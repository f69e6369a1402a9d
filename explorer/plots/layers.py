"""A plot as layers of plain columns, from which HoloViews objects are made.

A panel has the same layers at every stop of the slider, so that only their columns change.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any
from zlib import crc32

import holoviews as hv
import holoviews.plotting.bokeh
from bokeh.models import PlainText

from explorer.figures import palette


@dataclass(frozen=True, eq=False)
class Layer:
    """The first columns are x and y. One named after a style, such as `size`, sets that style.

    `tips` are the lines of its hover box, each with the column that it shows.
    """

    element: type[hv.Element]
    group: str
    columns: Mapping[str, Any]
    style: Mapping[str, Any]
    tips: Mapping[str, str] = field(default_factory=dict)
    label: str = ""

    def shown(self) -> hv.Element:
        names, keys = list(self.columns), 1 if issubclass(self.element, hv.Curve) else 2
        # Plain dictionaries are several times as quick to draw as the default, DataFrames.
        kept = {"rtol": 0.01} if self.element is hv.Image else {"datatype": ["dictionary"]}
        element = self.element(
            tuple(self.columns.values()),
            names[:keys],
            names[keys:],
            group=self.group,
            label=self.label,
            **kept,
        )
        tips = [(words, f"@{column}") for words, column in self.tips.items()]
        hover = {"tools": ["hover"], "hover_tooltips": tips} if tips else {}
        return element.opts(backend="bokeh", **self.style, **hover)


@dataclass(frozen=True, eq=False)
class Chart:
    """One panel, with its layers at each stop of the slider."""

    title: str
    frames: Mapping[int, Sequence[Layer]]
    options: Mapping[str, Any]

    def overlay(self, stop: int) -> hv.Overlay:
        """Its last element is empty, and carries the options of the whole.

        An overlay's own are lost when a user multiplies it. And `opts` on a Layout hands the last
        element's options to every DynamicMap in it, so they name a group that no other panel has.
        """
        layers = [layer.shown() for layer in self.frames[stop]]
        group = f"Frame{crc32(ascii(self.title).encode())}"
        options = {
            "title": self.title.replace("{", "{{").replace("}", "}}"),  # it is a format string
            "fontsize": {"title": "14px", "ticks": "11px"},
            "hooks": [_tidy],
            "active_tools": [],
            **self.options,
        }
        frame = hv.Points([], list(self.frames[stop][0].columns)[:2], group=group)
        return hv.Overlay([*layers, frame.opts({f"Points.{group}": options}, backend="bokeh")])


def _tidy(plot: Any, _: object) -> None:
    figure = plot.state
    figure.toolbar.logo = None
    figure.update(outline_line_color=palette.GREY, outline_line_alpha=0.5)
    figure.title.update(text_color=palette.INK, align="center")
    for axis in figure.axis:
        axis.update(**palette.BOKEH_AXIS)
        if "$$" in str(axis.axis_label):  # Bokeh would take a user's name for LaTeX
            axis.axis_label = PlainText(axis.axis_label)
