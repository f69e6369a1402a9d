"""The state of one browser tab. It needs no browser, and shares nothing with another tab."""

from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import param

from explorer.app.state import actions
from explorer.app.state.controls import message_for
from explorer.app.state.history import History
from explorer.app.state.link import Link, read_link
from explorer.app.state.own_data import OwnData
from explorer.app.state.table_form import TableForm
from explorer.data import Source, Table, load_named
from explorer.settings import Reading


@dataclass(frozen=True)
class Launch:
    """What the command line gives every tab. `query` is the link to open on.

    `paths` says where the tables came from, for an export's command.
    """

    query: str = ""
    tables: Mapping[str, Table] = field(default_factory=dict)
    results: Path | None = None
    plugins: Sequence[Path] = ()
    paths: Mapping[str, Path] = field(default_factory=dict)


class Tab(param.Parameterized):
    link = param.ClassSelector(class_=Link, default=Link())
    entry = param.Integer(0, doc="Goes up with each change of link that Back should take back.")
    dialog = param.String(doc="The name of the dialog that is open, if any.")
    notices = param.List(item_type=str, doc="Messages that stay until the next change.")
    problem = param.String(doc="Why the page has no picture of this link.")
    activity = param.String(doc="What keeps the user waiting, where that is known.")
    layout = param.String(doc="What the page holds, in a word that its CSS follows.")
    progress = param.Selector(
        default="waiting",
        objects=["waiting", "working", "ready"],
        doc="The picture is of an older link, is of this one with more to come, or is whole.",
    )

    def __init__(self, launch: Launch, query: str = "") -> None:
        super().__init__()
        self.launch, self.own = launch, OwnData()
        self.history = History()
        self._gesture: object = None
        self.open(query)

    @property
    def tables(self) -> dict[str, Table]:
        """The user's own: those that the server was given, and this tab's upload."""
        table = self.own.upload and self.own.upload.table
        return {**self.launch.tables, **({table.name: table} if table else {})}

    def take_over(self, key: object) -> None:
        """Take up what the tab had before it was loaded again."""
        self.own = OwnData.find(key) or self.own

    @contextmanager
    def action(self, gesture: object = None) -> Iterator[None]:
        """Around whatever the user does. What one `gesture` changes is undone as one."""
        self._gesture = gesture
        try:
            yield
        except Exception as error:
            self.tell(message_for(error))
        self._gesture = None

    def open(self, query: str) -> None:
        """Start on what a link says."""
        self._show(*read_link(query or self.launch.query, self.tables))

    def visit(self, query: str) -> None:
        """Go Back or Forward to a link."""
        link, problems = read_link(query or self.launch.query, self.tables)
        self.history.record(self.link, self._with_reading(link))
        self._show(link, problems)

    def go(self, link: Link, notices: Sequence[str] = ()) -> None:
        """The user's own choice, which Undo and Back take back."""
        link = self._with_reading(link)
        continues = self.history.record(self.link, link, self._gesture)
        if not continues and link.differences(self.link) - actions.FLEETING:
            self.entry += 1
        self._show(link, notices)

    def change(self, /, **changes: Any) -> None:
        self.apply(actions.change, **changes)

    def apply(self, action: Callable[..., Link], /, *arguments: Any, **keywords: Any) -> None:
        if (link := action(self.link, *arguments, **keywords)) != self.link:
            self.go(link)

    def undo(self) -> None:
        self.entry += self.history.can_undo
        self._show(self.history.undo(self.link))

    def redo(self) -> None:
        self.entry += self.history.can_redo
        self._show(self.history.redo(self.link))

    def correct(self, link: Link, problems: Sequence[str]) -> None:
        """Drop settings that have turned out not to fit, and say so."""
        self._show(link, [*self.notices, *problems])

    def tell(self, *messages: str) -> None:
        self.notices = list(messages)

    def show_upload(self, upload: TableForm) -> None:
        """Hold an upload in place of the last, and go to it. It may have the last one's name."""
        assert upload.table is not None
        replaces = self.own.upload is not None
        self.own.hold(upload)
        fresh = {"dataset": [upload.table.name], "window": None, **actions.UNTOUCHED}
        link = actions.change(self.link, **fresh)
        if replaces:
            self.history = History()  # some of its actions were on a table that is gone
            self._show(link)
        else:
            self.go(link)

    def on_link(self, callback: Callable[[Link], None], ignoring: Set[str] = frozenset()) -> None:
        """Call back with the link, now and whenever it changes in more than what is ignored."""

        def changed(event: Any) -> None:
            differences = event.new.differences(event.old)
            if not differences or differences - ignoring:  # a new upload may have the old name
                callback(self.link)

        self.param.watch(changed, "link", onlychanged=False)
        callback(self.link)

    def source(self, link: Link) -> Source:
        """May download or parse, so call it off the event loop."""
        return self.tables.get(link.dataset) or load_named(link.dataset)

    def _show(self, link: Link, notices: Sequence[str] = ()) -> None:
        self.param.update(link=self._with_reading(link), notices=list(notices))

    def _with_reading(self, link: Link) -> Link:
        """A link says how its table was read, or an export's command would read it otherwise."""
        table = self.tables.get(link.dataset)
        return link.with_(**asdict(table.reading if table else Reading()))
