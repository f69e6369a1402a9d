"""What a click or a drag on a map does, with each tool. It only ever changes the tab's place."""

from typing import Any

import numpy as np

from explorer.app.explore.study import Picture
from explorer.app.place import Place
from explorer.app.plots import rounded
from explorer.app.tab import Tab
from explorer.settings import OPTIONS, Edit

Point = tuple[float, float]

# As shares of the map's width.
SNAP = 0.015
REACH = 0.04

_TOUCHED = ("edits", "start", "picks")

LABELS = {
    "why": ("Why?", "Click anywhere on a map to see why that point scores as it does."),
    "play": ("You pick", "Click a point to query it yourself. Like a strategy, you see no labels."),
    "start": ("Start", "Click a point to make it the starting point of its class."),
    "pos": ("Add", "Click to add a positive point."),
    "neg": ("Add", "Click to add a negative point."),
    "move": ("Move", "Drag a point to move it."),
    "flip": ("Relabel", "Click a point to give it the other label."),
    "drop": ("Delete", "Click a point to delete it."),
}
EDITING = ("pos", "neg", "move", "flip", "drop")


def is_touched(place: Place) -> bool:
    return any(place[name] for name in _TOUCHED)


class Tools:
    """`picture` is what the user is looking at, and so what they aim at."""

    def __init__(self, tab: Tab) -> None:
        self._tab = tab
        self.picture: Picture | None = None
        self._held: int | None = None
        self._history: list[tuple[Place, Place]] = []

    def choose(self, tool: str) -> None:
        game = {"step": len(self._tab.place["picks"])} if tool == "play" else {}
        self._tab.change(tool=tool, probe=None, **game)

    def click(self, x: float, y: float) -> None:
        if self.picture is None:
            return
        place, here = self._tab.place, self._rounded((x, y))
        if place.tool == "why":
            on_pool = self._nearest(here, SNAP if self.picture.trial.plane is not None else np.inf)
            self._tab.change(probe=here if on_pool is None else on_pool)
        elif place.tool == "play":
            self._pick(here)
        elif place.tool in ("pos", "neg"):
            self._edit(Edit(place.tool, x=here[0], y=here[1]))
        elif place.tool != "move" and (point := self._nearest(here, REACH)) is not None:
            if place.tool == "start":
                self._start_from(point)
            else:
                self._edit(Edit(place.tool, point))

    def grab(self, x: float, y: float) -> None:
        moving = self.picture is not None and self._tab.place.tool == "move"
        self._held = self._nearest((x, y), REACH) if moving else None

    def release(self, x: float, y: float) -> None:
        if self._held is not None:
            self._edit(Edit("move", self._held, *self._rounded((x, y))))
        self._held = None

    def undo(self) -> None:
        """Take back the last touch. A link brings no history, so there go by its lists."""
        place = self._tab.place
        if self._history and _same_pool(self._history[-1][1], place):
            before, _ = self._history.pop()
            changes = {name: before[name] for name in _TOUCHED}
        else:
            name = next((name for name in ("picks", "edits") if place[name]), "start")
            changes = {name: None if name == "start" else place[name][:-1]}
        if changes.get("picks", place["picks"]) != place["picks"]:
            changes["step"] = len(changes["picks"])
        self._tab.change(probe=None, **changes)

    def reset(self) -> None:
        game = {"step": 0} if self._tab.place.tool == "play" else {}
        self._touch(probe=None, **game, **{name: OPTIONS[name].default for name in _TOUCHED})

    def _touch(self, **changes: Any) -> None:
        before = self._tab.place
        self._tab.change(**changes)
        if not _same_pool(before, self._tab.place):
            self._history.append((before, self._tab.place))

    def _edit(self, edit: Edit) -> None:
        place = self._tab.place
        changes: dict[str, Any] = {}
        most = OPTIONS["edits"].kind.most  # type: ignore[attr-defined]
        if len(place["edits"]) == most:
            self._tab.tell(f"A link holds at most {most} edits. Undo some, or reset.")
            return
        if edit.action == "drop":
            changes["picks"] = [point for point in place["picks"] if point != edit.point]
            changes["start"] = None if edit.point in (place["start"] or ()) else place["start"]
        self._touch(edits=(*place["edits"], edit), **changes)

    def _start_from(self, point: int) -> None:
        assert self.picture is not None
        trial = self.picture.trial
        pair = list(self._tab.place["start"] or trial.ids[list(trial.start)].tolist())
        if point not in pair:
            labels = trial.y[trial.positions([point, pair[0]])]
            pair[0 if labels[0] == labels[1] else 1] = point
            self._touch(start=pair, picks=())

    def _pick(self, here: Point) -> None:
        assert self.picture is not None
        place, trial = self._tab.place, self.picture.trial
        # A pick made after stepping back replaces those that came later.
        picks = place["picks"][: (place["step"] or [None])[0]]
        if len(picks) >= trial.budget:
            self._tab.tell(f"You have made all {trial.budget} queries. Step back, or reset.")
            return
        labelled = [*trial.start, *trial.positions(picks)]
        self._touch(picks=(*picks, self._nearest(here, np.inf, labelled)), step=len(picks) + 1)

    def _spans(self) -> Point:
        assert self.picture is not None
        left, right, bottom, top = self.picture.grid.extent
        return right - left, top - bottom

    def _rounded(self, point: Point) -> Point:
        width, height = self._spans()
        return rounded(point[0], width), rounded(point[1], height)

    def _nearest(self, here: Point, reach: float, ignored: list[int] | None = None) -> int | None:
        """The id of the pool point nearest on the screen, if it is within reach."""
        assert self.picture is not None
        trial = self.picture.trial
        distances = np.hypot(*((trial.points - here) / self._spans()).T)
        distances[ignored or []] = np.inf
        return int(trial.ids[distances.argmin()]) if distances.min() <= reach else None


def _same_pool(one: Place, other: Place) -> bool:
    return one.view.run == other.view.run and one["picks"] == other["picks"]
