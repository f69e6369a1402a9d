"""Our figures beside Table II of Yang and Loog (2016)."""

from dataclasses import replace
from statistics import fmean

from explorer.benchmark import BENCHMARK_SETTINGS, Summary
from explorer.data import published_alc
from explorer.report.document import Section, Tabular, signed
from explorer.settings import UserError, named

NEAR = 0.03
LARGEST_GAPS = 5

Published = dict[tuple[str, str], float]


def published_for(summary: Summary) -> Published:
    """The paper's ALC for each set and strategy that both it and the summary have."""
    if summary.measure != "accuracy":
        raise UserError(
            f"The paper gives plain accuracy. Judge by {named('measure', 'accuracy')}, "
            f"or drop {named('against_paper')}."
        )
    table = published_alc()
    published = {
        (one.name, strategy): table[one.name][strategy]
        for one in summary.sets
        for strategy in summary.strategies
        if one.dataset.kind == "catalogue" and strategy in table.get(one.name, {})
    }
    if not published:
        raise UserError(
            "The paper has no figure for these sets and strategies. "
            f"Drop {named('against_paper')}, or run 'prefmap bench paper'."
        )
    return published


def paper_section(summary: Summary) -> Section:
    published = published_for(summary)
    title = summary.title
    alc = {one.name: one.alc for one in summary.sets}
    sets, names = (list(dict.fromkeys(part)) for part in zip(*published, strict=True))
    gaps = {(s, name): alc[s][name] - theirs for (s, name), theirs in published.items()}

    def means(among: list[str], name: str) -> str:
        ours, theirs = fmean(alc[s][name] for s in among), fmean(published[s, name] for s in among)
        return f"{ours:.3f} ({theirs:.3f})"

    body = [(title(s), *(means([s], name) for name in names)) for s in sets]
    footer = [
        ("Mean", *(means(sets, name) for name in names)),
        ("Mean gap", *(signed(fmean(gaps[s, name] for s in sets)) for name in names)),
        ("Mean absolute gap", *(f"{fmean(abs(gaps[s, n]) for s in sets):.3f}" for n in names)),
    ]
    sizes = [abs(gap) for gap in gaps.values()]
    largest = sorted(gaps, key=lambda pair: -abs(gaps[pair]))[:LARGEST_GAPS]
    paragraphs = [
        "Our ALC, with that of Table II of Yang and Loog (2016) in brackets. "
        f"The mean absolute gap is {fmean(sizes):.4f}, and {sum(size <= NEAR for size in sizes)} "
        f"of {len(sizes)} figures lie within {NEAR}.",
        "Largest gaps, ours minus the paper's: "
        + ", ".join(f"{title(name)} on {title(s)} {signed(gaps[s, name])}" for s, name in largest)
        + ".",
    ]
    if replace(summary.settings, seed=BENCHMARK_SETTINGS.seed) != BENCHMARK_SETTINGS:
        paragraphs.append("These settings are not the defaults, which follow the paper's protocol.")
    tabular = Tabular(("Set", *map(title, names)), body, footer)
    return Section("paper", "Against the paper", paragraphs, tabular)
