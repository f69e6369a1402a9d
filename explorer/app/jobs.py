"""Work off the event loop. A newer request cancels the older, whose results are never drawn."""

import asyncio
import logging
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from threading import Event
from typing import Any, TypeVar

import panel as pn
import panel.io.document
from panel.io.state import set_curdoc

from explorer.settings import UserError
from strategies import StrategyError

Result = TypeVar("Result")

_log = logging.getLogger(__name__)
_END = object()
# A tab that closes in the middle of a message stays marked as sending.
LONGEST_SENDING_SECONDS = 10


class Job:
    """One line of work in one tab. It ends when the tab closes.

    The work is a generator, advanced in a thread. It yields results to draw, or None merely to
    give a chance to stop.
    """

    def __init__(self, on_error: Callable[[str], None]) -> None:
        self._on_error = on_error
        self._session = pn.state.curdoc.session_context
        self._cancelled = Event()
        # With two, a cancelled step that takes long to return does not hold up its successor.
        self._threads = ThreadPoolExecutor(2, "prefmap")
        pn.state.on_session_destroyed(self._close)

    def start(self, work: Iterator[Result | None], draw: Callable[[Result], None]) -> None:
        self.cancel()
        self._cancelled = Event()
        # Bokeh may run the caller in a thread of its own, where there is no event loop.
        server_loop = self._session.server_context.application_context.io_loop
        loop = getattr(server_loop, "asyncio_loop", server_loop)  # Tornado's wraps asyncio's
        asyncio.run_coroutine_threadsafe(self._pump(work, draw, self._cancelled), loop)

    def cancel(self) -> None:
        self._cancelled.set()

    def _close(self, _context: object) -> None:
        self.cancel()
        self._threads.shutdown(wait=False, cancel_futures=True)

    async def _pump(
        self, work: Iterator[Any], draw: Callable[[Any], None], cancelled: Event
    ) -> None:
        loop = asyncio.get_running_loop()

        def next_result() -> Any:
            result = None
            while result is None and not cancelled.is_set() and loop.is_running():
                result = next(work, _END)
            return result

        try:
            while not cancelled.is_set():
                result = await loop.run_in_executor(self._threads, next_result)
                if result is None or result is _END or cancelled.is_set():
                    return
                await self._on_page(draw, result, cancelled)
        except Exception as error:
            if not cancelled.is_set():
                await self._on_page(self._on_error, message_for(error), cancelled)

    async def _on_page(self, show: Callable[[Any], None], result: Any, cancelled: Event) -> None:
        """Show a result under the document's lock, unless the job is cancelled before then."""

        async def deliver(document: Any) -> None:
            await _earlier_changes_sent(document)
            if not cancelled.is_set():
                with set_curdoc(document), pn.io.hold():
                    show(result)

        await self._session.with_locked_document(deliver)


async def _earlier_changes_sent(document: Any) -> None:
    """Panel 1.9 strands a change that it queues while it is sending the one before."""
    sending = getattr(panel.io.document, "_WRITE_BLOCK", ())
    deadline = time.monotonic() + LONGEST_SENDING_SECONDS
    while document in sending and time.monotonic() < deadline:
        await asyncio.sleep(0.002)


def message_for(error: Exception) -> str:
    if isinstance(error, UserError | StrategyError | OSError):
        return str(error)
    _log.error("The explorer met an error that it did not expect.", exc_info=error)
    return f"Something went wrong ({type(error).__name__}). The server's terminal has the details."
