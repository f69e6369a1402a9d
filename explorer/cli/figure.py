"""`prefmap figure`: export a figure, or remake one from its recipe."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from explorer import figures
from explorer.cli.flags import FLAG_ORDER, given, load_plugins, note, plugin_flag, setting_flags
from explorer.figures.files import destination
from explorer.figures.files.formats import format_of
from explorer.figures.keywords import unused
from explorer.progress import progress_display
from explorer.settings import OPTIONS, UserError, View, quote

_KINDS = "\n".join(f"{name:13}{kind.about}" for name, kind in figures.KINDS.items())
_HELP = f"Export a figure for a paper, and print a caption for it. KIND is one of:\n\n\b\n{_KINDS}"


@click.command(help=_HELP, short_help="Export a figure for a paper, or remake one.")
@click.argument("kind", required=False, metavar="[KIND]")
@click.option(
    "-o",
    "--out",
    metavar="FILE",
    help="The .pdf, .svg, .png or .html to write, or a .gif of a run.",
)
@click.option("--from", "old", metavar="FILE", help="Remake this figure. Other flags change it.")
@click.option("--data-out", metavar="FILE.csv", help="Save the numbers behind the figure too.")
@click.option("--results", metavar="FILE", help="The benchmark behind curves, ranks, cost, sweep.")
@plugin_flag
@setting_flags(*FLAG_ORDER)
def figure(
    kind: str | None,
    out: str | None,
    old: str | None,
    data_out: str | None,
    plugins: Sequence[Path],
    **flags: Any,
) -> None:
    if kind is None and old is None:
        raise UserError(f"Name a kind of figure ({', '.join(figures.KINDS)}), or give --from FILE.")
    if out is None:
        raise UserError("Name the file to write, as in -o figure.pdf.")
    settings = given(flags)
    View().with_(**{name: settings[name] for name in settings if name in OPTIONS})
    target = destination.for_figure(out)
    if data_out is not None:
        destination.for_numbers(data_out)
    load_plugins(plugins)
    if flags["against"] is not None:
        import strategies

        strategies.get(flags["against"])

    with progress_display() as show:
        options: dict[str, Any] = {"progress": show, "tell": note, "format": format_of(out)}
        if old is None:
            picture = figures.prepare(str(kind), **options | settings)
        else:
            picture = figures.remake(old, kind, **options | settings)
        for message in (*unused(picture.recipe.kind, settings), *picture.failures.values()):
            note(message)
        failed = ", ".join(picture.failures)
        if failed and target.exists():
            raise UserError(f"{quote(out)} is left as it was. Mend {failed}, or leave it out.")
        picture.save(out, data_out)
    click.echo(picture.caption)
    if failed:
        raise UserError(f"{quote(out)} was drawn without {failed}.")
