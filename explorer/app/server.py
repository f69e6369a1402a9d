"""Serving the explorer from the `prefmap` command."""

import errno
import logging
import re
import signal
import socket
import webbrowser
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from panel.io.server import Server, get_server
from tornado.iostream import StreamClosedError
from tornado.websocket import WebSocketClosedError

from explorer.app.shell import TITLE, create_app
from explorer.app.state.tab import Launch
from explorer.settings import UserError, named
from explorer.settings.errors import quote

USUAL_PORT = 5006
EVERYWHERE = ("0.0.0.0", "::")
# A slow browser has this long to connect. A closed tab's work stops at once, and its memory is
# freed within the sum of these.
UNUSED_MILLISECONDS = 30_000
CHECK_MILLISECONDS = 5000


@dataclass(frozen=True)
class Listening:
    """Where a server answers. Behind a proxy, browsers know it by `origins` and `prefix`."""

    address: str
    port: int
    origins: Sequence[str] = ()
    prefix: str | None = None

    def __post_init__(self) -> None:
        if self.prefix is not None and not re.fullmatch(r"[\w.@~%/-]{1,500}", self.prefix):
            raise UserError(
                f"{named('prefix')} takes a path such as /user/ann, not {quote(self.prefix)}."
            )
        for origin in set(self.origins) - {"*"}:
            _host_and_port(origin)

    @property
    def url(self) -> str:
        host = f"[{self.address}]" if ":" in self.address else self.address
        host = "localhost" if self.address in EVERYWHERE else host
        return f"http://{host}:{self.port}{self.path}/"

    @property
    def path(self) -> str:
        return f"/{(self.prefix or '').strip('/')}".rstrip("/")

    def allowed_origins(self) -> list[str]:
        # Other machines reach a server that listens everywhere by names that it cannot know.
        if self.address in EVERYWHERE or ":" in self.address or "*" in self.origins:
            return ["*"]
        own = [f"{host}:{self.port}" for host in (self.address, "localhost")]
        return [*own, *map(_host_and_port, self.origins)]


def _host_and_port(origin: str) -> str:
    """Bokeh compares ports, and takes an origin that has none to be on 80, even with https."""
    parts = re.fullmatch(r"(?:https?://)?([\w.-]{1,253})(?::(\d{1,5}))?/?", origin)
    if parts is None:
        raise UserError(
            f"{named('origin')} takes a host such as hub.example.org, not {quote(origin)}."
        )
    return f"{parts[1].lower()}:{80 if parts[2] in (None, '443') else parts[2]}"


def start(launch: Launch, listening: Listening) -> Server:
    """A server that answers once this thread's event loop runs."""
    server = get_server(
        lambda: create_app(launch),
        port=listening.port,
        address=listening.address,
        websocket_origin=listening.allowed_origins(),
        prefix=listening.path,
        title=TITLE,
        location=False,
        unused_session_lifetime_milliseconds=UNUSED_MILLISECONDS,
        check_unused_sessions_milliseconds=CHECK_MILLISECONDS,
    )
    server.start()
    return server


def serve(
    launch: Launch, listening: Listening, announce: Callable[[str], None], *, show: bool
) -> None:
    """Serve until interrupted. `announce` gets the URL once it answers."""
    terminal = logging.StreamHandler()
    terminal.addFilter(_is_news)
    logging.basicConfig(format="%(message)s", handlers=[terminal])
    server = start(launch, listening)
    loop = server.io_loop.asyncio_loop
    signal.signal(signal.SIGINT, lambda *_: loop.call_soon_threadsafe(loop.stop))
    announce(listening.url)
    if show:  # a browser in the terminal would otherwise hold the server up
        server.io_loop.run_in_executor(None, webbrowser.open, listening.url)
    server.io_loop.start()
    server.stop()


def _is_news(record: logging.LogRecord) -> bool:
    """A tab may close while a picture is on its way. That is no fault."""
    error = record.exc_info[1] if record.exc_info else None
    closed = isinstance(error, WebSocketClosedError | StreamClosedError)
    return not closed and "as connection was closed" not in record.getMessage()


def usable_port(address: str, port: int | None) -> int:
    """The port asked for. Without one, the usual port, or any that is free if that is taken."""
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    try:
        wanted = USUAL_PORT if port is None else port
        with socket.create_server((address, wanted), family=family) as trial:
            return int(trial.getsockname()[1])
    except (OSError, TypeError) as error:
        code = getattr(error, "errno", None)
        if code == errno.EADDRINUSE and port is None:
            return usable_port(address, 0)
        if code in (errno.EADDRINUSE, errno.EACCES):
            raise UserError(f"Port {port} is taken or reserved. Choose another --port.") from None
        raise UserError(
            f"Cannot listen on {quote(address)}. Give --address one of this machine's addresses, "
            "such as 127.0.0.1."
        ) from None
