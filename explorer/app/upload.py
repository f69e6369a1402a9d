"""A user's own table. It is held in its tab's memory, and goes nowhere else."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import panel_material_ui as pmui

from explorer.app import widgets
from explorer.app.components import Markup
from explorer.app.jobs import Job
from explorer.app.place import Place
from explorer.app.tab import Tab
from explorer.data import MOST_UPLOAD_BYTES, Table, is_named, read_upload

CHUNK_BYTES = 1_000_000
_FIELDS = {"label": "Label column", "positive": "Positive class"}


class _CappedInput(pmui.FileInput):
    """Material checks the size in the browser alone."""

    def _process_chunk(self, message: dict[str, Any]) -> None:
        chunks, size = message["total_chunks"], len(message["data"])
        if (
            0 < message["chunk"] <= chunks <= MOST_UPLOAD_BYTES / CHUNK_BYTES
            and size <= CHUNK_BYTES
        ):
            super()._process_chunk(message)


class Upload:
    """A tab holds one upload at a time. Its label and positive class can be chosen afterwards."""

    def __init__(self, tab: Tab) -> None:
        self._tab, self._job = tab, Job(self._refuse)
        self._file: tuple[str, bytes] | None = None
        self._held: str | None = None
        label = f"Upload a table (to {MOST_UPLOAD_BYTES / 1e6:.0f} MB)"
        self._input = _CappedInput(
            label=label,
            uploaded_label=label,
            max_file_size=MOST_UPLOAD_BYTES,
            chunk_size=CHUNK_BYTES,
            variant="outlined",
            **widgets.FIELD,
        )
        self._input.param.watch(self._receive, "value", onlychanged=False)
        self._fields = {
            name: pmui.TextInput(label=label, visible=False, **widgets.FIELD)
            for name, label in _FIELDS.items()
        }
        self._setters = [widgets.bind(f, lambda _: self._read()) for f in self._fields.values()]
        self._note = Markup("note", "sidebar")
        self.widgets = [self._input, *self._fields.values(), self._note]
        tab.follow(self._show)

    def _show(self, place: Place) -> None:
        table = self._tab.tables.get(place.dataset)
        self._note.show(note=table.note if table else "")
        for field in self._fields.values():
            field.visible = place.dataset == self._held

    def _receive(self, event: Any) -> None:
        if event.new is None:
            return
        self._file = (self._input.filename, event.new)
        for show in self._setters:
            show(value="")
        self._read()

    def _read(self) -> None:
        assert self._file is not None
        file, choices = self._file, {name: f.value or None for name, f in self._fields.items()}

        def work() -> Iterator[Table]:
            yield read_upload(*file, **choices)

        self._job.start(work(), lambda table: self._hold(table, choices))

    def _hold(self, table: Table, choices: dict[str, str | None]) -> None:
        if is_named(table.name):
            table = replace(table, name=f"{table.name}.upload")
        tab, self._held = self._tab, table.name
        tab.tables = {**tab.launch.tables, table.name: table}
        tab.change_data(dataset=[table.name], **choices)

    def _refuse(self, message: str) -> None:
        for name, label in _FIELDS.items():
            message = message.replace(f"--{name}", f"“{label}”")
            self._fields[name].visible = True
        self._tab.tell(message)
