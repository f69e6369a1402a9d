"""The explorer in a notebook's cell, served by the kernel, whose data and strategies it shares."""

import asyncio
import os
import secrets
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import asdict, dataclass, replace
from html import escape
from threading import Thread
from typing import Any

import strategies
from explorer.app.opening import launch_for
from explorer.app.server import Listening, start, usable_port
from explorer.app.state.tab import Launch
from explorer.settings import RunSettings
from explorer.trial import canonical


@dataclass(frozen=True)
class InlineExplorer:
    url: str
    height: int
    close: Callable[[], Any]

    def _repr_html_(self) -> str:
        return (
            f'<iframe src="{escape(self.url)}" title="prefmap" allow="clipboard-write" '
            f'style="width: 100%; height: {self.height:d}px; border: 1px solid #8884"></iframe>'
        )

    def __repr__(self) -> str:
        return f"The explorer is at {self.url}"


def explore(height: int = 900, **settings: Any) -> InlineExplorer:
    """Show the explorer in a notebook's cell. The kernel serves it, from a thread.

    Parameters
    ----------
    height : int
        Of the frame, in pixels.
    **settings
        The view to open on, as for `prefmap serve`. `dataset` may also be a DataFrame or `(X, y)`,
        `strategies` may hold functions, and `model` may be a scikit-learn classifier. `results`
        names a results file, and `page` is "explore", "preferences" or "benchmark".

    Returns
    -------
    InlineExplorer
        It displays itself. Its `url` opens it in a tab of its own, and `close()` ends it.

    Examples
    --------
    >>> prefmap.explore(dataset="moons", strategies=["entropy", "ueer"])  # doctest: +SKIP
    """
    if not isinstance(settings.get("model", ""), str):
        settings["model"] = strategies.model_name(settings["model"])
    if not isinstance(settings.get("strategies", ""), str):
        run = RunSettings(
            **{name: settings[name] for name in asdict(RunSettings()) if name in settings}
        )
        settings["strategies"] = canonical(settings["strategies"], run)
    launch = launch_for(None, settings.pop("results", None), settings, ())
    strategies.warm_up()
    port, secret = usable_port("127.0.0.1", 0), secrets.token_urlsafe(18)
    # Other users of this machine can reach the port, but cannot guess the path.
    listening = Listening("127.0.0.1", port, prefix=secret)
    url = listening.url
    if hub := os.environ.get("JUPYTERHUB_SERVICE_PREFIX"):  # through jupyter-server-proxy
        prefix = f"{hub.rstrip('/')}/proxy/absolute/{port}/{secret}"
        listening, url = replace(listening, prefix=prefix, origins=["*"]), f"{prefix}/"
    closer: Future[Callable[[], Any]] = Future()
    Thread(target=lambda: asyncio.run(_serve(launch, listening, closer)), daemon=True).start()
    return InlineExplorer(url, int(height), closer.result())


async def _serve(launch: Launch, listening: Listening, closer: Future[Callable[[], Any]]) -> None:
    loop, closed = asyncio.get_running_loop(), asyncio.Event()
    try:
        running = start(launch, listening)
    except Exception as error:
        closer.set_exception(error)
        return
    closer.set_result(lambda: closed.is_set() or loop.call_soon_threadsafe(closed.set))
    await closed.wait()
    running.stop()
