"""The controls that Explore and Preferences share: data, strategies and model."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

import numpy as np

import strategies
import synthetic
from explorer.app.components import Markup
from explorer.app.state import actions
from explorer.app.state.link import MOST, Link
from explorer.app.state.tab import Tab
from explorer.data import catalogue
from explorer.figures import palette
from explorer.maps import Grid
from explorer.settings import OPTIONS
from strategies.batches import USUAL_SPREAD
from strategies.spelling import join_name

THUMBNAIL_POINTS = 110
THUMBNAIL_SIDE = 100
PAIR = "criterion:rule"
# Fields whose names start so belong to the run's model, or to the strategy being composed.
OF_MODEL, OF_DRAFT = "model ", "draft "


@dataclass(frozen=True)
class StrategyDraft:
    """A strategy that is being composed. `settings` are as typed, and may hold lists."""

    strategy: str = PAIR
    criterion: str = "loss"
    rule: str = "best"
    settings: Mapping[str, str] = field(default_factory=dict)

    @property
    def base(self) -> str:
        return f"{self.criterion}:{self.rule}" if self.strategy == PAIR else self.strategy

    @property
    def parameters(self) -> dict[str, Any]:
        """What may be set, each with the hint for its empty field."""
        common = dict.fromkeys(("C", "batch"), "as the run") | {"spread": USUAL_SPREAD}
        return {**strategies.get(self.base).parameters, **common}

    @property
    def name(self) -> str:
        typed = {name: self.settings.get(name) for name in ("model", *self.parameters)}
        given = {name: f"[{text}]" if "," in text else text for name, text in typed.items() if text}
        return join_name(self.base, given)

    def with_(self, name: str, text: str) -> "StrategyDraft":
        if name.startswith(OF_DRAFT):
            settings = {**self.settings, name.removeprefix(OF_DRAFT): text.strip(" []")}
            return replace(self, settings=settings)
        return replace(self, **{name: text})  # type: ignore[arg-type]


class Sidebar:
    def __init__(self, tab: Tab) -> None:
        self._tab, self._draft = tab, StrategyDraft()
        self._data = Markup(
            tab, "data", "sidebar", lambda _, name: self._open(name), dataset=self._open
        )
        self._settings = Markup(
            tab,
            "settings",
            "sidebar",
            self._set,
            strategy=lambda name: tab.apply(actions.switch_strategy, name),
            compose=lambda _: tab.apply(actions.add_strategies, self._draft.name),
        )
        self.parts = {"data": self._data, "settings": self._settings}
        tab.on_link(self._show, ignoring={"step"})

    def _show(self, link: Link) -> None:
        tables = {"": "–"} | {name: name for name in self._tab.tables} | _real_sets()
        self._data.show(link=link, sets=_thumbnails(), tables=tables)
        offered = dict.fromkeys([*strategies.names(), *link["strategies"]])
        model, model_settings = strategies.split_name(link["model"])
        self._settings.show(
            link=link,
            most=MOST,
            synthetic=link.dataset in synthetic.names(),
            takes_classes=actions.takes_classes(link.dataset),
            strategies={name: link.resolve(name) for name in offered},
            colours=palette.strategy_colours(link["strategies"]),
            models=strategies.models(),
            model=model,
            model_settings=model_settings,
            draft=self._draft,
            bases=[PAIR, *strategies.names()],
            parts={"criterion": strategies.criteria(), "rule": strategies.rules()},
            of_model=OF_MODEL,
            of_draft=OF_DRAFT,
        )

    def _open(self, name: str) -> None:
        self._tab.change(dataset=[name or synthetic.names()[0]])

    def _set(self, name: str, text: str) -> None:
        if name in OPTIONS:
            self._tab.change(**{name: text or OPTIONS[name].default})
        elif name.startswith(OF_MODEL):
            self._tab.apply(actions.set_model_parameter, name.removeprefix(OF_MODEL), text.strip())
        else:
            self._draft = self._draft.with_(name, text)
            self._show(self._tab.link)


@cache
def _thumbnails() -> list[dict[str, Any]]:
    def thumbnail(name: str) -> dict[str, Any]:
        X, y = synthetic.sample(name, THUMBNAIL_POINTS, seed=1)
        grid = Grid.around(X, 1)
        spots = (X - [grid.left, grid.top]) / [grid.right - grid.left, grid.bottom - grid.top]
        dots = [f"M{x} {y}h0" for x, y in np.rint(THUMBNAIL_SIDE * spots).astype(int)]
        paths = ["".join(np.array(dots)[y == label]) for label in np.unique(y)]
        return {"name": name, "summary": synthetic.describe(name).summary, "paths": paths}

    return [thumbnail(name) for name in synthetic.names()]


@cache
def _real_sets() -> dict[str, str]:
    real = (entry for entry in catalogue() if entry.suite != "synthetic")
    return {entry.name: f"{entry.name} ({entry.rows:,} × {entry.features:,})" for entry in real}
