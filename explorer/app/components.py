"""The page's own components. Their JavaScript and CSS are in static/, their HTML in templates/."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path
from typing import Any

import jinja2
import panel as pn
import param
from panel.custom import JSComponent
from panel.io.document import _WRITE_BLOCK
from panel.io.state import set_curdoc

from explorer.app.state.controls import CONTROLS, in_page_words
from explorer.app.state.tab import Tab
from explorer.figures import palette
from explorer.progress import duration
from explorer.settings import MEASURES, OPTIONS

STATIC = Path(__file__).parent / "static"
# A tab that closes in the middle of a message stays marked as sending.
LONGEST_SENDING_SECONDS = 10

Handler = Callable[[Any], Any]

# Everything is escaped, so a user's file, column or strategy name stays text.
templates = jinja2.Environment(
    loader=jinja2.PackageLoader("explorer.app"),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
    undefined=jinja2.StrictUndefined,
)
templates.globals.update(palette=palette, options=OPTIONS, controls=CONTROLS, measures=MEASURES)
templates.filters.update(duration=duration, worded=in_page_words)
templates.filters["figure"] = lambda value: f"{value:#.4g}".replace("-", "−").rstrip(".")


def static(*names: str) -> str:
    return "\n".join((STATIC / name).read_text(encoding="utf-8") for name in names)


def change_page(context: Any, change: Callable[[], Any]) -> Future[None]:
    """From any thread, make a change on the event loop, under the lock of a session's document.

    Panel may call a handler without that lock. The change goes out as one message, since Bokeh's
    message for each property costs the browser half as much again.
    """

    async def locked(document: Any) -> None:
        # Panel 1.9 strands a message that it queues while it is sending the one before.
        deadline = time.monotonic() + LONGEST_SENDING_SECONDS
        while document in _WRITE_BLOCK and time.monotonic() < deadline:
            await asyncio.sleep(0.002)
        with set_curdoc(document), pn.io.hold():
            change()

    loop = context.server_context.application_context.io_loop
    if not isinstance(loop, asyncio.AbstractEventLoop):  # before Bokeh 3.10 it is Tornado's
        loop = loop.asyncio_loop
    return asyncio.run_coroutine_threadsafe(context.with_locked_document(locked), loop)


class Component(JSComponent):
    """Its script calls `send(model, name, value)`, which is one action of the user's in the tab.

    `_esm`, `_handle_msg` and `_send_msg` are the hooks that Panel documents for a component.
    """

    def __init__(self, tab: Tab, style: str = "", /, **handlers: Handler) -> None:
        sheets = [static("base.css", f"{style}.css")] if style else []
        super().__init__(margin=0, sizing_mode="stretch_width", stylesheets=sheets)
        self._tab, self._handlers = tab, handlers

    def _handle_msg(self, message: dict[str, Any]) -> None:
        def act() -> None:
            with self._tab.action(message["gesture"]):
                self._handlers[message["action"]](message["value"])

        change_page(pn.state.curdoc.session_context, act)


class Markup(Component):
    """A rendered template. Unlike an HTML pane, it changes without a new layout of the page.

    A click on an element with `data-action="name"` calls `handlers[name]` with its `data-value`.
    A changed field calls `on_field` with its name and its text.
    """

    html = param.String()

    _esm = static("shared.js", "markup.js")

    def __init__(
        self,
        tab: Tab,
        template: str,
        style: str,
        /,
        on_field: Callable[[str, str], Any] | None = None,
        **handlers: Handler,
    ) -> None:
        super().__init__(tab, style, set=self._set, **handlers)
        self._template, self._on_field = templates.get_template(f"{template}.html"), on_field

    def show(self, **values: Any) -> None:
        self.html = self._template.render(values)

    def download(self, name: str, content: bytes) -> None:
        self._send_msg({"name": name, "content": content})

    def _set(self, field: list[str]) -> None:
        assert self._on_field is not None
        before = self.html
        try:
            self._on_field(*field)
        finally:
            if self.html == before:
                self._send_msg({"refused": field[0]})


class Transport(Component):
    """The slider with its step and play buttons, and their keys. Play waits for each picture."""

    step = param.Integer(0)
    first = param.Integer(0)
    last = param.Integer(1)
    drawn = param.Integer(-1, doc="The step whose picture is on show.")
    answered = param.Integer(0, doc="How many of the browser's requests have been handled.")
    noun = param.String("Query")
    active = param.Boolean(False, doc="Whether its page is the one on show.")

    _esm = static("shared.js", "transport.js")

    def __init__(self, tab: Tab, on_step: Callable[[int], None]) -> None:
        super().__init__(tab, "transport", go=self._go)
        self._on_step = on_step

    def _go(self, request: list[int]) -> None:
        step, number = request
        try:
            if self.active and not self._tab.dialog:
                self._on_step(step)
        finally:
            self.answered = number


class Pointer(Component):
    """Sends `click`, `drag` and `zoom`, in data coordinates, from the maps of one page."""

    ranges = param.String(doc="The name of those maps' x range.")

    _esm = static("shared.js", "pointer.js")


class Browser(Component):
    """The address bar, its history, the connection, and the attributes that the CSS follows."""

    live = param.Boolean(False, doc="Whether the page takes input yet.")
    key = param.String(doc="By this the tab finds its upload again, after a reload.")
    address = param.List(doc="The query, and a number that goes up when Back should undo it.")
    flags = param.Dict({}, doc="The data- attributes of the root element.")
    theme = param.String("auto")

    _esm = static("shared.js", "browser.js")

    def __init__(self, tab: Tab, hello: Handler) -> None:
        super().__init__(
            tab,
            hello=hello,
            visit=self._visit,
            undo=lambda _: tab.undo(),
            redo=lambda _: tab.redo(),
        )

    def _visit(self, query: str) -> None:
        self._tab.visit(query)
        self._send_msg("visited")  # the address needs tidying even where the link is the same
