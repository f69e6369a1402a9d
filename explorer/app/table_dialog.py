"""Uploading a table, and the dialog in which its label, classes and roles are chosen."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from operator import call
from typing import Any

import param

from explorer.app.components import Component, Markup, static
from explorer.app.jobs import BackgroundJob
from explorer.app.state.link import Link
from explorer.app.state.tab import Tab
from explorer.app.state.table_form import ROLE_FIELD, TableForm, with_choice, with_positive_switched
from explorer.benchmark import Dataset
from explorer.data import MOST_UPLOAD_BYTES, ROLES
from explorer.data.own.limits import check_bytes
from explorer.settings import Reading

MOST_COLUMNS = 200
MOST_VALUES = 40


class FileChooser(Component):
    """Panel's own upload widgets check the size in the browser alone, and hardly say so."""

    most_bytes = param.Integer(MOST_UPLOAD_BYTES)
    piece_bytes = param.Integer(1_000_000)

    _esm = static("shared.js", "chooser.js")

    def __init__(self, tab: Tab, on_file: Callable[[str, bytes], None]) -> None:
        super().__init__(tab, "sidebar", piece=self._receive)
        self._on_file, self._received = on_file, bytearray()

    def _receive(self, message: dict[str, Any]) -> None:
        name, size, piece = message["name"], message["size"], message["piece"]
        del self._received[message["offset"] :]
        check_bytes(max(size, len(self._received) + len(piece)), MOST_UPLOAD_BYTES, name)
        self._received += piece
        if len(self._received) == size:
            content, self._received = bytes(self._received), bytearray()
            self._on_file(name, content)


class TableDialog:
    """The dialog is about one file. The tab goes to that file once it can be read."""

    def __init__(self, tab: Tab, compare: Callable[[], None]) -> None:
        self._tab, self._job = tab, BackgroundJob(self._fail)
        self._form: TableForm | None = None
        # A trial of a results file, which opens as soon as its table is here.
        self._awaited: tuple[Dataset, Link, list[str]] | None = None

        def close_and_compare(_: str) -> None:
            self._close()
            compare()

        self._buttons = Markup(
            tab, "own", "sidebar", columns=lambda _: self._open(), compare=close_and_compare
        )
        self._dialog = Markup(
            tab,
            "columns",
            "dialog",
            lambda field, text: self._choose(with_choice, field, text),
            positive=lambda value: self._choose(with_positive_switched, value),
            compare=close_and_compare,
            close=lambda _: self._close(),
        )
        chooser = FileChooser(tab, self._receive)
        self.parts = {"chooser": chooser, "own": self._buttons, "columns": self._dialog}
        tab.on_link(lambda link: self._buttons.show(table=tab.tables.get(link.dataset)), {"step"})

    def open_trial(self, dataset: Dataset, link: Link, problems: list[str]) -> None:
        """Go to a trial on the user's table, read as it was for the results."""
        tab, upload = self._tab, self._tab.own.upload
        if held := [name for name, table in tab.tables.items() if dataset.matches(table)]:
            tab.go(link.with_(dataset=held[:1]), problems)
            return
        self._awaited = dataset, link, problems
        words = f"This trial needs {dataset.name}. Choose “Upload your own table”, and it opens."
        tab.go(tab.link.with_(page="explore"), [words])
        if upload is not None:
            self._job.start(self._as_awaited(upload), self._show_awaited)

    def _as_awaited(self, form: TableForm) -> Iterator[TableForm]:
        """The file with the awaited trial's roles, if that makes it the trial's table."""
        if self._awaited is not None:
            dataset = self._awaited[0]
            form = form.read(dataset.roles.reading if dataset.roles else Reading())
            if form.table is not None and dataset.matches(form.table):
                yield form

    def _show_awaited(self, form: TableForm) -> None:
        assert self._awaited is not None
        (_, link, problems), self._awaited = self._awaited, None
        self._close()
        self._tab.show_upload(form)
        self._tab.go(link.with_(dataset=self._tab.link["dataset"]), problems)

    def _receive(self, name: str, content: bytes) -> None:
        form = TableForm(name, content, Reading())

        def work() -> Iterator[Callable[[], None]]:
            if awaited := next(self._as_awaited(form), None):
                yield partial(self._show_awaited, awaited)
            else:
                yield partial(self._hold, form.read(Reading()))

        self._show(form, busy=True)
        self._job.start(work(), call)

    def _open(self) -> None:
        table, upload = self._tab.tables[self._tab.link.dataset], self._tab.own.upload
        self._show(upload if upload and upload.table is table else TableForm.of(table))

    def _choose(self, choice: Callable[..., Reading], *arguments: str) -> None:
        if self._form is None or self._form.content is None:
            return
        form = replace(self._form, reading=choice(self._form, *arguments))
        self._show(form, busy=True)
        self._job.start(map(form.read, [form.reading]), self._hold)

    def _hold(self, form: TableForm) -> None:
        self._show(form)
        if form.table is not None:
            self._tab.show_upload(form)

    def _fail(self, message: str) -> None:
        if self._form is not None:
            self._show(replace(self._form, table=None, problem=message))

    def _show(self, form: TableForm, *, busy: bool = False) -> None:
        self._form, self._tab.dialog = form, "table"
        self._dialog.show(
            form=form,
            busy=busy,
            awaited=self._awaited and self._awaited[0].name,
            roles=[role for role in ROLES if role != "label"],
            role_field=ROLE_FIELD,
            most_columns=MOST_COLUMNS,
            most_values=MOST_VALUES,
        )

    def _close(self) -> None:
        self._job.cancel()
        self._form, self._tab.dialog, self._dialog.html = None, "", ""
