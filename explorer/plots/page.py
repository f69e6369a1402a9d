"""A figure as one HTML file that needs no server, and asks for nothing from outside.

HoloViews draws each panel at every stop of the slider. The page keeps only the columns of data
that changed, and swaps them in.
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
from bokeh.resources import Resources

from explorer.figures import Picture
from explorer.figures.drawing.legend import legend_alone
from explorer.figures.drawing.plate import Plate
from explorer.figures.files.formats import FORMATS
from explorer.figures.files.rendering import still
from explorer.figures.kinds import captions
from explorer.plots.curves import curve_plot
from explorer.plots.maps import ROOM, map_plots

# An image keeps this many levels between its extremes, which lets it pack small.
LEVELS = 1024
_one_at_a_time = Lock()  # HoloViews keeps its options in one store for the whole process


def page(picture: Picture) -> bytes:
    series, display = picture.content.series, picture.recipe.view.display
    stops = list(series.stops)
    with _one_at_a_time:
        maps = map_plots(picture, colour_bar=False)
        curves = [curve_plot(one, display, stops if maps else ()) for one in series.curves]
        items = []
        for done, shown in enumerate(both := [*maps, *curves]):
            picture.progress(f"Panel {done + 1} of {len(both)}", done, len(both))
            items.append(_as_json(_with_frames(shown, stops)))
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("explorer.plots", "."), autoescape=True, trim_blocks=True
    )
    return (
        templates.get_template("page.html")
        .render(
            recipe_field=FORMATS["html"],
            recipe=picture.recipe.to_json(),
            caption=picture.caption,
            maps=list(series.maps),
            curves=[captions.title(one.dataset, display) for one in series.curves],
            stops=list(series.stops.values()),
            opening=stops.index(series.opening),
            legend=_legend(picture) if maps else "",
            items=items,
            bokeh=Resources("inline", components=["bokeh"], log_level="warn").render_js(),
        )
        .encode()
    )


def _with_frames(shown: hv.HoloMap | hv.Overlay, stops: Sequence[int]) -> Plot:
    """The Bokeh plot. Its tags pair each source that changes with its data at every stop."""
    drawn = hv.renderer("bokeh").get_plot(shown)
    plot, frames = drawn.state, []
    sources = list(dict.fromkeys(renderer.data_source for renderer in plot.renderers))
    for stop in stops if isinstance(shown, hv.HoloMap) else [None]:
        if stop is not None:
            drawn.update((stop,))
        frames.append([{name: _packed(c) for name, c in one.data.items()} for one in sources])
    plot.tags = []
    for source, versions in zip(sources, zip(*frames, strict=True), strict=True):
        first = source.data = versions[0]
        changing = [
            name for name in first if not all(_same(v[name], first[name]) for v in versions)
        ]
        if changing:
            held = [ColumnDataSource({name: v[name] for name in changing}) for v in versions]
            plot.tags.append([source, held])
    # The page's own style sets the sizes and titles, and a finger must be free to scroll.
    plot.update(frame_width=None, frame_height=None, sizing_mode="stretch_both", title=None)
    plot.update(toolbar_location=None, tools=[t for t in plot.tools if isinstance(t, HoverTool)])
    for legend in plot.legend:
        legend.update(ncols=2, location="center")
        plot.right.remove(legend)
        plot.add_layout(legend, "below")
    drawn.cleanup()
    return plot


def _packed(column: Any) -> Any:
    if isinstance(column, list) and len(column) == 1 and np.ndim(column[0]) == 2:
        [image] = column
        spread = np.ptp(image)
        step = 2.0 ** np.floor(np.log2(spread / LEVELS)) if spread > 0 else 1.0
        return [(np.rint(image / step) * step).astype(np.float32)]
    return column


def _same(first: Any, second: Any) -> bool:
    return len(first) == len(second) and all(map(np.array_equal, first, second))


def _as_json(plot: Plot) -> Any:
    """Bokeh numbers its models through the whole process. From 0, the bytes are repeatable."""
    item, numbers = json_item(plot), dict[str, int]()
    text = re.sub(
        r'("(?:root_)?id": ")(\w+)"',
        lambda found: f'{found[1]}m{numbers.setdefault(found[2], len(numbers))}"',
        json.dumps(item),
    )
    return json.loads(text)


def _legend(picture: Picture) -> str:
    plate = picture.content.frames[0]
    assert isinstance(plate, Plate)
    legend = plate.legend(ROOM)
    plain = replace(legend, bar=legend.bar and replace(legend.bar, hatched=False))
    return b64encode(still(legend_alone(plain), "svg")).decode()
