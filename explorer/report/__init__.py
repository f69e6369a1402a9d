"""A benchmark's summary as text, Markdown, LaTeX, CSV or one HTML page."""

from explorer.benchmark import Summary
from explorer.report.latex import as_latex
from explorer.report.paper import paper_section, published_for
from explorer.report.sections import (
    alc_section,
    answer_sections,
    cost_section,
    ranks_section,
    savings_section,
)
from explorer.report.spreadsheet import as_csv
from explorer.report.text import as_markdown, as_text
from explorer.report.verdict import verdict
from explorer.settings import UserError, unknown_name

__all__ = ["brief", "render", "verdict"]


def render(summary: Summary, format: str = "text", *, against_paper: bool = False) -> str:
    """The whole report, as text, markdown, latex, csv or html."""
    _require_results(summary)
    if format == "csv":
        return as_csv(summary, published_for(summary) if against_paper else None)
    sections = [
        alc_section(summary),
        *([paper_section(summary)] if against_paper else []),
        ranks_section(summary),
        savings_section(summary),
        cost_section(summary),
        *answer_sections(summary),
    ]
    if format == "html":
        from explorer.report.page import as_html  # loads matplotlib

        return as_html(summary, sections)
    writers = {"text": as_text, "markdown": as_markdown, "latex": as_latex}
    if format not in writers:
        raise unknown_name("format", format, [*writers, "csv", "html"])
    return writers[format](sections)


def brief(summary: Summary) -> str:
    """The ALC table and the answer for each of the user's files, as text."""
    _require_results(summary)
    return as_text([alc_section(summary), *answer_sections(summary)])


def _require_results(summary: Summary) -> None:
    if not summary.sets:
        raise UserError(" ".join(["There is nothing to report yet.", *summary.notes]))
