"""`prefmap suggest`: the rows of a partly labelled table to label next."""

import sys
from contextlib import redirect_stdout
from pathlib import Path

import click

from explorer.cli.flags import given, load_plugins, note, plugin_flag, setting_flags
from explorer.settings import TABLE_SETTINGS


@click.command()
@click.argument("file")
@click.option("-n", default="10", metavar="N", help="How many rows.  [default: 10]")
@click.option(
    "--strategy",
    metavar="NAME",
    help="How to choose.  [default: tutor, or margin with another model]",
)
@click.option(
    "-o", "--out", metavar="FILE", help="Write the rows here.  [default: standard output]"
)
@click.option(
    "--predictions", metavar="FILE", help="Write each row's predicted class and probabilities here."
)
@setting_flags(*TABLE_SETTINGS)
@setting_flags("model", "C", "scaling", "features", "candidates", "seed")
@plugin_flag
def suggest(
    file: str,
    n: str,
    strategy: str | None,
    out: str | None,
    predictions: str | None,
    plugins: tuple[Path, ...],
    **flags: str | None,
) -> None:
    """Print the rows to label next, as CSV, from those whose label is empty.

    Fill in their labels in your own file, and run it again. It never writes to that file.
    """
    from explorer.suggest import check_destinations, find_suggestion

    check_destinations(file, out=out, predictions=predictions)
    load_plugins(plugins)
    with redirect_stdout(sys.stderr):  # what a plug-in prints must not mix with the results
        found = find_suggestion(file, n, strategy, given(flags), note)
    if predictions is not None:
        found.save_predictions(predictions)
    if out is None:
        click.echo(found.csv().encode(errors="replace"), nl=False)
    else:
        found.save(out)
