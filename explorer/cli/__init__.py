"""The `prefmap` command. Each command imports its libraries when it runs, so --help is instant."""

import atexit
import gc
import io
import re
import sys

import click

from explorer.cli.bench import bench
from explorer.cli.datasets import datasets
from explorer.cli.figure import figure
from explorer.cli.report import report
from explorer.cli.serve import serve
from explorer.cli.strategies import list_strategies
from explorer.cli.suggest import suggest
from explorer.settings import as_flag, respelt
from explorer.settings.errors import printable
from strategies.errors import PrefmapError

INTERRUPTED = 130


@click.group(
    commands=[serve, figure, bench, report, suggest, datasets, list_strategies],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="prefmap")
def prefmap() -> None:
    """See where active-learning strategies want to query, and which suits your data."""


def main() -> None:
    """Run the command. A user's mistake ends in a line or two, without a traceback."""
    atexit.register(gc.freeze)  # else Python spends 0.3 s on taking the libraries apart
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a terminal may lack a user's letters
    try:
        sys.exit(prefmap.main(prog_name="prefmap", standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as request:
        click.echo(request.format_message())
    except click.ClickException as mistake:
        context = getattr(mistake, "ctx", None)
        cure = f" See '{context.command_path} --help'." if context else ""
        message = " ".join(mistake.format_message().split())
        if message.startswith("Got unexpected extra"):
            message += ". Write a list without spaces, and a name with spaces in quotes."
        _fail(message + cure, 2)
    except click.Abort:
        _fail("Interrupted.", INTERRUPTED)
    except (PrefmapError, OSError) as mistake:
        _fail(str(mistake), 1)


def _fail(message: str, status: int) -> None:
    # The libraries' messages repeat a user's value whole, however long or odd it is.
    short = re.sub(r"(\S{150})\S{3,}(\S{100})", r"\1…\2", respelt(message, as_flag))
    click.echo("prefmap: " + "\n".join(map(printable, short.split("\n"))), err=True)
    sys.exit(status)
