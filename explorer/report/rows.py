"""A report as rows: one for each set and strategy."""

from explorer.benchmark import SetSummary, Summary
from explorer.report.paper import Published
from explorer.settings import MEASURES
from explorer.spreadsheet import csv_text


def as_csv(summary: Summary, against: str | None, published: Published | None) -> str:
    rows = as_rows(summary, against, published)
    return csv_text(list(rows[0]), ([_short(value) for value in row.values()] for row in rows))


def as_rows(
    summary: Summary, against: str | None = None, published: Published | None = None
) -> list[dict[str, object]]:
    rows = []
    for one in summary.sets:
        for name in summary.strategies:
            rows.append(row := _row(summary, one, name))
            if against:
                gap = one.difference(name, against) if name != against else None
                row["against"] = summary.title(against)
                row |= {"vs_against": gap and gap.outcome, "p_vs_against": gap and gap.p}
            if published is not None:
                row["paper_alc"] = published.get((one.name, name))
    return rows


def _row(summary: Summary, one: SetSummary, name: str) -> dict[str, object]:
    base, saving = one.baselines.get(name), one.saving(name)
    gap = one.difference(name) if base else None
    has_level = base or name in one.baselines.values()
    return {
        "dataset": summary.title(one.name),
        "strategy": summary.title(name),
        "trials": one.trials,
        "alc": one.alc[name],
        "alc_sd": one.alc_sd.get(name),
        "best": int(name in one.best) if one.best else None,
        "vs_random": gap and gap.outcome,
        "p_vs_random": gap and gap.p,
        "final": float(one.curves[name].mean[-1]),
        "majority_rate": one.chance,
        "queries_needed": one.queries_needed(name) if has_level else None,
        "labels_saved": saving and saving.labels,
        "cpu_seconds_per_query": one.seconds_per_query[name],
        "measure": MEASURES[summary.measure],
        "beats_random": int(name in one.winners),
        "labels_saved_low": saving and saving.low,
        "labels_saved_high": saving and saving.high,
        "baseline": base and summary.title(base),
        "queries": int(one.counts[name][-1]),
        "label": one.dataset.label or None,
        "prefmap_versions": " and ".join(summary.computed_by),
    }


def _short(value: object) -> object:
    return float(f"{value:.12g}") if isinstance(value, float) else value
