"""What a report says, section by section."""

from collections.abc import Callable
from statistics import fmean, median

from explorer.benchmark import (
    BASELINE,
    BENCHMARK_SETTINGS,
    ORIGINALS,
    SIGNIFICANCE,
    SetSummary,
    Summary,
)
from explorer.benchmark.coverage import MOST_NAMES
from explorer.report.document import Bold, Grid, Row, Section, p_value
from explorer.report.verdict import verdict
from explorer.settings import OPTIONS, spell
from explorer.wording import counted, listed


def scope(summary: Summary) -> str:
    """What was run, with every setting that is not the default."""
    fewest, most = min(s.trials for s in summary.sets), max(s.trials for s in summary.sets)
    trials = counted(most, "trial") if fewest == most else f"{fewest:,} to {most:,} trials"
    usual, used = spell(BENCHMARK_SETTINGS), spell(summary.settings)
    flags = [
        f"{OPTIONS[name].flag} {value}"
        for name, value in used.items()
        if value != usual.get(name) and name not in ("budget", "C", "seed")
    ]
    return (
        f"{counted(len(summary.sets), 'set')}, {trials}, budget {used['budget']}, "
        f"C = {used['C']}, seed {used['seed']}{''.join(f', {flag}' for flag in flags)}."
    )


def alc_section(summary: Summary) -> Section:
    names, sets = summary.strategies, summary.sets
    uneven = len({one.trials for one in sets}) > 1

    def row(label: str, entry: Callable[[str], str], majority: str = "", trials: str = "") -> Row:
        return (label, *[trials] * uneven, majority, *map(entry, names))

    def set_row(one: SetSummary) -> Row:
        def entry(name: str) -> str:
            return (Bold if name in one.best else str)(f"{one.alc[name]:.3f}")

        return row(one.name, entry, f"{one.majority_rate:.3f}", str(one.trials))

    def record_row(against: str, rivals: list[str]) -> Row:
        label = f"Win/tie/loss vs {against}"
        return row(label, lambda s: str(summary.record(s, against)) if s in rivals else "")

    footer = []
    if len(sets) > 1:
        majority = f"{fmean(one.majority_rate for one in sets):.3f}"
        footer.append(row("Mean", lambda s: f"{summary.mean_alc[s]:.3f}", majority))
    if len(names) > 1:
        footer.append(row("Average rank", lambda s: f"{summary.ranking.ranks[s]:.2f}"))
    if any(one.best for one in sets):
        if BASELINE in names:
            footer.append(record_row(BASELINE, [name for name in names if name != BASELINE]))
        pairs = [(new, old) for new, old in ORIGINALS.items() if {new, old} <= set(names)]
        footer += [record_row(old, [new]) for new, old in pairs]

    grid = Grid(row("Set", str, "majority", "trials"), [set_row(one) for one in sets], footer)
    reading = (
        f"ALC is the mean test {summary.measure} over the learning curve; "
        "majority is what always guessing the commoner class scores."
    )
    if any(one.best for one in sets):
        reading += " The best and those tied with it (paired t-test, 95%) are marked."
    paragraphs = [f"{scope(summary)} {reading}", *_caveats(summary), *summary.notes]
    return Section("alc", "Mean area under the learning curve (ALC)", paragraphs, grid)


def _caveats(summary: Summary) -> list[str]:
    if len(summary.strategies) < 2:
        return []
    caveats = []
    if single := [one.name for one in summary.sets if one.trials == 1]:
        where = f" on {listed(single, MOST_NAMES)}" if len(single) < len(summary.sets) else ""
        caveats.append(f"A single trial allows no test, so no win, tie or loss is counted{where}.")
    if identical := [one.name for one in summary.sets if one.identical]:
        caveats.append(f"All strategies have identical results on {listed(identical, MOST_NAMES)}.")
    return caveats


def ranks_section(summary: Summary) -> Section:
    ranking, title = summary.ranking, "Ranks across sets"
    if ranking.p is None or ranking.critical_difference is None:
        return Section("ranks", title, [ranking.untested])
    test = (
        f"Friedman's test over {len(summary.sets)} sets (chi-squared {ranking.statistic:.1f}, "
        f"{len(ranking.ranks) - 1} degrees of freedom, {p_value(ranking.p)})"
    )
    if ranking.p >= SIGNIFICANCE:
        return Section("ranks", title, [f"{test} finds no difference between the strategies."])

    def beaten_by(name: str) -> str:
        peers = {peer for group in ranking.groups if name in group for peer in group}
        behind = [s for s, r in ranking.ranks.items() if r > ranking.ranks[name] and s not in peers]
        return f"{name} ranks ahead of {listed(behind)}." if behind else ""

    leads = " ".join(filter(None, map(beaten_by, ranking.ranks)))
    paragraphs = [
        f"{test} finds that the strategies differ. By Nemenyi's test at 95%, two differ if their "
        f"average ranks lie at least {ranking.critical_difference:.2f} apart.",
        leads or "No two lie that far apart.",
    ]
    return Section("ranks", title, paragraphs)


def savings_section(summary: Summary) -> Section:
    names, sets, title = summary.strategies, summary.sets, "Label savings"
    if BASELINE not in names:
        return Section("savings", title, ["Savings are measured against random, which is absent."])

    def entry(one: SetSummary, name: str) -> str:
        needed = one.queries_needed[name]
        return "not reached" if needed is None else str(needed)

    def typical_saving(name: str) -> str:
        saved = [labels for one in sets if (labels := one.labels_saved(name)) is not None]
        return f"{median(saved):g}" if saved and name != BASELINE else ""

    def reached(name: str) -> str:
        return str(sum(one.queries_needed[name] is not None for one in sets))

    body = [
        (
            one.name,
            f"{one.majority_rate:.3f}",
            f"{one.curves[BASELINE].mean[-1]:.3f}",
            *(entry(one, name) for name in names),
        )
        for one in sets
    ]
    footer = [
        ("Sets where reached", "", "", *map(reached, names)),
        ("Median labels saved there", "", "", *map(typical_saving, names)),
    ]
    reading = (
        "Queries until a strategy's mean curve stays at or above the level at which random's ends. "
        "The saving is random's figure minus the strategy's."
    )
    emptied = [s.name for s in sets if len(s.curves[BASELINE].mean) <= summary.settings.budget]
    if emptied:
        reading += (
            f" On {listed(emptied, MOST_NAMES)} the pool runs out, so every strategy reaches "
            "the level by its last query."
        )
    return Section(
        "savings", title, [reading], Grid(("Set", "majority", "level", *names), body, footer)
    )


def cost_section(summary: Summary) -> Section:
    def row(label: str, combine: Callable[[list[float]], float]) -> Row:
        costs = ([one.seconds_per_query[s] for one in summary.sets] for s in summary.strategies)
        return (label, *(_milliseconds(combine(seconds)) for seconds in costs))

    body = [row(summary.sets[0].name, max)]
    if len(summary.sets) > 1:
        body = [row("Mean", fmean), row("Median set", median), row("Slowest set", max)]
    reading = "CPU milliseconds per query on one thread, with the model's fit and its test."
    return Section("cost", "Cost", [reading], Grid(("", *summary.strategies), body, []))


def answer_sections(summary: Summary) -> list[Section]:
    return [
        Section("answer", f"Which strategy suits {one.name}?", verdict(one, summary.measure))
        for one in summary.sets
        if one.dataset.kind == "own"
    ]


def _milliseconds(seconds: float) -> str:
    return f"{1000 * seconds:,.0f}" if seconds >= 0.1 else f"{1000 * seconds:.2f}"
