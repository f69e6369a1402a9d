"""What the three pages have in common: each works only while it is the one on show."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, TypeVar

from panel.viewable import Viewable

from explorer.app.jobs import Job
from explorer.app.place import Place
from explorer.app.tab import Tab

Picture = TypeVar("Picture")


@dataclass(frozen=True)
class Mended:
    """Yielded by work that finds some settings unusable: the place without them, and why."""

    place: Place
    problems: list[str]


class Page(ABC, Generic[Picture]):
    """`parts` fill the slots of the same names in the page's HTML."""

    name: ClassVar[str]
    parts: dict[str, Viewable]

    def __init__(self, tab: Tab) -> None:
        self.tab = tab
        self._job = Job(self._fail)

    def refresh(self, place: Place) -> None:
        self.show_controls(place)
        if place.page != self.name:
            self._job.cancel()
            return
        self.tab.param.update(progress="waiting", problem="")
        self._job.start(self.work(place), self._draw)

    @abstractmethod
    def show_controls(self, place: Place) -> None:
        """Bring up to date whatever needs no computing."""

    @abstractmethod
    def work(self, place: Place) -> Iterator[Picture | Mended | None]:
        """Ever better pictures of the place. This runs in a thread, and touches no widget."""

    @abstractmethod
    def draw(self, picture: Picture) -> bool:
        """Draw, and say whether the picture is whole."""

    @abstractmethod
    def figure_kinds(self, place: Place) -> tuple[str, ...]:
        """The kinds of figure that can be exported now, the likeliest first."""

    @abstractmethod
    def figure_inputs(self, place: Place, kind: str) -> dict[str, Any]:
        """The arguments with which `explorer.figures.prepare` makes what is on show."""

    def _draw(self, result: Any) -> None:
        if isinstance(result, Mended):
            self.tab.mend(result.place, result.problems)
        else:
            self.tab.progress = "ready" if self.draw(result) else "working"

    def _fail(self, message: str) -> None:
        self.tab.param.update(progress="ready", problem=message)
