"""Work off the event loop. A newer request cancels the older, whose results are never drawn."""

from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import suppress
from threading import Thread, current_thread
from typing import Any, TypeVar

import panel as pn

from explorer.app.components import change_page
from explorer.app.state.controls import message_for

Result = TypeVar("Result")


class BackgroundJob:
    """One line of work in one tab. It ends when the tab's connection does.

    The work is a generator, advanced in a thread. It yields results to draw, or None merely to
    give a chance to stop.
    """

    def __init__(self, on_error: Callable[[str], None]) -> None:
        self._on_error = on_error
        self._context = pn.state.curdoc.session_context
        self._thread: Thread | None = None

    def start(self, work: Iterator[Result | None], draw: Callable[[Result], None]) -> None:
        # A thread of its own, so that a download that hangs holds up neither its successor nor
        # the server's end.
        self._thread = Thread(target=self._pump, args=(work, draw), daemon=True)
        self._thread.start()

    def cancel(self) -> None:
        self._thread = None

    def end_if_unwanted(self, *_: object) -> None:
        """For work that cannot yield for a while, but reports its progress."""
        session = self._context.session
        if current_thread() is not self._thread or not (session and session.connection_count):
            raise CancelledError

    def _pump(self, work: Iterator[Any], draw: Callable[[Any], None]) -> None:
        with suppress(CancelledError):
            try:
                for result in work:
                    if result is not None:
                        self.on_page(draw, result)
                    self.end_if_unwanted()
            except Exception as error:
                self.end_if_unwanted()
                self.on_page(self._on_error, message_for(error))
            finally:
                getattr(work, "close", lambda: None)()  # it may hold workers, or a lock

    def on_page(self, show: Callable[[Any], None], result: Any) -> None:
        """Show a result under the document's lock, unless the job is cancelled before then."""
        self.end_if_unwanted()
        thread = current_thread()
        change_page(
            self._context, lambda: show(result) if thread is self._thread else None
        ).result()
