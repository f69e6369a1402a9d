"""What a report says, section by section."""

from collections.abc import Callable
from statistics import fmean, median

from explorer.benchmark import BENCHMARK_SETTINGS, ORIGINALS, SIGNIFICANCE, SetSummary, Summary
from explorer.benchmark.coverage import MOST_NAMES
from explorer.report.answer import answer
from explorer.report.document import Bold, Row, Section, Tabular, p_value
from explorer.settings import MEASURES, OPTIONS, spell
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
    budget = f"budget {used['budget']}"
    if short := [one for one in summary.sets if one.queries < summary.settings.budget]:
        ends = listed((f"{one.queries} on {summary.title(one.name)}" for one in short), 3)
        budget += f" (but the pool runs out after {ends})"
    return (
        f"{counted(len(summary.sets), 'set')}, {trials}, {budget}, "
        f"C = {used['C']}, seed {used['seed']}{''.join(f', {flag}' for flag in flags)}."
    )


def alc_section(summary: Summary, *, sd: bool = False) -> Section:
    names, sets, title = summary.strategies, summary.sets, summary.title
    uneven = len({one.trials for one in sets}) > 1

    def row(label: str, entry: Callable[[str], str], chance: str = "", trials: str = "") -> Row:
        return (label, *[trials] * uneven, chance, *map(entry, names))

    def set_row(one: SetSummary) -> Row:
        def entry(name: str) -> str:
            spread = f" ± {one.alc_sd[name]:.3f}" if sd and one.alc_sd else ""
            return (Bold if name in one.best else str)(f"{one.alc[name]:.3f}{spread}")

        return row(title(one.name), entry, f"{one.chance:.3f}", str(one.trials))

    def record_row(against: str, rivals: dict[str, str]) -> Row:
        label = f"Win/tie/loss vs {title(against)}"
        return row(label, lambda s: str(summary.record(s, rivals[s])) if s in rivals else "")

    footer = []
    if len(sets) > 1:
        chance = f"{fmean(one.chance for one in sets):.3f}"
        footer.append(row("Mean", lambda s: f"{summary.mean_alc[s]:.3f}", chance))
    if len(names) > 1:
        footer.append(row("Average rank", lambda s: f"{summary.ranking.ranks[s]:.2f}"))
    tested = any(one.best for one in sets)
    if tested:
        if summary.baselines:
            footer.append(record_row("random", summary.baselines))
        pairs = [(new, old) for new, old in ORIGINALS.items() if {new, old} <= set(names)]
        footer += [record_row(old, {new: old}) for new, old in pairs]

    guess, meaning = "chance", "guessing"
    if summary.measure == "accuracy":
        guess, meaning = "majority", "always guessing the commonest class"
    tabular = Tabular(row("Set", title, guess, "trials"), [set_row(one) for one in sets], footer)
    reading = (
        f"ALC is the mean test {MEASURES[summary.measure]} over the learning curve"
        + ", ± its standard deviation over the trials" * sd
        + f"; {guess} is what {meaning} scores."
        + " The best and those tied with it (paired t-test, 95%, uncorrected) are marked." * tested
    )
    if len(set(summary.baselines.values())) > 1:
        reading += " Each strategy is tested against random with the same model, C and batch."
    paragraphs = [f"{scope(summary)} {reading}", *_caveats(summary), *summary.notes]
    return Section("alc", "Mean area under the learning curve (ALC)", paragraphs, tabular)


def _caveats(summary: Summary) -> list[str]:
    caveats, title = [], summary.title
    own = [one for one in summary.sets if one.dataset.kind == "own" and one.trials > 1]
    if blank := [title(one.name) for one in own if not one.above_chance]:
        caveats.append(f"No strategy learns more than chance on {listed(blank, MOST_NAMES)}.")
    if len(summary.strategies) < 2:
        return caveats
    if single := [title(one.name) for one in summary.sets if one.trials == 1]:
        where = f" on {listed(single, MOST_NAMES)}" if len(single) < len(summary.sets) else ""
        caveats.append(f"A single trial allows no test, so no win, tie or loss is counted{where}.")
    if identical := [title(one.name) for one in summary.sets if one.identical]:
        caveats.append(f"All strategies have identical results on {listed(identical, MOST_NAMES)}.")
    if any(len({len(counts) for counts in one.counts.values()}) > 1 for one in summary.sets):
        caveats.append(
            "A curve has a point for each round, so in larger batches its start weighs more."
        )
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
        others = listed(map(summary.title, behind), MOST_NAMES) if behind else ""
        return others and f"{summary.title(name)} ranks ahead of {others}."

    leads = " ".join(filter(None, map(beaten_by, ranking.ranks)))
    paragraphs = [
        f"{test} finds that the strategies differ. By Nemenyi's test at 95%, two differ if their "
        f"average ranks lie at least {ranking.critical_difference:.2f} apart.",
        leads or "No two lie that far apart.",
    ]
    return Section("ranks", title, paragraphs)


def savings_section(summary: Summary) -> Section:
    names, sets, title = list(summary.baselines), summary.sets, "Label savings"
    if not names:
        return Section("savings", title, ["Savings need random and at least one other strategy."])

    def entry(one: SetSummary, name: str) -> str:
        saving = one.saving(name)
        return f"{saving.labels} ({saving.low} to {saving.high})" if saving else "no clear saving"

    body = [(summary.title(one.name), *(entry(one, name) for name in names)) for one in sets]
    saved = [[s.labels if (s := one.saving(name)) else 0 for one in sets] for name in names]
    footer: list[Row] = [
        ("Clear savings", *(f"{sum(map(bool, labels))} of {len(sets)}" for labels in saved)),
        ("Median of all sets", *(f"{median(labels):g}" for labels in saved)),
    ]
    reading = (
        "How many fewer queries than random's own a strategy's mean curve spends below the "
        "level at which random's ends. A saving is stated only where its 95% interval, in "
        "brackets, excludes zero, and the strategy learns more than chance."
        + " The median counts any other set as 0."
        * (len(sets) > 1)
    )
    tabular = Tabular(("Set", *map(summary.title, names)), body, footer * (len(sets) > 1))
    return Section("savings", title, [reading], tabular)


def cost_section(summary: Summary) -> Section:
    def row(label: str, combine: Callable[[list[float]], float]) -> Row:
        costs = ([one.seconds_per_query[s] for one in summary.sets] for s in summary.strategies)
        return (label, *(_milliseconds(combine(seconds)) for seconds in costs))

    body = [row(summary.title(summary.sets[0].name), max)]
    if len(summary.sets) > 1:
        body = [row("Mean", fmean), row("Median set", median), row("Slowest set", max)]
    reading = "CPU milliseconds per query on one thread, with the model's fit and its test."
    tabular = Tabular(("", *map(summary.title, summary.strategies)), body, [])
    return Section("cost", "Cost", [reading], tabular)


def answer_sections(summary: Summary) -> list[Section]:
    own = [one for one in summary.sets if one.dataset.kind == "own"]
    answers = {summary.title(one.name): answer(summary, one) for one in own}
    return [
        Section("answer", f"Which strategy suits {name}?", said.paragraphs, headline=said.headline)
        for name, said in answers.items()
    ]


def _milliseconds(seconds: float) -> str:
    return f"{1000 * seconds:,.0f}" if seconds >= 0.1 else f"{1000 * seconds:.2f}"
