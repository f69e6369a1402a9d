"""What a click or a drag on a map does to the link, with each tool."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from explorer.app.explore.content import ExploreContent
from explorer.app.explore.validation import trial_of, valid_points
from explorer.app.state.actions import MAKES_POOL, change, rounded
from explorer.app.state.link import ADDING, Link
from explorer.settings import OPTIONS, UserError
from explorer.trial import Trial

# As shares of the map's width.
SNAP = 0.015
REACH = 0.04

TOOL_WORDS = {
    "why": ("Why?", "Click anywhere on a map to see why that point scores as it does."),
    "play": ("You pick", "Click a point to query it yourself. Like a strategy, you see no labels."),
    "start": ("Start", "Click a point to make it the starting point of its class."),
    **dict.fromkeys(ADDING, ("Add", "Click to add a point of the chosen class.")),
    "move": ("Move", "Drag a point to move it."),
    "flip": ("Relabel", "Click a point to change its label."),
    "drop": ("Delete", "Click a point to delete it."),
}
EDITING = (*ADDING, "move", "flip", "drop")


@dataclass(frozen=True)
class _PoolOnShow:
    """The pool that the user points at, and the width and height of the map that shows it."""

    trial: Trial
    spans: tuple[float, float]

    def spelled(self, here: Sequence[float]) -> tuple[float, float]:
        return rounded(here[0], self.spans[0]), rounded(here[1], self.spans[1])

    def nearest(self, here: Sequence[float], reach: float, but: Sequence[int] = ()) -> int | None:
        """The id of the pool point nearest on the screen, if it is within reach."""
        distances = np.hypot(*((self.trial.points - here) / self.spans).T)
        distances[list(but)] = np.nan
        best = np.nanargmin(distances)
        return int(self.trial.ids[best]) if distances[best] <= reach else None


def click(link: Link, shown: ExploreContent | None, here: Sequence[float]) -> Link:
    """`shown` is what the user was looking at, which may lag behind the link."""
    if (pool := _pool_on_show(link, shown)) is None or link.tool == "move":
        return link
    if link.tool == "why":
        point = pool.nearest(here, SNAP if pool.trial.plane is not None else np.inf)
        return change(link, probe=pool.spelled(here) if point is None else point)
    if link.tool == "play":
        return _pick(link, pool, here)
    if link.tool in ADDING:
        action = link.tool if link.tool in ADDING[:2] else f"add_{ADDING.index(link.tool)}"
        return _edit(link, pool, action, *pool.spelled(here))
    if (point := pool.nearest(here, REACH)) is None:
        return link
    if link.tool == "start":
        return _start_from(link, pool.trial, point)
    return _edit(link, pool, link.tool, point)


def drag(
    link: Link, shown: ExploreContent | None, start: Sequence[float], end: Sequence[float]
) -> Link:
    pool = _pool_on_show(link, shown)
    if pool is None or link.tool != "move" or (point := pool.nearest(start, REACH)) is None:
        return link
    return _edit(link, pool, "move", point, *pool.spelled(end))


def _pool_on_show(link: Link, shown: ExploreContent | None) -> _PoolOnShow | None:
    """None while the map on show is of another pool."""
    if shown is None or link.differences(shown.link) & MAKES_POOL:
        return None
    same = link.view.run == shown.link.view.run
    left, right, bottom, top = link["window"] or shown.grid.extent
    trial = shown.trial if same else trial_of(shown.trial.source, link)
    return _PoolOnShow(trial, (right - left, top - bottom))


def _edit(link: Link, pool: _PoolOnShow, *parts: object) -> Link:
    most = OPTIONS["edits"].kind.most  # type: ignore[attr-defined]
    if len(link["edits"]) == most:
        raise UserError(f"A link holds at most {most} edits. Undo some, or reset.")
    edited = link.with_(edits=[*link["edits"], "_".join(map(str, parts))])
    return _in_pool(link, edited, pool.trial)


def _start_from(link: Link, trial: Trial, point: int) -> Link:
    start = trial.ids[list(trial.start)].tolist()
    if point in start:
        return link
    alike = trial.y[list(trial.start)] == trial.y[trial.positions([point])]
    start[alike.argmax() if alike.any() else -1] = point
    return _in_pool(link, link.with_(start=start), trial)


def _in_pool(link: Link, edited: Link, trial: Trial) -> Link:
    """Refuse an edit that leaves no valid pool, and let go of a pick whose point it took."""
    valid, _ = valid_points(trial_of(trial.source, edited), edited)
    return change(link, **{name: valid[name] for name in valid.differences(link)})


def _pick(link: Link, pool: _PoolOnShow, here: Sequence[float]) -> Link:
    trial = pool.trial
    # A pick made after stepping back replaces those that came later.
    picks = link["picks"][: link["step"][0] * link["batch"] if link["step"] else None]
    if len(picks) >= trial.budget:
        raise UserError(f"You have made all {trial.budget} queries. Step back, or play again.")
    point = pool.nearest(here, np.inf, [*trial.start, *trial.positions(picks)])
    return change(link, picks=(*picks, point), step=len(picks) // link["batch"] + 1)
