"""The state of one browser tab. Nothing in it is shared with another."""

from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import panel as pn
import param

from explorer.app.place import Place, read_query
from explorer.data import Source, Table, load_named
from explorer.settings import OPTIONS, UserError

# Point ids mean nothing in another pool, and places mean nothing on other axes.
_MAKES_POOL = {"dataset", "size", "balance", "seed", "trial"}
_MAKES_AXES = {"dataset", "learn_on"}
_OF_POOL = {name: OPTIONS[name].default for name in ("edits", "start", "picks")} | {"probe": None}
_READING = ("label", "positive")
_FLEETING = {"step", "rounds", "window", "probe", "tool"}


@dataclass(frozen=True)
class Launch:
    """What the command line gives every tab. `query` is the link to open on."""

    query: str = ""
    tables: Mapping[str, Table] = field(default_factory=dict)
    results: Path | None = None
    plugins: Sequence[Path] = ()


class Tab(param.Parameterized):
    place = param.ClassSelector(class_=Place, default=Place())
    is_milestone = param.Boolean(False, doc="Whether Back should undo the last change of place.")
    compared_sets = param.Integer(0, doc="How many sets of `results` can be compared.")
    notices = param.List(item_type=str, doc="Messages that stay until dismissed.")
    problem = param.String(doc="Why the page has no picture of this place.")
    progress = param.Selector(
        default="waiting",
        objects=["waiting", "working", "ready"],
        doc="The picture is of an older place, is of this one with more to come, or is whole.",
    )

    def __init__(self, launch: Launch, query: str) -> None:
        super().__init__()
        self.launch = launch
        self.tables = dict(launch.tables)
        opening, _ = read_query(launch.query, launch.tables)
        self._readings = {key: {name: opening[name] for name in _READING} for key in self.tables}
        self.results = launch.results
        self.visit(query)

    def visit(self, query: str) -> None:
        """Go where a link says. The browser's history has the link already."""
        place, problems = read_query(query or self.launch.query, self.tables)
        self._go(place, problems, chosen=False)

    def mend(self, place: Place, problems: list[str]) -> None:
        self._go(place, [*self.notices, *problems], chosen=False)

    def go(self, place: Place) -> None:
        self._go(place, [], chosen=True)

    def _go(self, place: Place, notices: list[str], *, chosen: bool) -> None:
        # The place says how its table was read, or an export's command would read it otherwise.
        place = place.with_(**self._readings.get(place.dataset, dict.fromkeys(_READING)))
        self.is_milestone = chosen and not place.differences(self.place) <= _FLEETING
        with pn.io.hold():
            self.param.update(place=place, notices=notices)

    def change(self, /, **changes: Any) -> None:
        """Apply a user's changes, and let go of whatever they make meaningless."""
        try:
            changed = self.place.with_(**changes).differences(self.place)
            if changed & (_MAKES_POOL | _MAKES_AXES):
                changes = _OF_POOL | changes
            if changed & _MAKES_AXES:
                changes = {"window": None} | changes
            if changed:
                self.go(self.place.with_(**changes))
        except UserError as problem:
            self.tell(str(problem))

    def show_table(self, table: Table, /, **reading: str | None) -> None:
        """Hold a new upload in place of the last, and go to it. It may have the last one's name."""
        self.tables = {**self.launch.tables, table.name: table}
        self._readings[table.name] = reading
        self.go(self.place.with_(**_OF_POOL, window=None, dataset=[table.name]))

    def tell(self, *messages: str) -> None:
        self.notices = list(messages)

    def follow(self, callback: Callable[[Place], None], ignoring: Set[str] = frozenset()) -> None:
        """Call back with the place, now and whenever it changes in more than what is ignored."""

        def changed(event: Any) -> None:
            differences = event.new.differences(event.old)
            if not differences or differences - ignoring:  # a new upload may have the old name
                callback(self.place)

        self.param.watch(changed, "place")
        callback(self.place)

    def source(self, place: Place) -> Source:
        """May download or parse, so call it off the event loop."""
        return self.tables.get(place.dataset) or load_named(place.dataset)
