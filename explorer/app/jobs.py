"""Work off the event loop. A newer request cancels the older, whose results are never drawn."""

import asyncio
import logging
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from threading import Event
from typing import Any, TypeVar

import panel as pn
from panel.io.state import set_curdoc

from explorer.settings import UserError
from strategies import StrategyError

Result = TypeVar("Result")

_log = logging.getLogger(__name__)


class Job:
    """One line of work in one tab. It ends when the tab closes.

    The work is a generator, advanced in a thread. It yields results to draw, or None merely to
    give a chance to stop.
    """

    def __init__(self, on_error: Callable[[str], None]) -> None:
        self._on_error = on_error
        self._document = pn.state.curdoc
        self._task: asyncio.Task[None] | None = None
        # With two, a cancelled step that takes long to return does not hold up its successor.
        self._threads = ThreadPoolExecutor(2, "prefmap")
        pn.state.on_session_destroyed(self._close)

    def start(self, work: Iterator[Result | None], draw: Callable[[Result], None]) -> None:
        self.cancel()
        self._task = asyncio.create_task(self._pump(work, draw))

    def cancel(self) -> None:
        if self._task is not None:
            self._task.cancel()
        self._task = None

    def _close(self, _context: object) -> None:
        self.cancel()
        self._threads.shutdown(wait=False, cancel_futures=True)

    async def _pump(self, work: Iterator[Any], draw: Callable[[Any], None]) -> None:
        loop, stopped = asyncio.get_running_loop(), Event()

        def next_result() -> Any:
            for result in work:
                if result is not None or stopped.is_set() or not loop.is_running():
                    return result
            return None

        try:
            while (result := await loop.run_in_executor(self._threads, next_result)) is not None:
                await self._on_page(draw, result)
        except Exception as error:
            await self._on_page(self._on_error, message_for(error))
        finally:
            stopped.set()

    def _on_page(self, show: Callable[[Any], None], result: Any) -> "asyncio.Future[None]":
        """Show a result under the document's lock, unless the job is cancelled before then."""
        shown = asyncio.get_running_loop().create_future()

        def deliver() -> None:
            if shown.cancelled():
                return
            try:
                with set_curdoc(self._document), pn.io.hold():
                    show(result)
            except Exception as error:
                if not shown.done():
                    shown.set_exception(error)
            if not shown.done():  # drawing may itself have started newer work
                shown.set_result(None)

        self._document.add_next_tick_callback(deliver)
        return shown


def message_for(error: Exception) -> str:
    if isinstance(error, UserError | StrategyError | OSError):
        return str(error)
    _log.error("The explorer met an error that it did not expect.", exc_info=error)
    return f"Something went wrong ({type(error).__name__}). The server's terminal has the details."
