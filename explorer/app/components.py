"""The page's own components. Their JavaScript and CSS are in static/, their HTML in templates/."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import jinja2
import param
from panel.custom import JSComponent

from explorer.figures import palette
from explorer.settings import OPTIONS

STATIC = Path(__file__).parent / "static"

# Everything is escaped, so a user's file, column or strategy name stays text.
templates = jinja2.Environment(
    loader=jinja2.PackageLoader("explorer.app"),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
    undefined=jinja2.StrictUndefined,
)
templates.globals.update(palette=palette, options=OPTIONS)
templates.filters["figure"] = lambda value: f"{value:#.4g}".replace("-", "−").rstrip(".")


def static(*names: str) -> str:
    return "\n".join((STATIC / name).read_text(encoding="utf-8") for name in names)


class Markup(JSComponent):
    """A rendered template. Unlike an HTML pane, it changes without a new layout of the page.

    A click on an element with `data-action="name"` calls `actions[name]` with its `data-value`.
    A changed field calls `on_field` with its name and its text.
    """

    html = param.String()

    _esm = static("markup.js")

    def __init__(
        self,
        template: str,
        style: str,
        /,
        on_field: Callable[[str, str], Any] | None = None,
        **actions: Callable[[str], Any],
    ) -> None:
        super().__init__(
            margin=0, sizing_mode="stretch_width", stylesheets=[static("base.css", f"{style}.css")]
        )
        self._template, self._actions = templates.get_template(f"{template}.html"), actions
        if on_field is not None:
            actions["set"] = lambda field: on_field(*field.split("=", 1))

    def show(self, **values: Any) -> None:
        self.html = self._template.render(values)

    def _handle_msg(self, message: dict[str, str]) -> None:
        self._actions[message["action"]](message["value"])


class Transport(JSComponent):
    """The slider with its step and play buttons, and their keys. Play waits for each picture."""

    step = param.Integer(0)
    first = param.Integer(0)
    last = param.Integer(1)
    drawn = param.Integer(-1, doc="The step whose picture is on show.")
    noun = param.String("Query")
    active = param.Boolean(False, doc="Whether its page is the one on show.")

    _esm = static("transport.js")
    _debounce = 1  # milliseconds: Panel's usual wait for more changes is a quarter of a step

    def __init__(self, **params: Any) -> None:
        super().__init__(
            margin=0,
            sizing_mode="stretch_width",
            stylesheets=[static("base.css", "transport.css")],
            **params,
        )


class Browser(JSComponent):
    """The address bar, the history and the attributes that the page's CSS follows."""

    live = param.Boolean(False, doc="Whether the page takes input yet.")
    query = param.String()
    new_entry = param.Boolean(False, doc="Whether Back should return to the query before.")
    flags = param.Dict({}, doc="The data- attributes of the root element.")
    theme = param.String("auto")
    dark = param.Boolean(False, doc="The theme in force, as the browser reports it.")

    _esm = static("browser.js")

    def __init__(self, on_visit: Callable[[str], None]) -> None:
        super().__init__(margin=0)
        self._on_visit = on_visit

    def _handle_msg(self, query: str) -> None:
        self._on_visit(query.removeprefix("?"))
        self._send_msg("visited")  # the address needs tidying even where the place is the same
