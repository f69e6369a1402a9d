"""A figure as one HTML file that needs no server, and asks for nothing from outside.

HoloViews draws each panel once. For the other stops of the slider the page keeps only the columns
that change, and swaps them in.
"""

import json
import re
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import replace
from threading import Lock
from typing import Any

import holoviews as hv
import jinja2
import numpy as np
from bokeh.embed import json_item
from bokeh.models import ColumnDataSource, HoverTool, Plot
from bokeh.util.paths import static_path

from explorer.figures import Picture
from explorer.figures.drawing.legend import FigureLegend, legend_alone
from explorer.figures.files.formats import FORMATS
from explorer.figures.files.rendering import still
from explorer.maps.grid import Floats
from explorer.plots.curves import curve_chart
from explorer.plots.layers import Chart, Layer
from explorer.plots.maps import legend_of, map_charts

# An image keeps up to this many levels between its extremes, which lets it pack small.
SHADES, VALUES = 256, 1024
_one_at_a_time = Lock()  # HoloViews keeps its options in one store for the whole process


def page(picture: Picture) -> bytes:
    screen, display = picture.content.screen, picture.recipe.view.display
    stops = list(screen.stops)
    maps = map_charts(screen)
    curves = [curve_chart(one, display, stops if maps else ()) for one in screen.curves]
    with _one_at_a_time:
        items = [_as_json(_with_frames(chart)) for chart in (*maps, *curves)]
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("explorer.plots", "."), autoescape=True, trim_blocks=True
    )
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}  # Bokeh needs its order
    return (
        templates.get_template("page.html")
        .render(
            recipe_field=FORMATS["html"],
            recipe=picture.recipe.to_json(),
            caption=picture.caption,
            maps=[chart.title for chart in maps],
            curves=[chart.title for chart in curves],
            stops=list(screen.stops.values()),
            opening=stops.index(screen.opening),
            legend=_legend(legend_of(picture)) if maps else "",
            items=items,
            bokeh=(static_path() / "js" / "bokeh.min.js").read_text("utf-8"),
        )
        .encode()
    )


def _with_frames(chart: Chart) -> Plot:
    """The Bokeh plot. Its tags pair each source that changes with its data at every stop."""
    plot = hv.render(chart.overlay(list(chart.frames)[-1]), backend="bokeh")
    plot.tags = []
    for renderer, *layers in zip(plot.renderers[:-1], *chart.frames.values(), strict=True):
        source = renderer.data_source
        frames = [_columns(layer) for layer in layers]
        changing = [name for name in frames[0] if _varies([one[name] for one in frames])]
        if layers[0].element is hv.Image:
            source.data.update(frames[-1])
        if changing:
            held = [ColumnDataSource({name: one[name] for name in changing}) for one in frames]
            plot.tags.append([source, held])
    # The page's own style sets the sizes and titles, and a finger must be free to scroll.
    plot.update(frame_width=None, frame_height=None, sizing_mode="stretch_both", title=None)
    plot.update(toolbar_location=None, tools=[t for t in plot.tools if isinstance(t, HoverTool)])
    for legend in plot.legend:
        legend.update(ncols=2, spacing=6, location="center")
        plot.right.remove(legend)
        plot.add_layout(legend, "below")
    return plot


def _columns(layer: Layer) -> dict[str, Any]:
    """As Bokeh has them. An image is a row of one, and its colours come from the column `image`."""
    if layer.element is not hv.Image:
        scores = {"score": np.float32(layer.columns["score"])} if "score" in layer.columns else {}
        return {**layer.columns, **scores}
    _, _, (_, shades), (name, values) = layer.columns.items()
    return {"image": [_rounded(shades, SHADES)], name: [_rounded(values, VALUES)]}


def _rounded(image: Floats, levels: int) -> Any:
    """To a binary step, which leaves most bits zero."""
    spread = np.ptp(image)
    step = 2.0 ** np.ceil(np.log2(spread / levels)) if spread > 0 else np.spacing(1.0)
    return (np.rint(image / step) * step).astype(np.float32)


def _varies(columns: Sequence[Any]) -> bool:
    first, *others = (np.asarray(column).tobytes() for column in columns)
    return any(other != first for other in others)


def _as_json(plot: Plot) -> Any:
    """Bokeh numbers its models through the whole process. From 0, the bytes are repeatable."""
    item, numbers = json_item(plot), dict[str, int]()
    text = re.sub(
        r'("(?:root_)?id": ")(\w+)"',
        lambda found: f'{found[1]}m{numbers.setdefault(found[2], len(numbers))}"',
        json.dumps(item),
    )
    return json.loads(text)


def _legend(legend: FigureLegend) -> str:
    plain = replace(legend, bar=legend.bar and replace(legend.bar, hatched=False))
    return b64encode(still(legend_alone(plain), "svg")).decode()
