"""The Export dialog: the page's picture as a file, with its caption and its command."""

from base64 import b64encode
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from explorer.app.components import Markup
from explorer.app.jobs import BackgroundJob
from explorer.app.state.tab import Tab
from explorer.figures import KINDS, Picture, prepare

FORMATS = ("pdf", "svg", "png", "html")
WIDTHS = ("automatic", "column", "page")
# Stands for the file of results that have none.
IN_MEMORY = Path("results.sqlite")


@dataclass(frozen=True)
class ExportedFile:
    name: str
    content: bytes
    preview: str
    picture: Picture


class ExportDialog:
    """All its files show the view that it opened on, whatever the page computes meanwhile."""

    def __init__(self, tab: Tab) -> None:
        self._tab = tab
        self._job = BackgroundJob(lambda message: self._show(problem=message))
        self._figures: Mapping[str, dict[str, Any]] = {}
        self._choices = {"kind": "", "format": FORMATS[0], "width": WIDTHS[0]}
        self._file: ExportedFile | None = None
        self.markup = Markup(
            tab, "export", "dialog", choose=self._choose, close=self._close, save=self._save
        )

    def open(self, figures: Mapping[str, dict[str, Any]]) -> None:
        """`figures` has the inputs of `prepare` for each kind on offer."""
        if not figures:
            self._tab.tell("There is nothing to export yet.")
            return
        self._figures, self._tab.dialog = figures, "export"
        self._choices |= {
            "kind": next(iter(figures)),
            "width": self._tab.link["width"] or WIDTHS[0],
        }
        self._make()

    def _close(self, _: str) -> None:
        self._job.cancel()
        self._figures, self._file, self._tab.dialog, self.markup.html = {}, None, "", ""

    def _choose(self, choice: str) -> None:
        name, _, value = choice.partition("=")
        self._choices[name] = value
        self._make()

    def _save(self, _: str) -> None:
        if self._file is not None:
            self.markup.download(self._file.name, self._file.content)

    def _formats(self) -> list[str]:
        return [form for form in FORMATS if form in KINDS[self._choices["kind"]].formats]

    def _make(self) -> None:
        if self._choices["format"] not in self._formats():
            self._choices["format"] = FORMATS[0]
        kind, form, width = (self._choices[name] for name in ("kind", "format", "width"))
        inputs = {**self._figures[kind], "width": None if width == WIDTHS[0] else width}

        def work() -> Iterator[ExportedFile]:
            paths, check = self._tab.launch.paths, self._job.end_if_unwanted
            picture = prepare(kind, format=form, paths=paths, progress=check, **inputs)
            preview = picture.to_bytes("png")
            content = preview if form == "png" else picture.to_bytes(form)
            yield ExportedFile(f"{kind}.{form}", content, b64encode(preview).decode(), picture)

        self._show()
        self._job.start(work(), self._show)

    def _show(self, file: ExportedFile | None = None, problem: str = "") -> None:
        self._file = file
        self.markup.show(
            offers={"kind": list(self._figures), "width": WIDTHS, "format": self._formats()},
            choices=self._choices,
            about={name: KINDS[name].about for name in self._figures},
            file=file,
            command=file and file.picture.command(file.name, self._tab.launch.plugins),
            lacks_file=self._figures[self._choices["kind"]].get("results") is IN_MEMORY,
            problem=problem,
        )
