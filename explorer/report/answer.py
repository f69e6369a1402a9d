"""The answer in plain words: which strategies beat random on one set, and what that is worth."""

from dataclasses import dataclass

from explorer.benchmark import SetSummary, Summary
from explorer.benchmark.coverage import MOST_NAMES
from explorer.report.document import p_value
from explorer.settings import MEASURES, named
from explorer.wording import counted, listed

USUAL_TRIALS = 20


@dataclass(frozen=True)
class Answer:
    """`cautions` undermine the headline, so they come before it. `basis` is what it rests on."""

    cautions: tuple[str, ...]
    headline: str
    details: tuple[str, ...]
    basis: str

    @property
    def paragraphs(self) -> list[str]:
        return [*self.cautions, self.headline, *self.details, self.basis]


def answer(summary: Summary, one: SetSummary) -> Answer:
    cautions, details = _cautions(summary, one), []
    if one.too_small or (one.trials > 1 and not one.above_chance):
        headline = "So no strategy can be recommended from this data."
    elif not one.baselines:
        headline = "To tell how a strategy compares, run random and at least one other."
    elif one.trials < 2:
        headline = f"One trial cannot tell strategies apart. Use {named('trials', USUAL_TRIALS)}."
    else:
        headline, details = _headline(summary, one), _details(summary, one)
    return Answer(tuple(cautions), headline, tuple(details), _basis(summary, one))


def _cautions(summary: Summary, one: SetSummary) -> list[str]:
    dataset, cautions = one.dataset, []
    if one.trials > 1 and not one.above_chance:
        best = max(float(late.mean()) for late in one.late_scores.values())
        cautions.append(
            f"No strategy learns more than chance would explain. By {MEASURES[summary.measure]}, "
            f"guessing scores {one.chance:.1%}, and the best {best:.1%} in the second half of "
            "its runs."
        )
        if summary.measure == "accuracy" and one.chance > 1.2 / len(dataset.classes):
            cautions[0] += f" If a rare class matters, judge by {named('measure', 'balanced')}."
    if one.too_small:
        rarest = min(dataset.classes, key=dataset.classes.__getitem__)
        cautions.append(
            f"{counted(dataset.rows, 'labelled row')}, {dataset.classes[rarest]:,} of class "
            f"{rarest}, and runs of {counted(one.queries, 'query', 'queries')} are too few to tell "
            "strategies apart."
        )
    for column in dataset.roles.predictors if dataset.roles else ():
        cautions.append(
            f"The column {column} alone predicts the label almost perfectly. If it would not be "
            f"known before labelling, leave it out with {named('drop', column)}."
        )
    return cautions


def _headline(summary: Summary, one: SetSummary) -> str:
    classes = list(one.dataset.classes)
    task = f"{classes[1]} against {classes[0]}" if len(classes) == 2 else f"{len(classes)} classes"
    if not one.winners:
        return f"None does clearly better than random sampling on this data ({task})."
    verb = "beats" if len(one.winners) == 1 else "beat"
    words = (
        f"{listed(map(summary.title, one.winners))} {verb} random sampling on this data ({task})"
    )
    # A winner under a weaker model may well score below plain random.
    if any("[" in one.baselines[name] for name in one.winners):
        return f"{words} with the same classifier and batch."
    return f"{words}."


def _details(summary: Summary, one: SetSummary) -> list[str]:
    details = [f"{_gain(summary, one, name)} {_saving(one, name)}" for name in one.winners]
    others = sorted(one.gains.keys() - set(one.winners), key=lambda name: (-one.alc[name], name))
    ahead, level, behind = (
        [name for name in others if one.gains[name].outcome == outcome]
        for outcome in ("win", "tie", "loss")
    )
    if ahead:
        details.append(
            f"Ahead of random, but not of guessing: {listed(map(summary.title, ahead))}."
        )
    if level:
        names = listed(map(summary.title, level))
        details.append(f"Not distinguishable from random in {one.trials:,} trials: {names}.")
    if behind:
        losses = [f"{summary.title(s)} (by {_points(-one.gains[s].mean)} points)" for s in behind]
        details.append(f"Worse than random: {listed(losses)}.")
    return details


def _gain(summary: Summary, one: SetSummary, name: str) -> str:
    gain, base = one.gains[name], one.baselines[name]
    assert gain.p is not None
    assert gain.margin is not None
    over = f" over {summary.title(base)}" * ("[" in base)
    tried = f", allowing for {len(one.gains)} strategies tried" * (len(one.gains) > 1)
    return (
        f"{summary.title(name)} gains {_points(gain.mean)} points of {MEASURES[summary.measure]}"
        f"{over} on average (95% interval {_points(gain.mean - gain.margin)} to "
        f"{_points(gain.mean + gain.margin)}; {p_value(gain.p)}{tried})."
    )


def _saving(one: SetSummary, name: str) -> str:
    if (saving := one.saving(name)) is None:
        return "There is no clear saving of labels."
    base = one.baselines[name]
    return (
        f"It saves {counted(saving.labels, 'label')} (95% interval {saving.low} to {saving.high}): "
        f"it stays below random's final {one.curves[base].mean[-1]:.1%} for "
        f"{counted(saving.below, 'query', 'queries')}, "
        f"and random for {saving.below + saving.labels}."
    )


def _basis(summary: Summary, one: SetSummary) -> str:
    dataset, settings = one.dataset, summary.settings
    sizes = listed(
        (f"{rows:,} of class {name}" for name, rows in dataset.classes.items()), MOST_NAMES
    )
    label = f", labelled by the column {dataset.label}" * bool(dataset.label)
    sentences = [
        f"This rests on {counted(dataset.rows, 'row')} ({sizes}){label}, and on "
        f"{counted(one.trials, 'trial')} of {counted(one.queries, 'query', 'queries')}"
        + ", after which the pool ran out" * (one.queries < settings.budget)
        + f", judged by {MEASURES[summary.measure]}."
    ]
    if dataset.roles and dataset.roles.unlabelled:
        sentences.append(
            f"{counted(dataset.roles.unlabelled, 'row')} without a label played no part."
        )
    if settings.candidates:
        sentences.append(
            f"To save time, each query was chosen among at most {settings.candidates:,} candidates "
            "drawn at random."
        )
    return " ".join(sentences)


def _points(gap: float) -> str:
    return f"{100 * gap:.2f}"
