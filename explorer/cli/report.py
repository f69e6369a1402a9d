"""`prefmap report`: a results file as tables and words."""

from pathlib import Path

import click

from explorer.cli.flags import note, with_flags
from explorer.settings import View


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option(
    "--format",
    type=click.Choice(["text", "markdown", "latex", "csv", "html"], case_sensitive=False),
    default="text",
    show_default=True,
    help="How the report is written to standard output.",
)
@click.option("--against-paper", is_flag=True, help="Set the 2016 paper's figures beside ours.")
@click.option("--balanced", is_flag=True, help="Judge by balanced accuracy, for a rare class.")
@click.option("--dataset", metavar="A,B", help="Report only these sets or suites.")
@click.option("--strategies", metavar="A,B", help="Compare only these strategies, in this order.")
@click.option("--trials", metavar="N", help="Use only the first N trials.")
def report(
    file: Path, format: str, against_paper: bool, balanced: bool, **narrowing: str | None
) -> None:
    """Report on a results file, finished or not."""
    view = with_flags(View(), narrowing)
    chosen = {name: view[name] for name, text in narrowing.items() if text is not None}

    from explorer.benchmark import narrowed, read_results, summarise
    from explorer.report import render

    results = narrowed(read_results(file), None, chosen)
    summary = summarise(results, balanced=balanced)
    text = render(summary, format, against_paper=against_paper)
    # All but the terminal's text are files, which are UTF-8 whatever the locale.
    click.echo(text if format == "text" else text.encode(), nl=False)
    if format == "csv":
        for sentence in summary.notes:
            note(sentence)
