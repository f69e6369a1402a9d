"""A report as one HTML page that needs no other file."""

from collections.abc import Sequence
from dataclasses import replace

import jinja2

from explorer.benchmark import Summary
from explorer.figures import KINDS
from explorer.report.document import Bold, Section
from explorer.report.sections import scope

SETS_IN_A_FIGURE = 12


def as_html(summary: Summary, sections: Sequence[Section]) -> str:
    figures = {
        "curves": [
            _figure("curves", replace(summary, sets=summary.sets[first : first + SETS_IN_A_FIGURE]))
            for first in range(0, len(summary.sets), SETS_IN_A_FIGURE)
        ],
        "ranks": [_figure("ranks", summary)] if len(summary.strategies) > 1 else [],
        "cost": [_figure("cost", summary)],
    }
    before_savings = [section.topic for section in sections].index("savings")
    shown = list(sections)
    shown.insert(before_savings, Section("curves", "Learning curves", []))

    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("explorer.report", "."),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.tests["bold"] = lambda entry: isinstance(entry, Bold)
    return templates.get_template("page.html").render(
        scope=scope(summary), sections=shown, figures=figures, versions=summary.versions
    )


def _figure(kind: str, summary: Summary) -> tuple[str, str]:
    """An <svg> element, without a recipe, and its caption."""
    from explorer.figures.files.rendering import still  # the other formats need no matplotlib

    content = KINDS[kind].build(summary, "page")
    svg = still(content.frames[0].figure(), "svg").decode()
    return svg[svg.index("<svg") :], content.caption
