"""`prefmap report`: a results file as tables and words."""

from pathlib import Path

import click

from explorer.cli.flags import given, note, setting_flags
from explorer.settings import View


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option(
    "-o",
    "--out",
    metavar="FILE",
    type=click.Path(dir_okay=False, readable=False, path_type=Path),
    help="Write it to this .txt, .md, .tex, .csv or .html file.  [default: standard output]",
)
@click.option(
    "--format",
    type=click.Choice(["text", "markdown", "latex", "csv", "html"], case_sensitive=False),
    help="How the report is written.  [default: by the ending of --out, or text]",
)
@click.option("--against", metavar="NAME", help="Test this strategy against each of the others.")
@click.option("--against-paper", is_flag=True, help="Set the 2016 paper's figures beside ours.")
@click.option("--sd", is_flag=True, help="Show each ALC ± its standard deviation over the trials.")
@setting_flags("measure", "rename")
@click.option("--dataset", metavar="A,B", help="Report only these sets or suites, in this order.")
@click.option("--strategies", metavar="A,B", help="Compare only these strategies, in this order.")
@click.option("--trials", metavar="N", help="Use only the first N trials.")
@click.option("--budget", metavar="N", help="Judge only the first N queries of each run.")
def report(
    file: Path,
    out: Path | None,
    format: str | None,
    against: str | None,
    against_paper: bool,
    sd: bool,
    **flags: str | None,
) -> None:
    """Report on a results file, finished or not."""
    view = View().with_(**given(flags | {"against": against}))

    from explorer.benchmark import narrowed, read_results, summarise
    from explorer.report.formats import format_for, render, save_report

    format = format_for(out, format)
    results = narrowed(read_results(file), None, given(flags))
    summary = summarise(results, view["measure"], view["rename"])
    text = render(summary, format, against=against, against_paper=against_paper, sd=sd)
    if out:
        save_report(text, out)
    else:  # all but the terminal's text are files, which are UTF-8 whatever the locale
        click.echo(text if format == "text" else text.encode(), nl=False)
    if format == "csv":
        for sentence in summary.notes:
            note(sentence)
