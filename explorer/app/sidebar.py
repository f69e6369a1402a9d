"""The controls that Explore and Preferences share: data, strategies and model."""

from functools import cache
from itertools import groupby
from typing import Any

import numpy as np
import panel_material_ui as pmui
from panel.viewable import Viewable

import strategies
import synthetic
from explorer.app import widgets
from explorer.app.components import Markup
from explorer.app.place import MOST, MOST_STRATEGIES, Place
from explorer.app.tab import Tab
from explorer.app.upload import Upload
from explorer.app.widgets import group, number, select, shown_if, slider
from explorer.data import catalogue
from explorer.figures import palette
from explorer.maps import Grid

THUMBNAIL_POINTS = 110
THUMBNAIL_SIDE = 100
NO_TABLE = "–"


def sidebar(tab: Tab) -> dict[str, Viewable]:
    def is_synthetic(place: Place) -> bool:
        return place.dataset in synthetic.names()

    def synthetic_only(*sliders: Viewable) -> list[Viewable]:
        return [shown_if(tab, widget, is_synthetic) for widget in sliders]

    sizes = [10, 20, 50, 100, 200, 300, 500, 1000, 2000, MOST["size"]]
    shares = [None, 0.05, *np.round(np.arange(0.1, 0.95, 0.1), 1).tolist(), 0.95]
    runs = [None, 20, 50, 100, 200, 500, 1000, 2000, 5000]
    return {
        "gallery": _gallery(tab),
        "data": group(
            tab,
            _tables(tab),
            *Upload(tab).widgets,
            *synthetic_only(
                slider(tab, "size", "Pool size", sizes),
                slider(tab, "noise", "Label noise", [n / 20 for n in range(11)], "{:.0%}"),
            ),
        ),
        "chips": _chips(tab),
        "compose": group(tab, *_composer(tab)),
        "model": group(
            tab,
            pmui.Row(
                select(tab, "features", "Features"),
                number(tab, "seed", "Seed"),
                margin=0,
                sizing_mode="stretch_width",
                sx={"gap": "8px"},
            ),
            slider(tab, "C", "C", [10.0**power for power in range(-3, 6)]),
            slider(tab, "budget", "Budget", [1, 2, 5, 10, 15, 20, 30, 40, 50, 75, 100, 200]),
        ),
        "more": group(
            tab,
            *synthetic_only(
                slider(tab, "spread", "Spread", [0.25, 0.5, 0.75, 1, 1.25, 1.5, 2, 3]),
                slider(tab, "balance", "Positives", shares, "{:.0%}"),
            ),
            slider(tab, "repetitions", "Repetitions", runs),
            slider(tab, "bandwidth", "Smoothing", [0.05, 0.1, 0.15, 0.2, 0.3, 0.5]),
            slider(tab, "resolution", "Resolution", [32, 64, 96, 128, 192, MOST["resolution"]]),
            slider(tab, "alpha", "α", [0, 0.01, 0.1, 1, 10, 100]),
            slider(tab, "candidates", "Candidates", [None, 20, 50, 100, 200, 500, 1000]),
            select(tab, "colour", "Colour scores by"),
            shown_if(tab, select(tab, "scaling", "Scaling"), lambda p: p.dataset in tab.tables),
            number(tab, "trial", "Trial"),
        ),
    }


@cache
def _thumbnails() -> list[dict[str, Any]]:
    def thumbnail(name: str) -> dict[str, Any]:
        X, y = synthetic.sample(name, THUMBNAIL_POINTS, seed=1)
        grid = Grid.around(X, 1)
        spots = (X - [grid.left, grid.top]) / [grid.right - grid.left, grid.bottom - grid.top]
        dots = [f"M{x} {y}h0" for x, y in np.rint(THUMBNAIL_SIDE * spots).astype(int)]
        paths = {label: "".join(np.array(dots)[y == label]) for label in (-1, 1)}
        return {"name": name, "summary": synthetic.describe(name).summary, "paths": paths}

    return [thumbnail(name) for name in synthetic.names()]


def _gallery(tab: Tab) -> Markup:
    gallery = Markup("gallery", "sidebar", dataset=lambda name: tab.change(dataset=[name]))
    tab.follow(lambda place: gallery.show(sets=_thumbnails(), chosen=place.dataset))
    return gallery


def _tables(tab: Tab) -> pmui.Select:
    """The catalogue's real sets, after any that the user has brought."""
    listed = {
        f"{entry.name}  ({entry.rows:,} × {entry.features:,})": entry.name
        for entry in catalogue()
        if entry.suite != "synthetic"
    }
    widget = pmui.Select(label="Real data", options=[NO_TABLE], **widgets.FIELD)
    show = widgets.bind(widget, lambda name: tab.change(dataset=[name or synthetic.names()[0]]))

    def show_place(place: Place) -> None:
        options = {NO_TABLE: ""} | {name: name for name in tab.tables} | listed
        show(options=options, value=place.dataset if place.dataset in options.values() else "")

    tab.follow(show_place)
    return widget


def _choose(tab: Tab, names: list[str]) -> None:
    if not names:
        tab.tell("Keep at least one strategy: choose another before you drop this one.")
    elif len(names) > MOST_STRATEGIES:
        tab.tell(f"The explorer shows at most {MOST_STRATEGIES} strategies. Drop one first.")
    else:
        tab.change(strategies=names)


def _chips(tab: Tab) -> Markup:
    def switch(name: str) -> None:
        chosen = tab.place["strategies"]
        _choose(tab, [n for n in chosen if n != name] if name in chosen else [*chosen, name])

    def show(place: Place) -> None:
        offered = map(strategies.get, dict.fromkeys([*strategies.names(), *place["strategies"]]))
        families = [(family, list(some)) for family, some in groupby(offered, lambda s: s.family)]
        chips.show(families=families, colours=palette.strategy_colours(place["strategies"]))

    chips = Markup("chips", "sidebar", strategy=switch)
    tab.follow(show)
    return chips


def _composer(tab: Tab) -> list[Viewable]:
    parts: dict[str, Any] = {"Criterion": strategies.criteria(), "Rule": strategies.rules()}
    criterion, rule = (
        pmui.Select(label=label, options=list(choices), **widgets.FIELD)
        for label, choices in parts.items()
    )
    for widget, choices in zip((criterion, rule), parts.values(), strict=True):
        widget.helper_text = widget.param.value.rx.pipe(lambda n, of: of[n].summary, choices)

    def add(_: object) -> None:
        name = strategies.get(f"{criterion.value}:{rule.value}").name
        _choose(tab, list(dict.fromkeys([*tab.place["strategies"], name])))

    button = pmui.Button(label="Add this strategy", variant="outlined", **widgets.FIELD)
    button.on_click(add)
    return [criterion, rule, button]
