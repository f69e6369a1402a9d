"""Learning curves, as layers."""

from collections.abc import Sequence

import holoviews as hv
import numpy as np

from explorer.figures import palette
from explorer.figures.kinds.captions import title
from explorer.figures.kinds.learning_curves import LearningCurves
from explorer.figures.palette import BAND_OPACITY
from explorer.maps import YOU
from explorer.plots.layers import Chart, Layer
from explorer.settings import Display


def curve_chart(whole: LearningCurves, display: Display, steps: Sequence[int] = ()) -> Chart:
    """With `steps`, a dot on each curve follows the slider."""
    one, layers = whole.as_shown(display), []
    colours = palette.strategy_colours(list(one.curves)) | {YOU: palette.PLAYER}
    tips = {"strategy": "strategy", "queries": "queries", one.axis_name: one.measure}
    for name, curve in one.curves.items():
        label, colour = title(name, display), colours[name]
        if one.banded:
            edges = {"queries": curve.counts, one.measure: curve.low, "high": curve.high}
            shading = {"color": colour, "alpha": BAND_OPACITY, "line_width": 0, "muted_alpha": 0}
            layers.append(Layer(hv.Area, "Band", edges, shading, label=label))
        names = np.full(len(curve.mean), label)
        columns = {"queries": curve.counts, one.measure: curve.mean, "strategy": names}
        layers.append(Layer(hv.Curve, "Mean", columns, {"color": colour}, tips, label))
    for label, level, colour, dash in (
        ("With all labels", one.reference, palette.REFERENCE, "dashed"),
        (one.guessing, one.chance if one.chance_is_near else None, palette.INK, "dotted"),
    ):
        if level is not None:
            ends = {"queries": np.array([0, one.queries]), one.measure: np.full(2, level)}
            style = {"color": colour, "line_width": 1.2, "line_dash": dash}
            layers.append(Layer(hv.Curve, "Level", ends, style, label=label))

    def dots(step: int) -> Layer:
        reached = [(curve, min(step, len(curve.mean) - 1)) for curve in one.curves.values()]
        columns = {
            "queries": np.array([curve.counts[index] for curve, index in reached]),
            one.measure: np.array([curve.mean[index] for curve, index in reached]),
            "fill_color": np.array([colours[name] for name in one.curves]),
        }
        style = {"fill_color": "fill_color", "size": 10, "line_color": palette.PAPER}
        return Layer(hv.Points, "Now", columns, style)

    options = {
        "xlabel": "Queries",
        "ylabel": one.axis_name,
        "xlim": (-0.015 * one.queries, 1.015 * one.queries),
        "ylim": one.limits,
        "frame_width": 360,
        "frame_height": 260,
        "legend_position": "right",
    }
    frames = {step: [*layers, dots(step)] for step in steps} or {0: layers}
    return Chart(title(one.dataset, display), frames, options)
