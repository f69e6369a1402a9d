"""The frame around the pages: header, scenes, messages, and the tie to the browser's address."""

from typing import Any

import panel as pn
from panel.io.resources import LOCAL_DIST
from panel.viewable import Viewable

from explorer.app.benchmark.page import BenchmarkPage
from explorer.app.components import Browser, Markup, change_page, static, templates
from explorer.app.explore.page import ExplorePage
from explorer.app.explore.tools import TOOL_WORDS
from explorer.app.export import ExportDialog
from explorer.app.page import Page
from explorer.app.preferences.page import PreferencesPage
from explorer.app.sidebar import Sidebar
from explorer.app.state.link import PAGES, Link, query_of
from explorer.app.state.scenes import SCENES, scene_at
from explorer.app.state.tab import Launch, Tab
from explorer.app.table_dialog import TableDialog

TITLE = "prefmap"


def create_app(launch: Launch | None = None) -> pn.Template:
    """The explorer for one browser tab. Call it once for each session."""
    # Panel sets this as it sends the page. A session made anew for a slow browser's websocket
    # has no page, and would take its stylesheets from Panel's CDN.
    local = f"{pn.state.rel_path}/{LOCAL_DIST}" if pn.state.rel_path else LOCAL_DIST
    pn.state.curdoc.template_variables["dist_url"] = local
    tab = Tab(launch or Launch(), query_of(pn.state.session_args))
    shell = _Shell(tab)
    template = _Template(templates.get_template("page.html"), location=False)
    for name, part in shell.parts.items():
        template.add_panel(name, part)
    template.add_variable("css", static("page.css"))
    template.add_variable("link", tab.link)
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
        self._loaded = False
        self._hello: dict[str, Any] | None = None
        table = TableDialog(tab, lambda: benchmark.compare())
        benchmark: BenchmarkPage = BenchmarkPage(tab, table.open_trial)
        pages: list[Page[Any]] = [ExplorePage(tab), PreferencesPage(tab), benchmark]
        self._pages = {page.name: page for page in pages}
        export = ExportDialog(tab)
        self._browser = Browser(tab, self._greet)
        self._header = Markup(
            tab,
            "header",
            "header",
            page=lambda name: tab.change(page=name),
            theme=lambda name: tab.change(theme=name),
            undo=lambda _: tab.undo(),
            redo=lambda _: tab.redo(),
            export=lambda _: export.open(self._pages[tab.link.page].figures(tab.link)),
        )
        self._scenes = Markup(
            tab, "scenes", "header", scene=lambda name: tab.apply(SCENES[name].seen_from)
        )
        self._notices = Markup(tab, "notices", "header", dismiss=lambda _: tab.tell())
        self._problem = Markup(tab, "problem", "header", retry=lambda _: self._show_link(tab.link))
        self.parts: dict[str, Viewable] = {
            "browser": self._browser,
            "header": self._header,
            "scenes": self._scenes,
            "notices": self._notices,
            "problem": self._problem,
            "export": export.markup,
            **table.parts,
            **Sidebar(tab).parts,
        }
        for page in pages:
            self.parts |= page.parts
        tab.on_link(self._show_link)
        pn.state.onload(self._on_load)

    def _on_load(self) -> None:
        self._loaded = True
        change_page(pn.state.curdoc.session_context, self._start)

    def _greet(self, hello: dict[str, Any]) -> None:
        self._hello = hello
        self._start()

    def _start(self) -> None:
        """Changes made before both Panel and our script are ready would be lost."""
        if self._browser.live or not self._loaded or self._hello is None:
            return
        tab = self._tab
        tab.take_over(self._hello["key"])
        self._browser.param.update(key=tab.own.key, live=True)
        state = ["notices", "problem", "progress", "activity", "layout", "dialog"]
        tab.param.watch(lambda *_: self._show_state(), state)
        with tab.action(), pn.state.curdoc.models.freeze():
            tab.open(self._hello["query"])

    def _show_link(self, link: Link) -> None:
        tab = self._tab
        self._browser.param.update(address=[link.query, tab.entry], theme=link.theme)
        self._header.show(pages=PAGES, page=link.page, history=tab.history)
        hint = TOOL_WORDS[link.tool][1] if link.page == "explore" and link.tool != "why" else ""
        self._scenes.show(scenes=SCENES, current=scene_at(link), link=link, hint=hint)
        for page in self._pages.values():
            (page.refresh if self._browser.live else page.show_controls)(link)
        self._show_state()

    def _show_state(self) -> None:
        tab, link = self._tab, self._tab.link
        self._notices.show(notices=tab.notices if self._browser.live else [], activity=tab.activity)
        self._problem.show(problem=tab.problem)
        self._browser.flags = {
            "page": link.page,
            "layout": tab.layout,
            "tool": link.tool if link.page == "explore" else "",
            "zoomed": "yes" if link["window"] else "",
            "dialog": tab.dialog,
            "progress": "failed" if tab.problem else tab.progress,
        }
