"""What the controls do to a link. Each is a plain function, and a refusal is a UserError."""

from collections.abc import Sequence
from math import floor, log10
from typing import Any

import strategies
import synthetic
from explorer.app.state.link import ADDING, MOST_STRATEGIES, Link, canonical_names, check_limit
from explorer.settings import LAYERS, OPTIONS, UserError
from strategies.spelling import join_name

# Back skips over the fleeting changes, and Undo over all ways of looking.
FLEETING = {"step", "rounds", "window", "probe", "tool"}
LOOKING = FLEETING | {"page", "theme", "focus", "sort"}

# Point ids mean nothing in another pool, and places mean nothing on other axes.
MAKES_AXES = {"dataset", "learn_on"}
MAKES_POOL = MAKES_AXES | {"size", "balance", "classes", "test_share", "seed", "trial"}
TOUCHES = ("edits", "start", "picks")
UNTOUCHED = {name: OPTIONS[name].default for name in TOUCHES} | {"probe": None}


def change(link: Link, /, **changes: Any) -> Link:
    """The link with these changes, and without whatever they make meaningless."""
    wanted = link.with_(**changes)
    changed, implied = wanted.differences(link), dict[str, Any]()
    for name in changed:
        check_limit(name, wanted[name])
    if "initial" in changed:
        implied |= {"start": None, "picks": ()}
    if changed & MAKES_POOL:
        implied |= UNTOUCHED | ({"tool": "why"} if link.tool in ADDING[2:] else {})
    if changed & MAKES_AXES:
        implied |= {"window": None}
    if "dataset" in changed:
        implied |= {"trial": 0} | ({} if takes_classes(wanted.dataset) else {"classes": 2})
    if "model" in changed:  # it belongs to the logistic model
        implied |= {"C": OPTIONS["C"].default}
    wanted = link.with_(**implied | changes)
    if wanted.tool == "play" and wanted.differences(link) & {"picks", "batch", "tool"}:
        wanted = wanted.with_(step=-(-len(wanted["picks"]) // wanted["batch"]))
    return wanted


def takes_classes(dataset: str) -> bool:
    return dataset in synthetic.names() and synthetic.describe(dataset).draw_many is not None


def rounded(value: float, span: float) -> float:
    """To well under a pixel of a map `span` wide, so that links stay short."""
    return round(value, 3 - floor(log10(span))) + 0.0  # never -0.0


def zoom(link: Link, extent: Sequence[float]) -> Link:
    left, right, bottom, top = extent
    if min(right - left, top - bottom) <= 1e-9 * max(map(abs, extent)):
        raise UserError("The map cannot be enlarged further. Reset the zoom.")
    spans = (right - left, right - left, top - bottom, top - bottom)
    return change(link, window=list(map(rounded, extent, spans)))


def switch_layer(link: Link, layer: str) -> Link:
    hidden = set(link["hide"]) ^ {layer}
    return change(link, hide=[name for name in LAYERS if name in hidden])


def switch_strategy(link: Link, name: str) -> Link:
    if name not in link["strategies"]:
        return add_strategies(link, name)
    if len(link["strategies"]) == 1:
        raise UserError("Keep at least one strategy: choose another before you drop this one.")
    return change(link, strategies=[other for other in link["strategies"] if other != name])


def add_strategies(link: Link, written: str) -> Link:
    """`written` may have settings, and a list among them adds one strategy for each value."""
    names = list(dict.fromkeys([*link["strategies"], *canonical_names(written, link)]))
    if len(names) > MOST_STRATEGIES:
        raise UserError(f"The explorer shows {MOST_STRATEGIES} strategies. Drop one first.")
    return change(link, strategies=names)


def set_model_parameter(link: Link, name: str, text: str) -> Link:
    base, settings = strategies.split_name(link["model"])
    given = {name: value for name, value in (settings | {name: text}).items() if value}
    return change(link, model=strategies.model_name(join_name(base, given)))
