"""The frame around the pages: header, scenes, messages, and the tie to the browser's address."""

from typing import Any

import panel as pn
from panel.viewable import Viewable

from explorer.app.benchmark.page import Benchmark
from explorer.app.components import Browser, Markup, static, templates
from explorer.app.explore.page import Explore
from explorer.app.explore.tools import LABELS
from explorer.app.export import Export
from explorer.app.page import Page
from explorer.app.place import PAGES, Place, query_of
from explorer.app.preferences.page import Preferences
from explorer.app.scenes import SCENES
from explorer.app.sidebar import Sidebar
from explorer.app.tab import Launch, Tab

TITLE = "prefmap"
# A table of so few sets needs no column of its own.
FEW_SETS = 10


def create_app(launch: Launch | None = None) -> pn.Template:
    """The explorer for one browser tab. Call it once for each session."""
    tab = Tab(launch or Launch(), query_of(pn.state.session_args))
    shell = _Shell(tab)
    template = _Template(templates.get_template("page.html"), location=False)
    for name, part in shell.parts.items():
        template.add_panel(name, part)
    template.add_variable("css", static("page.css"))
    template.add_variable("place", tab.place)
    return template


class _Template(pn.Template):
    def server_doc(self, doc: Any = None, *arguments: Any, **options: Any) -> Any:
        """Unless it is frozen, the document goes through all its models again for each part."""
        doc = doc or pn.state.curdoc
        with doc.models.freeze():
            return super().server_doc(doc, *arguments, **options)


class _Shell:
    def __init__(self, tab: Tab) -> None:
        self._tab = tab
        self._started = False
        self._pages: list[Page[Any]] = [Explore(tab), Preferences(tab), Benchmark(tab)]
        export = Export(tab, {page.name: page for page in self._pages})
        self._browser = Browser(tab.visit)
        self._header = Markup(
            "header",
            "header",
            page=lambda name: tab.change(page=name),
            theme=lambda _: tab.change(theme="light" if self._browser.dark else "dark"),
            export=lambda _: export.open(),
        )
        self._scenes = Markup(
            "scenes", "header", scene=lambda name: tab.go(SCENES[name].seen_from(tab.place))
        )
        self._messages = Markup("messages", "header", dismiss=lambda _: tab.tell())
        self.parts: dict[str, Viewable] = {
            "browser": self._browser,
            "header": self._header,
            "scenes": self._scenes,
            "messages": self._messages,
            "export": export.dialog,
            **Sidebar(tab).parts,
        }
        for page in self._pages:
            self.parts |= page.parts
        tab.follow(self._show_place)
        pn.state.onload(self._start)

    def _start(self) -> None:
        """Panel drops changes made while the page loads, so until now it was still and inert."""
        self._started = True
        state = ["notices", "problem", "progress", "compared_sets"]
        self._tab.param.watch(lambda *_: self._show_state(), state)
        with pn.io.hold(freeze=True):
            self._browser.live = True
            self._show_place(self._tab.place)

    def _show_place(self, place: Place) -> None:
        self._browser.param.update(
            new_entry=self._tab.is_milestone, query=place.query, theme=place.theme
        )
        self._header.show(pages=PAGES, page=place.page)
        scene = next((scene for scene in SCENES.values() if scene.is_at(place)), None)
        hint = LABELS[place.tool][1] if place.page == "explore" and place.tool != "why" else ""
        self._scenes.show(
            scenes=SCENES,
            current=scene,
            page=place.page,
            hint=hint,
            difference=place.maps == "difference",
        )
        for page in self._pages:
            (page.refresh if self._started else page.show_controls)(place)
        self._show_state()

    def _show_state(self) -> None:
        tab, sets = self._tab, self._tab.compared_sets
        self._messages.show(problem=tab.problem, notices=tab.notices)
        self._browser.flags = {
            "page": tab.place.page,
            "results": "many" if sets > FEW_SETS else "few" if sets else "none",
            "tool": tab.place.tool,
            "progress": "failed" if tab.problem else tab.progress,
        }
