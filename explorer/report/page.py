"""A report as one HTML page that needs no other file, or as part of a notebook's page."""

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np

from explorer.benchmark import SetSummary, Summary
from explorer.report.document import Bold, Section
from explorer.report.sections import scope
from explorer.settings import MEASURES, Display

if TYPE_CHECKING:
    import jinja2

# A panel's own units, fine enough for whole numbers.
WIDTH, HEIGHT = 1000, 700
# More bands than this blur into grey.
MOST_BANDS = 6


def as_html(summary: Summary, sections: Sequence[Section]) -> str:
    from explorer.figures import palette

    shown = list(sections)
    banded = len(summary.strategies) <= MOST_BANDS and any(one.trials > 1 for one in summary.sets)
    panels = [_panel(one, banded) for one in summary.sets]
    reading = (
        f"Mean test {MEASURES[summary.measure]} against queries{', with 95% bands' * banded}. "
        + "A dotted line is what guessing scores. " * any(p["chance"] is not None for p in panels)
        + "Point at a curve or a name to single it out."
    )
    before_savings = [section.topic for section in sections].index("savings")
    shown.insert(before_savings, Section("curves", "Learning curves", [reading]))
    kinds = ["ranks"] * (len(summary.strategies) > 1) + ["cost"]
    return _template("page.html").render(
        summary=summary,
        scope=scope(summary),
        sections=shown,
        figures={kind: _figure(kind, summary) for kind in kinds},
        colours=palette.strategy_colours(summary.strategies),
        panels=panels,
    )


def as_fragment(sections: Sequence[Section]) -> str:
    return _template("notebook.html").render(sections=sections)


@cache
def _template(name: str) -> "jinja2.Template":
    import jinja2

    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("explorer.report", "templates"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.tests["bold"] = lambda entry: isinstance(entry, Bold)
    templates.globals |= {"WIDTH": WIDTH, "HEIGHT": HEIGHT}
    return templates.get_template(name)


def _panel(one: SetSummary, banded: bool) -> dict[str, Any]:
    """One set's curves as bare SVG paths: matplotlib's are twenty times as large, and slow."""
    from matplotlib.ticker import MaxNLocator

    ends = [(c.low, c.high) if banded else (c.mean,) for c in one.curves.values()]
    values = np.concatenate([end for pair in ends for end in pair])
    rounded = MaxNLocator(6, steps=[1, 2, 5, 10])  # each of these steps lands on 1
    ticks = rounded.tick_values(max(values.min() - 1e-3, 0), min(values.max() + 1e-3, 1))

    def heights(scores: Any) -> Any:
        return np.rint(HEIGHT * (ticks[-1] - scores) / np.ptp(ticks)).astype(int)

    def across(counts: Any) -> Any:
        return np.rint(WIDTH * counts / max(one.queries, 1)).astype(int)

    def path(counts: Any, scores: Any) -> str:
        first, *moves = np.diff([across(counts), heights(scores)], prepend=0).T.tolist()
        return f"M{first[0]} {first[1]}l" + " ".join(f"{x} {y}" for x, y in moves)

    marks = MaxNLocator(5, steps=[1, 2, 5, 10], integer=True).tick_values(0, one.queries)
    return {
        "name": one.name,
        "x": [(across(mark), f"{mark:g}") for mark in marks if 0 <= mark <= one.queries],
        "y": [(heights(tick), f"{tick:.4g}") for tick in ticks],
        "chance": heights(one.chance) if ticks[0] <= one.chance <= ticks[-1] else None,
        "lines": {name: path(c.counts, c.mean) for name, c in one.curves.items()},
        "bands": {
            name: path(np.r_[c.counts, c.counts[::-1]], np.r_[c.high, c.low[::-1]])
            for name, c in one.curves.items()
            if banded
        },
    }


def _figure(kind: str, summary: Summary) -> tuple[str, str]:
    """An <svg> element, without a recipe, and its caption."""
    from explorer.figures import KINDS
    from explorer.figures.files.rendering import still  # the other formats need no matplotlib

    content = KINDS[kind].build(
        summary, Display(width="page", rename=tuple(summary.titles.items()))
    )
    svg = still(content.frames[0].figure(), "svg").decode()
    return svg[svg.index("<svg") :], content.caption
