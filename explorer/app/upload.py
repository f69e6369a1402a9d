"""A user's own table. It is held in its tab's memory, and goes nowhere else."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import panel_material_ui as pmui
import param
from panel.custom import JSComponent

from explorer.app import widgets
from explorer.app.components import Markup, static
from explorer.app.jobs import Job
from explorer.app.place import Place
from explorer.app.tab import Tab
from explorer.data import MOST_UPLOAD_BYTES, Table, is_named, read_upload
from explorer.data.own.limits import check_bytes
from explorer.settings import UserError

_FIELDS = {"label": "Label column", "positive": "Positive class"}


class FileChooser(JSComponent):
    """Panel's own upload widgets check the size in the browser alone, and hardly say so."""

    most_bytes = param.Integer(MOST_UPLOAD_BYTES)
    piece_bytes = param.Integer(1_000_000)

    _esm = static("chooser.js")

    def __init__(
        self, on_file: Callable[[str, bytes], None], on_refusal: Callable[[str], None]
    ) -> None:
        super().__init__(
            margin=0, sizing_mode="stretch_width", stylesheets=[static("base.css", "sidebar.css")]
        )
        self._on_file, self._on_refusal = on_file, on_refusal
        self._received = bytearray()

    def _handle_msg(self, message: dict[str, Any]) -> None:
        name, size, piece = message["name"], message["size"], message["piece"]
        del self._received[message["offset"] :]
        try:
            check_bytes(max(size, len(self._received) + len(piece)), MOST_UPLOAD_BYTES, name)
        except UserError as refusal:
            self._on_refusal(str(refusal))
            return
        self._received += piece
        if len(self._received) == size:
            content, self._received = bytes(self._received), bytearray()
            self._on_file(name, content)


class Upload:
    """A tab holds one upload at a time. Its label and positive class can be chosen afterwards."""

    def __init__(self, tab: Tab) -> None:
        self._tab, self._job = tab, Job(self._refuse)
        self._file: tuple[str, bytes] | None = None
        self._held: str | None = None
        self._fields = {
            name: pmui.TextInput(label=label, visible=False, **widgets.FIELD)
            for name, label in _FIELDS.items()
        }
        self._setters = [widgets.bind(f, lambda _: self._read()) for f in self._fields.values()]
        self._note = Markup("note", "sidebar")
        self.widgets = [FileChooser(self._receive, tab.tell), *self._fields.values(), self._note]
        tab.follow(self._show)

    def _show(self, place: Place) -> None:
        table = self._tab.tables.get(place.dataset)
        self._note.show(note=table.note if table else "")
        for field in self._fields.values():
            field.visible = place.dataset == self._held

    def _receive(self, name: str, content: bytes) -> None:
        self._file = (name, content)
        for show in self._setters:
            show(value="")
        self._read()

    def _read(self) -> None:
        assert self._file is not None
        file_name, content = self._file
        choices = {name: field.value or None for name, field in self._fields.items()}

        def work() -> Iterator[Table]:
            yield read_upload(file_name, content, **choices)

        self._job.start(work(), lambda table: self._hold(table, choices))

    def _hold(self, table: Table, choices: dict[str, str | None]) -> None:
        if is_named(table.name):
            table = replace(table, name=f"{table.name}.upload")
        self._held = table.name
        self._tab.show_table(table, **choices)

    def _refuse(self, message: str) -> None:
        """The reader's messages name flags. Here, the fields of the same names stand for them."""
        for name, label in _FIELDS.items():
            if f"--{name}" in message:
                message = message.replace(f"--{name}", f"“{label}”")
                self._fields[name].visible = True
        self._tab.tell(message)
