"""One strategy, such as a paper's own, against each of the others."""

import numpy as np

from explorer.benchmark import Summary, statistics
from explorer.report.document import Row, Section, Tabular, signed

# With fewer, the signed-rank test cannot reach 5%.
FEWEST_SETS = 6


def against_section(summary: Summary, own: str) -> Section:
    sets, title = summary.sets, summary.title
    others = [name for name in summary.strategies if name != own]
    gaps = {name: np.array([one.alc[own] - one.alc[name] for one in sets]) for name in others}
    if len(sets) == 1:
        test = "p is from the paired t-test over the trials"
        tested = {name: sets[0].difference(own, name).p for name in others}
    else:
        test = f"p is from Wilcoxon's signed-rank test over the {len(sets)} sets"
        test += f", which needs {FEWEST_SETS} to find a difference" * (len(sets) < FEWEST_SETS)
        tested = {name: statistics.signed_rank_p(gaps[name]) for name in others}
    plain = {name: p for name, p in tested.items() if p is not None}
    adjusted = statistics.holm(plain)

    def figure(p: float | None) -> str:
        return "" if p is None else "< 0.001" if p < 0.001 else f"{p:.3f}"

    body: list[Row] = [
        (
            title(name),
            str(summary.record(own, name)),
            signed(float(gaps[name].mean())),
            figure(plain.get(name)),
            figure(adjusted.get(name)),
        )
        for name in others
    ]
    reading = (
        f"The sets that {title(own)} wins, ties and loses against each other strategy (paired "
        f"t-test, 95%), and its mean lead in ALC. {test}. Holm's p allows for the number of tests."
    )
    tabular = Tabular(("Against", "Win/tie/loss", "ALC lead", "p", "Holm's p"), body, [])
    return Section("against", f"{title(own)} against the others", [reading], tabular)
