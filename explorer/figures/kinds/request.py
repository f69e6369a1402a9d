"""What a figure of runs is asked to show: a view with its data loaded and its names checked."""

import hashlib
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeGuard

import strategies
from explorer import data
from explorer.data import Source, Table
from explorer.figures.drawing.arrangement import check_panel_count
from explorer.figures.kinds import KINDS, READING, STILL_FORMATS, strategies_of
from explorer.figures.kinds.captions import checked_rename, title
from explorer.figures.kinds.content import Listener
from explorer.maps import Repetitions
from explorer.settings import OPTIONS, UserError, View, named
from explorer.settings.errors import quote
from explorer.trial import canonical, default_measure

MOST_CELLS = 40_000_000


@dataclass(frozen=True, eq=False)
class Request:
    """`sources` and `repetitions` go by the names in the view, which hold no folder.

    The `format` says whether the figure moves, and so needs every step. A strategy that
    fails is entered in `failures` and left out, and the others carry on.
    """

    view: View
    sources: dict[str, Source]
    repetitions: dict[str, Repetitions]
    format: str
    progress: Listener
    tell: Callable[[str], None]
    failures: dict[str, str] = field(default_factory=dict)

    @property
    def measure(self) -> str:
        return self.view.display.measure or default_measure(self.sources.values())

    @property
    def moves(self) -> bool:
        return self.format not in STILL_FORMATS

    def part(self, index: int, count: int) -> "Request":
        """For one of `count` like parts of the work, whose progress counts towards the whole."""

        def progress(line: str, done: float, total: int) -> None:
            self.progress(line, index + done / max(total, 1), count)

        return replace(self, progress=progress)

    def panel_title(self, name: str, dataset: str) -> str:
        display = self.view.display
        return title(name, display) + f" on {title(dataset, display)}" * (len(self.sources) > 1)

    def by_title(self, panels: Mapping[tuple[str, str, int], Any]) -> dict[str, dict[int, Any]]:
        """From panels by data set, strategy and stop of the slider."""
        grouped: dict[str, dict[int, Any]] = {}
        for (dataset, name, stop), panel in panels.items():
            grouped.setdefault(self.panel_title(name, dataset), {})[stop] = panel
        return grouped

    def surviving(self, names: list[str]) -> list[str]:
        alive = [name for name in names if name not in self.failures]
        if not alive:
            raise UserError("\n".join(self.failures.values()))
        return alive

    def check_size(self, panels: int, frames: int = 1) -> None:
        check_panel_count(panels)
        cells = panels * frames * self.view.display.resolution**2
        if cells > MOST_CELLS:
            raise UserError(
                f"These maps would have {cells:,} cells together, and the limit is {MOST_CELLS:,}. "
                f"Lower {named('resolution')}, or ask for fewer maps."
            )


def resolved(
    kind: str, view: View, settings: Mapping[str, Any], given: Mapping[str, Source]
) -> tuple[View, dict[str, Source], dict[str, Path]]:
    """The view with canonical names and only what has a say in `kind`, its data, and their files.

    `settings` may hold what no view can: functions, classifiers and tables.
    """
    plain = dict(settings)
    wanted, items, against = (
        plain.pop(name, view[name]) for name in ("dataset", "strategies", "against")
    )
    plain["model"] = strategies.model_name(plain.get("model", view.run.model))
    view = view.with_(**plain)
    view = View().with_(**{name: view[name] for name in OPTIONS if name in KINDS[kind].settings})
    if isinstance(items, str):
        items = view.with_(strategies=items).selection.strategies
    view = view.with_(strategies=canonical(items, view.run))
    if kind == "difference":
        against, *more = canonical([against], view.run)
        if more:
            raise UserError(f"{named('against')} takes one strategy, not {1 + len(more)}.")
        view = view.with_(against=against)

    if isinstance(wanted, str) and not os.path.isfile(os.path.expanduser(wanted)):
        wanted = view.with_(dataset=wanted).selection.dataset
    listing = wanted if isinstance(wanted, list | tuple) else [wanted]
    files = [Path(item) for item in listing if isinstance(item, str | os.PathLike)]
    if len(files) == len(listing):
        wanted = [given.get(item, item) for item in listing]
    # A view may keep the reading of a table that it no longer shows.
    if all(map(data.is_named, listing)) and not settings.keys() & READING:
        view = view.with_(**{name: OPTIONS[name].default for name in READING})
    loaded = data.load_all(wanted, view.reading)
    sources = {source.name: source for source in loaded}
    names = [source.name for source in loaded]
    if twice := [one.name for one in loaded if _is_own(one) and names.count(one.name) > 1]:
        raise UserError(f"Two data sets are called {quote(twice[0])}. Rename one.")
    shown = list(dict.fromkeys(strategies_of(kind, view)))
    rename = checked_rename(view.display, shown, list(sources), strict="rename" in settings)
    return view.with_(dataset=list(sources), rename=rename), sources, {f.name: f for f in files}


def _is_own(source: Source) -> TypeGuard[Table]:
    return isinstance(source, Table) and source.own


def own_tables(sources: Mapping[str, Source]) -> dict[str, Table]:
    return {name: one for name, one in sources.items() if _is_own(one)}


def table_hash(table: Table) -> str:
    """Covers all that a figure can show of a file, and nothing of how the file was saved."""
    return hashlib.sha256(ascii((table.digest, table.columns, table.classes)).encode()).hexdigest()
