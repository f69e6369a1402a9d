"""A user's own table. It is held in its tab's memory, and goes nowhere else."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import param
from panel.custom import JSComponent

from explorer.app.components import Markup, static
from explorer.app.jobs import Job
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
        self._choices: dict[str, str | None] = dict.fromkeys(_FIELDS)
        self._needs_choices = False
        self._fields = Markup("upload", "sidebar", self._choose)
        self.parts = {"chooser": FileChooser(self._receive, tab.tell), "upload": self._fields}
        tab.follow(lambda _: self._show(), ignoring={"step"})

    def _show(self) -> None:
        dataset = self._tab.place.dataset
        table = self._tab.tables.get(dataset)
        self._fields.show(
            asked=_FIELDS if self._needs_choices or dataset == self._held else {},
            choices=self._choices,
            note=table.note if table else "",
        )

    def _receive(self, name: str, content: bytes) -> None:
        self._file, self._choices = (name, content), dict.fromkeys(_FIELDS)
        self._read()

    def _choose(self, name: str, text: str) -> None:
        self._choices = self._choices | {name: text.strip() or None}
        self._read()

    def _read(self) -> None:
        assert self._file is not None
        (name, content), choices = self._file, self._choices

        def work() -> Iterator[Table]:
            yield read_upload(name, content, **choices)

        self._job.start(work(), self._hold)

    def _hold(self, table: Table) -> None:
        if is_named(table.name):
            table = replace(table, name=f"{table.name}.upload")
        self._held, self._needs_choices = table.name, False
        self._tab.show_table(table, **self._choices)

    def _refuse(self, message: str) -> None:
        """The reader's messages name flags. Here, the fields of the same names stand for them."""
        self._needs_choices = any(f"--{name}" in message for name in _FIELDS)
        for name, label in _FIELDS.items():
            message = message.replace(f"--{name}", f"“{label}”")
        self._show()
        self._tab.tell(message)
