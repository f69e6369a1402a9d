"""Serving the explorer from the `prefmap` command."""

import errno
import logging
import signal
import socket
import webbrowser
from collections.abc import Callable

from panel.io.server import get_server
from tornado.iostream import StreamClosedError
from tornado.websocket import WebSocketClosedError

from explorer.app.shell import TITLE, create_app
from explorer.app.tab import Launch
from explorer.settings import UserError
from explorer.settings.errors import quote

USUAL_PORT = 5006
EVERYWHERE = ("0.0.0.0", "::")
# A closed tab's work stops, and its memory is freed, within the sum of these.
UNUSED_MILLISECONDS = 4000
CHECK_MILLISECONDS = 1000


def serve(
    launch: Launch, address: str, port: int, announce: Callable[[str], None], *, show: bool
) -> None:
    """Serve until interrupted. `announce` gets the URL once it answers."""
    host = "localhost" if address in EVERYWHERE else f"[{address}]" if ":" in address else address
    # Other machines reach a server that listens everywhere by names that it cannot know.
    origins = ["*"] if address in EVERYWHERE or ":" in address else [address, "localhost"]
    terminal = logging.StreamHandler()
    terminal.addFilter(_is_news)
    logging.basicConfig(format="%(message)s", handlers=[terminal])
    server = get_server(
        lambda: create_app(launch),
        port=port,
        address=address,
        websocket_origin=[origin if origin == "*" else f"{origin}:{port}" for origin in origins],
        title=TITLE,
        location=False,
        unused_session_lifetime_milliseconds=UNUSED_MILLISECONDS,
        check_unused_sessions_milliseconds=CHECK_MILLISECONDS,
    )
    loop = server.io_loop.asyncio_loop
    signal.signal(signal.SIGINT, lambda *_: loop.call_soon_threadsafe(loop.stop))
    server.start()
    url = f"http://{host}:{port}/"
    announce(url)
    if show:  # a browser in the terminal would otherwise hold the server up
        server.io_loop.run_in_executor(None, webbrowser.open, url)
    server.io_loop.start()
    server.stop()


def _is_news(record: logging.LogRecord) -> bool:
    """A tab may close while a picture is on its way. That is no fault."""
    error = record.exc_info[1] if record.exc_info else None
    return not isinstance(error, WebSocketClosedError | StreamClosedError)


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
