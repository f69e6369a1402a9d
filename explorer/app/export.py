"""The Export dialog: the page's picture as a file for print, with its caption and its command."""

from base64 import b64encode
from collections.abc import Iterator, Mapping
from mimetypes import guess_type
from typing import Any

from explorer.app.components import Markup
from explorer.app.jobs import Job
from explorer.app.page import Page
from explorer.app.tab import Tab
from explorer.figures import KINDS, prepare

FORMATS = ("pdf", "svg", "png")
WIDTHS = ("automatic", "column", "page")


class Export:
    def __init__(self, tab: Tab, pages: Mapping[str, Page[Any]]) -> None:
        self._tab, self._pages = tab, pages
        self._job = Job(lambda message: self._show(problem=message))
        self._choices = {"kind": "", "format": FORMATS[0], "width": WIDTHS[0]}
        self.dialog = Markup("export", "export", choose=self._choose, close=self._close)

    @property
    def _page(self) -> Page[Any]:
        return self._pages[self._tab.place.page]

    def open(self) -> None:
        place = self._tab.place
        if not (kinds := self._page.figure_kinds(place)):
            self._tab.tell("There is nothing to export yet.")
            return
        self._choices |= {"kind": kinds[0], "width": place["width"] or WIDTHS[0]}
        self._make()

    def _close(self, _: str) -> None:
        self._job.cancel()
        self.dialog.html = ""

    def _choose(self, choice: str) -> None:
        name, _, value = choice.partition("=")
        self._choices[name] = value
        self._make()

    def _make(self) -> None:
        kind, form, width = (self._choices[name] for name in ("kind", "format", "width"))
        inputs = self._page.figure_inputs(self._tab.place, kind)

        def work() -> Iterator[dict[str, Any]]:
            picture = prepare(kind, width=None if width == WIDTHS[0] else width, **inputs)
            preview, name = picture.to_bytes("png"), f"{kind}.{form}"
            yield {
                "preview": _data_url("preview.png", preview),
                "name": name,
                "file": _data_url(name, preview if form == "png" else picture.to_bytes(form)),
                "caption": picture.caption,
                "command": picture.command(name, self._tab.launch.plugins),
                "notes": [*picture.notes, *picture.failures.values()],
            }

        self._show()
        self._job.start(work(), lambda made: self._show(made=made))

    def _show(self, made: dict[str, Any] | None = None, problem: str = "") -> None:
        kinds = self._page.figure_kinds(self._tab.place)
        self.dialog.show(
            offers={"kind": kinds, "width": WIDTHS, "format": FORMATS},
            choices=self._choices,
            about={name: KINDS[name].about for name in kinds},
            made=made,
            problem=problem,
        )


def _data_url(name: str, content: bytes) -> str:
    return f"data:{guess_type(name)[0]};base64,{b64encode(content).decode()}"
