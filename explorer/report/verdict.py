"""The answer in plain words: which strategies beat random on one set, and what that is worth."""

from explorer.benchmark import BASELINE, SIGNIFICANCE, SetSummary
from explorer.report.document import p_value
from explorer.wording import counted, listed


def verdict(one: SetSummary, measure: str = "accuracy") -> list[str]:
    """Paragraphs, the answer first."""
    rivals = sorted(set(one.alc) - {BASELINE}, key=lambda name: (-one.alc[name], name))
    if BASELINE not in one.alc or not rivals:
        return ["To see what beats random sampling, run random and at least one other strategy."]
    if one.trials < 2:
        return ["One trial cannot tell whether any strategy beats random. Run with --trials 20."]

    winners, level, losers = (
        [name for name in rivals if one.difference(name).outcome == outcome]
        for outcome in ("win", "tie", "loss")
    )
    task = f"{one.dataset.positive_class} against {one.dataset.negative_class}"
    if winners:
        verb = "beats" if len(winners) == 1 else "beat"
        paragraphs = [f"{listed(winners)} {verb} random sampling on this data ({task})."]
    else:
        paragraphs = [f"None does better than random sampling on this data ({task})."]
    paragraphs += [f"{_gain(one, name, measure)} {_saving(one, name)}" for name in winners]
    if level:
        paragraphs.append(
            f"Not distinguishable from random in {one.trials:,} trials: {listed(level)}."
        )
    if losers:
        losses = [f"{name} (by {_points(-one.difference(name).mean)} points)" for name in losers]
        paragraphs.append(f"Worse than random: {listed(losses)}.")
    final = max(curve.mean[-1] for curve in one.curves.values())
    if final <= one.majority_rate:
        paragraphs.append(
            f"Take care: always guessing the commoner class scores {one.majority_rate:.1%}, and no "
            f"strategy ends above that (at best {final:.1%})."
            + " If the rare class matters, see 'prefmap report --balanced'."
            * (measure == "accuracy")
        )
    return paragraphs


def _gain(one: SetSummary, name: str, measure: str) -> str:
    gap, tried = one.difference(name), len(one.alc) - 1
    assert gap.p is not None
    assert gap.margin is not None
    # Among several strategies, one may pass the test by chance: Bonferroni's bound rules that out.
    if gap.p * tried < SIGNIFICANCE:
        surety = "That is unlikely to be luck"
    else:
        surety = f"With {tried} strategies tried, that could still be luck"
    return (
        f"{name} gains {_points(gap.mean)} points of {measure} on average "
        f"(95% interval {_points(gap.mean - gap.margin)} to {_points(gap.mean + gap.margin)}). "
        f"{surety} ({p_value(gap.p)} over {one.trials:,} splits of these rows)."
    )


def _saving(one: SetSummary, name: str) -> str:
    level = f"random's final {one.curves[BASELINE].mean[-1]:.1%}"
    saved, needed = one.labels_saved(name), one.queries_needed
    if saved is None:
        return f"It saves no labels, as it ends below {level}."
    saving = f"saves {counted(saved, 'label')}" if saved > 0 else "saves no labels"
    return (
        f"It {saving}: it holds {level} from query {needed[name]}, "
        f"and random from query {needed[BASELINE]}."
    )


def _points(gap: float) -> str:
    return f"{100 * gap:.2f}"
