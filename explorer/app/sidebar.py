"""The controls that Explore and Preferences share: data, strategies and model."""

from functools import cache
from itertools import groupby
from typing import Any

import numpy as np

import strategies
import synthetic
from explorer.app.components import Markup
from explorer.app.place import MOST, MOST_STRATEGIES, Place
from explorer.app.tab import Tab
from explorer.app.upload import Upload
from explorer.data import catalogue
from explorer.figures import palette
from explorer.maps import Grid
from explorer.settings import OPTIONS

THUMBNAIL_POINTS = 110
THUMBNAIL_SIDE = 100


class Sidebar:
    def __init__(self, tab: Tab) -> None:
        self._tab, self._upload = tab, Upload(tab)
        self._composed = {"criterion": "loss", "rule": "best"}  # a pair without a name
        self._data = Markup("data", "sidebar", lambda _, name: self._open(name), dataset=self._open)
        self._settings = Markup(
            "settings", "sidebar", self._set, strategy=self._switch, compose=self._compose
        )
        self.parts = {"data": self._data, **self._upload.parts, "settings": self._settings}
        tab.follow(self._show, ignoring={"step"})

    def _show(self, place: Place) -> None:
        tables = {"": "–"} | {name: name for name in self._tab.tables} | _real_sets()
        self._data.show(place=place, sets=_thumbnails(), tables=tables)
        offered = map(strategies.get, dict.fromkeys([*strategies.names(), *place["strategies"]]))
        self._settings.show(
            place=place,
            most=MOST,
            synthetic=place.dataset in synthetic.names(),
            own=place.dataset in self._tab.tables,
            families=[(name, list(some)) for name, some in groupby(offered, lambda s: s.family)],
            colours=palette.strategy_colours(place["strategies"]),
            parts={
                "criterion": (strategies.criteria(), self._composed["criterion"]),
                "rule": (strategies.rules(), self._composed["rule"]),
            },
        )

    def _open(self, name: str) -> None:
        self._tab.change(dataset=[name or synthetic.names()[0]])

    def _set(self, name: str, text: str) -> None:
        if name in self._composed:
            self._composed[name] = text
            self._show(self._tab.place)
        else:
            self._tab.change(**{name: text or OPTIONS[name].default})

    def _switch(self, name: str) -> None:
        chosen = self._tab.place["strategies"]
        self._choose([n for n in chosen if n != name] if name in chosen else [*chosen, name])

    def _compose(self, _: str) -> None:
        name = strategies.get(":".join(self._composed.values())).name
        self._choose(list(dict.fromkeys([*self._tab.place["strategies"], name])))

    def _choose(self, names: list[str]) -> None:
        if not names:
            self._tab.tell("Keep at least one strategy: choose another before you drop this one.")
        elif len(names) > MOST_STRATEGIES:
            self._tab.tell(f"The explorer shows {MOST_STRATEGIES} strategies. Drop one first.")
        else:
            self._tab.change(strategies=names)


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


@cache
def _real_sets() -> dict[str, str]:
    real = (entry for entry in catalogue() if entry.suite != "synthetic")
    return {entry.name: f"{entry.name} ({entry.rows:,} × {entry.features:,})" for entry in real}
