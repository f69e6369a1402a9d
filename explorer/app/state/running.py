"""Benchmarks that the page starts. They belong to no connection, so a reload leaves them be."""

from collections.abc import Generator
from contextlib import closing
from threading import Event, Thread

from explorer.app.state.controls import message_for
from explorer.benchmark import Progress, Results

Reports = Generator[tuple[Progress, Results | None], None, None]


class BackgroundBenchmark:
    """A thread keeps `progress`, `results` and `problem` up to date, for any page to look at."""

    def __init__(self, reports: Reports) -> None:
        self.progress: Progress | None = None
        self.results: Results | None = None
        self.problem = ""
        self._ended = Event()
        Thread(target=self._follow, args=(reports,), daemon=True).start()

    @property
    def is_running(self) -> bool:
        return not self._ended.is_set()

    def stop(self) -> None:
        self._ended.set()

    def _follow(self, reports: Reports) -> None:
        try:
            with closing(reports):
                for progress, results in reports:
                    if not self.is_running:
                        return
                    self.progress, self.results = progress, results or self.results
        except Exception as error:
            self.problem = message_for(error)
        finally:
            self.stop()
