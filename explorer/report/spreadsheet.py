"""A report as CSV: one row for each set and strategy."""

from explorer.benchmark import BASELINE, SetSummary, Summary
from explorer.report.paper import Published
from explorer.spreadsheet import csv_text


def as_csv(summary: Summary, published: Published | None) -> str:
    rows = [_row(one, name, summary.measure) for one in summary.sets for name in one.alc]
    if published is not None:
        pairs = ((one.name, name) for one in summary.sets for name in one.alc)
        rows = [row | {"paper_alc": published.get(p)} for row, p in zip(rows, pairs, strict=True)]
    return csv_text(list(rows[0]), ([_short(value) for value in row.values()] for row in rows))


def _row(one: SetSummary, name: str, measure: str) -> dict[str, object]:
    gap = one.difference(name) if BASELINE in one.alc and name != BASELINE else None
    return {
        "dataset": one.name,
        "strategy": name,
        "trials": one.trials,
        "alc": one.alc[name],
        "alc_sd": float(one.trial_alc[name].std(ddof=1)) if one.trials > 1 else None,
        "best": int(name in one.best) if one.best else None,
        "vs_random": gap and gap.outcome,
        "p_vs_random": gap and gap.p,
        "final": float(one.curves[name].mean[-1]),
        "majority_rate": one.majority_rate,
        "queries_needed": one.queries_needed.get(name),
        "labels_saved": one.labels_saved(name),
        "cpu_seconds_per_query": one.seconds_per_query[name],
        "measure": measure,
    }


def _short(value: object) -> object:
    return float(f"{value:.12g}") if isinstance(value, float) else value
