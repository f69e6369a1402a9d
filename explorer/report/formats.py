"""Putting a report together in one of its formats."""

import re
from pathlib import Path

from explorer.benchmark import Summary
from explorer.benchmark.results import as_held
from explorer.report.against import against_section
from explorer.report.document import Section
from explorer.report.latex import as_latex
from explorer.report.page import as_fragment, as_html
from explorer.report.paper import paper_section, published_for
from explorer.report.rows import as_csv
from explorer.report.sections import (
    alc_section,
    answer_sections,
    cost_section,
    ranks_section,
    savings_section,
)
from explorer.report.text import as_markdown, as_text
from explorer.saving import save
from explorer.settings import OPTIONS, UserError, as_flag, named, respelt, unknown_name

FORMAT_OF_ENDING = {
    ".txt": "text",
    ".md": "markdown",
    ".tex": "latex",
    ".csv": "csv",
    ".html": "html",
    ".htm": "html",
}
_REPORT_START = re.compile(
    rb"dataset,strategy,trials,alc,|.{0,500}(Mean area under the learning|>prefmap benchmark<)",
    re.DOTALL,
)


def render(
    summary: Summary,
    format: str = "text",
    *,
    against: str | None = None,
    against_paper: bool = False,
    sd: bool = False,
) -> str:
    """The whole report, as text, markdown, latex, csv or html.

    `against` names a strategy to set against each of the others. `sd` adds each ALC's spread.
    """
    require_results(summary)
    if format not in FORMAT_OF_ENDING.values():
        raise unknown_name("format", format, FORMAT_OF_ENDING.values())
    against = against and as_held("strategy", against, summary.strategies)
    if format == "csv":
        return as_csv(summary, against, published_for(summary) if against_paper else None)
    sections = [
        alc_section(summary, sd=sd),
        *([against_section(summary, against)] if against else []),
        *([paper_section(summary)] if against_paper else []),
        ranks_section(summary),
        savings_section(summary),
        cost_section(summary),
        *answer_sections(summary),
    ]
    sections = _in_flags(sections)
    if format == "html":
        return as_html(summary, sections)
    return {"text": as_text, "markdown": as_markdown, "latex": as_latex}[format](sections)


def brief(summary: Summary, *, html: bool = False) -> str:
    """The ALC table and the answer for each of the user's tables: as text, or for a notebook."""
    require_results(summary)
    sections = [alc_section(summary), *answer_sections(summary)]
    return as_fragment(sections) if html else as_text(_in_flags(sections))


def format_for(out: Path | None, format: str | None) -> str:
    """The format that was named, or else the one that the file's ending stands for."""
    if format or out is None:
        return format or "text"
    if out.suffix.lower() not in FORMAT_OF_ENDING:
        raise UserError(
            f"The ending of {out.name} names no format. "
            f"Use {', '.join(FORMAT_OF_ENDING)}, or give {named('format')}."
        )
    return FORMAT_OF_ENDING[out.suffix.lower()]


def save_report(report: str, out: Path) -> None:
    save(report, out, "a report", _REPORT_START)


def require_results(summary: Summary) -> None:
    if not summary.sets:
        raise UserError(" ".join(["There is nothing to report yet.", *summary.notes]))


def _in_flags(sections: list[Section]) -> list[Section]:
    """A report is the same file whoever asks for it, so it names settings as the command does."""

    def spell(setting: str, value: str | None) -> str:
        is_ours = value is not None or setting in OPTIONS
        return as_flag(setting, value) if is_ours else named(setting)  # part of a user's name

    return [
        s._replace(
            paragraphs=[respelt(text, spell) for text in s.paragraphs],
            headline=respelt(s.headline, spell),
        )
        for s in sections
    ]
