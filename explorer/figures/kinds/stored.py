"""Figures of a benchmark, and what a recipe keeps of its results file."""

import hashlib
from collections.abc import Callable, Mapping
from typing import Any

from explorer.benchmark import Results, narrowed, summarise
from explorer.figures.kinds import KINDS
from explorer.figures.kinds.captions import checked_rename
from explorer.figures.kinds.content import Content
from explorer.settings import OPTIONS, UserError, View


def from_results(
    kind: str,
    whole: Results,
    view: View | None,
    settings: Mapping[str, Any],
    tell: Callable[[str], None],
) -> tuple[Content, View, Results]:
    """The figure, the view that remakes it, and the part of the results that it shows."""
    stored = narrowed(whole, view, settings)
    asked = (view or View()).with_(**settings)
    shown = View(run=stored.settings).with_(
        **{name: asked[name] for name in KINDS[kind].settings if OPTIONS[name].group == "display"}
    )
    # The lines of a sweep go by their strategies' bare names.
    bare = [name.partition("[")[0] for name in whole.strategies] * (kind == "sweep")
    names = list(dict.fromkeys([*whole.strategies, *bare]))
    rename = checked_rename(shown.display, names, [*whole.datasets], strict="rename" in settings)
    shown = shown.with_(rename=rename)
    summary = summarise(stored, shown.display.measure)
    if not summary.sets:
        raise UserError(" ".join(["There is nothing to draw yet.", *summary.notes]))
    content = KINDS[kind].build(summary, shown.display)
    for sentence in summary.notes:
        tell(sentence)
    shown = shown.with_(
        dataset=list(stored.datasets),
        strategies=list(stored.strategies),
        trials=max(stored.planned.values()),
        measure=summary.measure,
        **content.settled,
    )
    return content, shown, stored


def results_hash(results: Results) -> str:
    """Of these cells alone, so that a file may grow without outdating its figures."""
    digest = hashlib.sha256()
    for key in sorted(results.cells):
        cell = results.cells[key]
        digest.update(ascii((tuple(key), cell.cpu_seconds)).encode())
        digest.update(cell.accuracy.astype("<f8").tobytes())
    return digest.hexdigest()
