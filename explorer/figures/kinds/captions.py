"""The words of titles and captions. Our own need no escaping in LaTeX."""

from collections.abc import Iterable, Mapping, Set
from typing import Any

import strategies
from explorer.benchmark import Summary
from explorer.data import Generated, Source, Table
from explorer.settings import OPTIONS, RunSettings, spell
from explorer.settings.errors import printable
from explorer.wording import counted, listed

MOST_NAMED_SETS = 6
_PLAIN = ("negative", "positive")
_SHAPE = {"spread", "balance", "noise"}
_ALWAYS_TOLD = {"features", "C", "budget", "seed"}
_TOLD_OF_MAPS = frozenset({*_SHAPE, "size", "learn_on", "edits", "start"})
_FEATURES = {
    "linear": "",
    "quadratic": " on quadratic features",
    "fourier": " on random Fourier features",
}


def strategy_title(name: str) -> str:
    """Capitals for what is built in. A user's name stays as typed."""
    criterion, colon, rule = name.partition(":")
    parts: list[Any]
    if colon:
        parts = [strategies.criteria().get(criterion), strategies.rules().get(rule)]
    else:
        parts = [strategies.get(name) if name in strategies.names() else None]
    return name.upper() if all(part and not part.fingerprint for part in parts) else name


def sentences(*parts: str) -> str:
    return printable(" ".join(part for part in parts if part))


def class_names(sources: Iterable[Source]) -> dict[int, str]:
    """The classes' own names, if all sets agree on them."""
    pairs = {source.classes if isinstance(source, Table) else _PLAIN for source in sources}
    negative, positive = pair = pairs.pop() if len(pairs) == 1 else _PLAIN
    return {1: "Positive", -1: "Negative"} if pair == _PLAIN else {1: positive, -1: negative}


def data_in_words(sources: Mapping[str, Source], run: RunSettings) -> str:
    phrases = [
        f"{name} ({len(table.y):,} rows, {counted(table.X.shape[1], 'feature')}"
        + f", {table.classes[1]} against {table.classes[0]}" * (table.classes != _PLAIN)
        + ")"
        for name, table in sources.items()
        if isinstance(table, Table)
    ]
    if generated := [name for name in sources if isinstance(sources[name], Generated)]:
        shape = ", ".join([f"pool of {run.size:,}", *_changed(run, _SHAPE)])
        phrases.insert(
            0, f"the synthetic set{'s' * (len(generated) > 1)} {listed(generated)} ({shape})"
        )
    return listed(phrases)


def projection_in_words(sources: Mapping[str, Source], run: RunSettings) -> str:
    wide = [name for name, one in sources.items() if isinstance(one, Table) and one.X.shape[1] > 2]
    learned = "those two alone" if run.learn_on == "axes" else "all features"
    return (
        f"The axes of {listed(wide)} are principal components, and the model learns from {learned}."
        if wide
        else ""
    )


def model_in_words(run: RunSettings, *facts: str, told: Set[str] = _TOLD_OF_MAPS) -> str:
    """With every setting that is not the default, but for those that the caption has `told`."""
    model = f"Logistic regression{_FEATURES[run.features]} with C = {run.C:g}"
    details = [*_changed(run, OPTIONS.keys() - told - _ALWAYS_TOLD), *facts, f"seed {run.seed}"]
    return f"{model}; {', '.join(details)}."


def sets_in_words(summary: Summary) -> str:
    names = [one.name for one in summary.sets]
    return listed(names) if len(names) <= MOST_NAMED_SETS else f"{len(names)} data sets"


def protocol_in_words(summary: Summary) -> str:
    counts = sorted({one.trials for one in summary.sets})
    trials = (
        counted(counts[0], "trial") if len(counts) == 1 else f"{counts[0]} to {counts[-1]} trials"
    )
    budget = summary.settings.budget
    reached = all(len(c.mean) > budget for one in summary.sets for c in one.curves.values())
    queries = ("" if reached else "up to ") + counted(budget, "query", "queries")
    model = model_in_words(summary.settings, f"{trials} of {queries}", told=set())
    return sentences(model, *summary.notes)


def _changed(run: RunSettings, names: Set[str]) -> list[str]:
    spelt = spell(run, defaults=False)
    return [f"{name.replace('_', ' ')} {text}" for name, text in spelt.items() if name in names]
