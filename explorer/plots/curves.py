"""Learning curves as a HoloViews overlay."""

from collections.abc import Sequence

import holoviews as hv

from explorer.figures import palette
from explorer.figures.kinds import captions
from explorer.figures.kinds.curves import BAND_OPACITY, Learning
from explorer.maps import YOU
from explorer.plots.look import FRAME, hover, styled
from explorer.settings import Display


def curve_plot(
    whole: Learning, display: Display, steps: Sequence[int] = ()
) -> hv.Overlay | hv.HoloMap:
    """With `steps`, a dot on each curve follows the slider."""
    one = whole.as_shown(display)
    colours = palette.strategy_colours(list(one.curves)) | {YOU: palette.NEXT_PICK}
    last, axis = max(int(curve.counts[-1]) for curve in one.curves.values()), one.axis
    x, y = hv.Dimension("queries", label="Queries"), hv.Dimension(one.measure, label=axis.name)
    tips = hover(strategy="@strategy", queries="@queries", **{axis.name: f"@{y.name}{{0.000}}"})
    layers = []
    for name, curve in one.curves.items():
        title, colour = captions.title(name, display), colours[name]
        if one.banded:
            band = hv.Area((curve.counts, curve.low, curve.high), x, [y, "high"], label=title)
            layers.append(styled(band, color=colour, alpha=BAND_OPACITY, line_width=0))
        values = curve.counts, curve.mean, [title] * len(curve.mean)
        line = hv.Curve(values, x, [y, "strategy"], label=title)
        layers.append(styled(line, color=colour, line_width=2, muted_alpha=0.1, **tips))
    levels = [
        ("With all labels", one.reference, palette.REFERENCE, "dashed"),
        (one.guessing, one.chance if one.chance_is_near else None, palette.INK, "dotted"),
    ]
    for title, level, colour, dash in levels:
        if level is not None:
            line = hv.Curve([(0, level), (last, level)], x, y, label=title)
            layers.append(styled(line, color=colour, line_width=1.2, line_dash=dash))
    look = dict(
        FRAME,
        title=captions.title(one.dataset, display),
        xlim=(0, max(last, 1)),
        ylim=(axis.low, axis.high),
        frame_width=360,
        frame_height=260,
        legend_position="right",
        legend_opts={"border_line_color": None, "spacing": 0, "label_text_font_size": "11px"},
    )

    def at(step: int) -> hv.Overlay:
        reached = {name: (c, min(step, len(c.mean) - 1)) for name, c in one.curves.items()}
        dots = [(c.counts[i], c.mean[i], colours[name]) for name, (c, i) in reached.items()]
        style = {"color": "colour", "size": 9, "line_color": palette.PAPER, "show_legend": False}
        return hv.Overlay([*layers, styled(hv.Points(dots, [x, y], "colour"), **style)])

    if len(steps) < 2:
        return styled(hv.Overlay(layers), **look)
    return hv.HoloMap({step: styled(at(step), **look) for step in steps}, "step")
