"""The Explore page without a browser: a tab, and what its page would show."""

from explorer.app.explore import tools
from explorer.app.explore.runs import LatestRuns
from explorer.app.state.link import Correction
from explorer.app.state.tab import Launch, Tab

SMALL = "size=30&resolution=16&strategies=entropy,ueer"


class Screen:
    def __init__(self, query=SMALL):
        self.tab, self._runs = Tab(Launch(), query), LatestRuns()
        self.draw()

    @property
    def link(self):
        return self.tab.link

    @property
    def trial(self):
        return self.content.trial

    def draw(self):
        for result in self._runs.contents(self.tab.source(self.link), self.link):
            if isinstance(result, Correction):
                self.tab.correct(result.link, result.problems)
                return self.draw()
            if result is not None and result.whole:
                self.content = result
                return None

    def do(self, act, *arguments, gesture=None, **keywords):
        with self.tab.action(gesture):
            act(*arguments, **keywords)
        self.draw()

    def change(self, **changes):
        self.do(self.tab.change, **changes)

    def place_of(self, point):
        return self.trial.points[self.trial.positions([point])[0]].tolist()

    def click(self, tool, here):
        """`here` is a place, or the id of a point."""
        self.change(tool=tool)
        here = self.place_of(here) if isinstance(here, int) else here
        self.do(self.tab.apply, tools.click, self.content, here)

    def move(self, point, to):
        self.change(tool="move")
        self.do(self.tab.apply, tools.drag, self.content, self.place_of(point), to)

    def starts(self):
        return self.trial.ids[list(self.trial.start)].tolist()

    def others(self):
        return [point for point in self.trial.ids.tolist() if point not in self.starts()]

    def pool(self):
        """Each point's place and class, by id."""
        rows = zip(self.trial.points.tolist(), self.trial.class_of.tolist(), strict=True)
        return dict(zip(self.trial.ids.tolist(), rows, strict=True))
