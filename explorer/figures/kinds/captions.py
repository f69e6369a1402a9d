"""The words of titles and captions. Our own need no escaping in LaTeX."""

from collections.abc import Iterable, Mapping, Sequence, Set

import strategies
from explorer.benchmark import Summary
from explorer.benchmark.summary import titles_for
from explorer.data import Generated, Source, Table
from explorer.maps import YOU
from explorer.settings import MEASURES, OPTIONS, Display, RunSettings, spell
from explorer.settings.errors import printable
from explorer.wording import counted, listed

MOST_NAMED_SETS = 6
_PLAIN = ("negative", "positive")
_SHAPE = {"classes", "spread", "balance", "noise"}
_ALWAYS_TOLD = {"model", "features", "C", "budget", "seed"}
TOLD_OF_DATA = frozenset({*_SHAPE, "size"})
_TOLD_OF_MAPS = TOLD_OF_DATA | {"learn_on", "edits", "start"}
_PHRASES = {"classes": "{} classes", "batch": "batches of {}", "initial": "{} labels at the start"}
_FEATURES = {
    "linear": "",
    "quadratic": " on quadratic features",
    "fourier": " on random Fourier features",
}


def title(name: str, display: Display) -> str:
    return "Your picks" if name == YOU else dict(display.rename).get(name, name)


def titles(names: Iterable[str], display: Display) -> str:
    return listed(title(name, display) for name in names)


def split(name: str) -> tuple[str, dict[str, str]]:
    try:
        return strategies.split_name(name)
    except strategies.InputError:  # a plug-in's own name may hold brackets
        return name, {}


def checked_rename(
    display: Display, names: Sequence[str], sets: Sequence[str], *, strict: bool
) -> dict[str, str]:
    """Unless `strict`, names that the figure lacks are passed over: a recipe may hold them."""
    wanted = [(old, new) for old, new in display.rename if strict or old in (*names, *sets)]
    return titles_for(wanted, names, sets)


def sentences(*parts: str) -> str:
    return printable(" ".join(part for part in parts if part))


def class_names(of_each_set: Sequence[tuple[str, ...]]) -> dict[int, str]:
    """By class number: their own names, if all sets agree on them. Of two, the positive leads."""
    names, count = of_each_set[0], max(map(len, of_each_set))
    if len(set(of_each_set)) > 1:
        names = _PLAIN if count == 2 else tuple(f"Class {k + 1}" for k in range(count))
    if names == _PLAIN:
        names = ("Negative", "Positive")
    return {k: names[k] for k in ((1, 0) if count == 2 else range(count))}


def data_in_words(sources: Mapping[str, Source], run: RunSettings, display: Display) -> str:
    phrases = [
        f"{title(name, display)} ({_table_in_words(table)})"
        for name, table in sources.items()
        if isinstance(table, Table)
    ]
    if generated := [name for name in sources if isinstance(sources[name], Generated)]:
        shape = ", ".join([f"pool of {run.size:,}", *_changed(run, _SHAPE)])
        sets = f"set{'s' * (len(generated) > 1)} {titles(generated, display)}"
        phrases.insert(0, f"the synthetic {sets} ({shape})")
    return listed(phrases)


def projection_in_words(sources: Mapping[str, Source], run: RunSettings, display: Display) -> str:
    wide = [name for name, one in sources.items() if isinstance(one, Table) and one.X.shape[1] > 2]
    learned = "those two alone" if run.learn_on == "axes" else "all features"
    return (
        f"The axes of {titles(wide, display)} are principal components, "
        f"and the model learns from {learned}."
        if wide
        else ""
    )


def model_in_words(
    run: RunSettings, names: Iterable[str], *facts: str, told: Set[str] = _TOLD_OF_MAPS
) -> str:
    """With every setting that is not the default, but for those that the caption has `told`.

    What all the strategies `names` set for themselves is not the run's to claim.
    """
    own = [split(name)[1] for name in names]
    overruled = set(own[0]).intersection(*own) | told
    models = list(dict.fromkeys(settings.get("model", run.model) for settings in own))
    penalty = "" if "C" in overruled else f" with C = {run.C:g}"
    described = [
        f"logistic regression{penalty}" if model == "logistic" else f"the classifier {model}"
        for model in models
    ]
    opening = listed(described) + _FEATURES[run.features]
    if any(settings.keys() - overruled - {"model"} for settings in own):
        opening += ", unless a strategy has its own setting"
    untold = OPTIONS.keys() - _ALWAYS_TOLD - overruled
    details = [*_changed(run, untold), *facts, f"seed {run.seed}"]
    return f"{opening[0].upper()}{opening[1:]}; {', '.join(details)}."


def sets_in_words(summary: Summary, display: Display) -> str:
    if len(summary.sets) > MOST_NAMED_SETS:
        return f"{len(summary.sets)} data sets"
    return listed(
        title(one.name, display) + f" (label {one.dataset.label})" * bool(one.dataset.label)
        for one in summary.sets
    )


def alc_in_words(summary: Summary) -> str:
    return "Mean ALC" + f", by {MEASURES[summary.measure]}" * (summary.measure != "accuracy")


def protocol_in_words(summary: Summary, swept: str = "") -> str:
    trials = _span([one.trials for one in summary.sets], "trial", "trials")
    queries = _span([one.queries for one in summary.sets], "query", "queries")
    model = model_in_words(
        summary.settings, summary.strategies, f"{trials} of {queries}", told={swept}
    )
    return sentences(model, *summary.notes)


def _span(counts: Sequence[int], noun: str, plural: str) -> str:
    return f"{min(counts):,} to " * (min(counts) < max(counts)) + counted(max(counts), noun, plural)


def _table_in_words(table: Table) -> str:
    facts = [f"{len(table.y):,} rows", counted(table.X.shape[1], "feature")]
    facts += [f"label {table.label}"] * bool(table.label)
    if len(table.classes) > 2:
        facts.append(f"{len(table.classes)} classes")
    elif table.classes != _PLAIN:
        facts.append(f"{table.classes[1]} against {table.classes[0]}")
    return ", ".join(facts)


def _changed(run: RunSettings, names: Set[str]) -> list[str]:
    return [
        _PHRASES.get(name, name.replace("_", " ") + " {}").format(text)
        for name, text in spell(run, defaults=False).items()
        if name in names
    ]
