"""`prefmap serve`."""

from pathlib import Path

import click

from explorer.cli.flags import FLAG_ORDER, given, load_plugins, note, plugin_flag, setting_flags
from explorer.settings import UserError, View

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command()
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    metavar="N",
    help="Port to listen on; 0 for any that is free.  [default: 5006, if it is free]",
)
@click.option(
    "--address",
    default="127.0.0.1",
    show_default=True,
    metavar="HOST",
    help="Address to listen on. Anyone who can reach it can use the explorer.",
)
@click.option(
    "--origin",
    "origins",
    multiple=True,
    metavar="HOST",
    help="Behind a proxy: the host, with any port, that browsers ask for. May be repeated.",
)
@click.option("--prefix", metavar="PATH", help="Behind a proxy: the path to serve under.")
@click.option("--no-browser", is_flag=True, help="Only print the URL.")
@click.option("--results", type=_FILE, help="Show this results file, finished or still running.")
@click.option("--from", "figure", type=_FILE, help="Open on the view of this exported figure.")
@plugin_flag
@setting_flags(*(name for name in FLAG_ORDER if name != "trials"))
def serve(
    port: int | None,
    address: str,
    origins: tuple[str, ...],
    prefix: str | None,
    no_browser: bool,
    results: Path | None,
    figure: Path | None,
    plugins: tuple[Path, ...],
    **flags: str | None,
) -> None:
    """Open the explorer in a browser, on the view that the flags describe."""
    if not address.strip():  # to a socket, no address means every address
        raise UserError("--address is empty. Give one such as 127.0.0.1, or leave the flag out.")
    View().with_(**given(flags))  # a mistake is named before the libraries load

    import strategies
    from explorer.app import server
    from explorer.app.opening import launch_for

    listening = server.Listening(address, server.usable_port(address, port), origins, prefix)
    load_plugins(plugins)
    launch = launch_for(figure, results, given(flags), plugins)
    strategies.warm_up()

    def announce(url: str) -> None:
        click.echo(url)
        note("The explorer is running. Press Ctrl+C to stop it.")

    server.serve(launch, listening, announce, show=not no_browser)
