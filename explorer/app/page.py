"""What the three pages have in common: each works only while it is the one on show."""

from abc import ABC, abstractmethod
from collections.abc import Generator, Iterator
from typing import Any, ClassVar, Generic, TypeVar

from panel.viewable import Viewable

import synthetic
from explorer.app.jobs import BackgroundJob
from explorer.app.state.link import Correction, Link
from explorer.app.state.tab import Tab
from explorer.data import Source

PageContent = TypeVar("PageContent")


class Page(ABC, Generic[PageContent]):
    """`parts` fill the slots of the same names in the page's HTML."""

    name: ClassVar[str]
    parts: dict[str, Viewable]

    def __init__(self, tab: Tab) -> None:
        self.tab = tab
        self.job = BackgroundJob(self._fail)
        self._loaded = ""

    def refresh(self, link: Link) -> None:
        self.show_controls(link)
        if link.page != self.name:
            self.job.cancel()
            return
        self.tab.param.update(progress="waiting", problem="", activity="")
        self.job.start(self.work(link), self._draw)

    @abstractmethod
    def show_controls(self, link: Link) -> None:
        """Bring up to date whatever needs no computing."""

    @abstractmethod
    def work(self, link: Link) -> Iterator[PageContent | Correction | str | None]:
        """Ever better content, or words on the wait. This runs in a thread, and draws nothing."""

    @abstractmethod
    def draw(self, content: PageContent) -> bool:
        """Draw, and say whether the content is whole."""

    @abstractmethod
    def figures(self, link: Link) -> dict[str, dict[str, Any]]:
        """The kinds of figure of what is on show, the likeliest first, with `prepare`'s inputs."""

    def load(self, link: Link) -> Generator[str, None, Source]:
        """The link's data set, from within `work`."""
        if link.dataset not in (*self.tab.tables, *synthetic.names(), self._loaded):
            yield f"Loading {link.dataset}, which may take a download…"
        source = self.tab.source(link)
        if self._loaded != link.dataset:
            self._loaded = link.dataset
            yield ""
        return source

    def say(self, words: str) -> None:
        """Words on the wait, from within work that cannot yield just then."""
        self.job.on_page(self._draw, words)

    def _draw(self, result: Any) -> None:
        if isinstance(result, Correction):
            self.tab.correct(result.link, result.problems)
        elif isinstance(result, str):
            self.tab.activity = result
        elif self.draw(result):
            self.tab.param.update(progress="ready", activity="")
        else:
            self.tab.progress = "working"

    def _fail(self, message: str) -> None:
        self.tab.param.update(progress="ready", problem=message, activity="")
