"""What a benchmark is asked to run, and what identifies it in a results file."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count, product
from pathlib import Path

import numpy as np

import strategies as core
from explorer.benchmark.cache import cache_folder, cached_results
from explorer.benchmark.results import Dataset, Key
from explorer.data import Generated, Source
from explorer.settings import BENCHMARK_BUDGET, BENCHMARK_STRATEGIES, RunSettings, Selection
from explorer.trial import make_trial

BENCHMARK_SETTINGS = RunSettings(budget=BENCHMARK_BUDGET)


@dataclass(frozen=True, eq=False)
class Plan:
    """Every set × strategy × trial. `sources` and `datasets` have the same keys."""

    sources: dict[str, Source]
    datasets: dict[str, Dataset]
    strategies: dict[str, core.Strategy]
    settings: RunSettings
    trials: int

    def cells(self) -> Iterator[Key]:
        """Trial by trial, so that an unfinished run already says something about every set."""
        for trial, dataset, strategy in product(range(self.trials), self.datasets, self.strategies):
            yield Key(dataset, strategy, trial)

    def cache_path(self) -> Path:
        own = [(d.name, d.digest) for d in self.datasets.values() if d.kind == "own"]
        cache_folder().mkdir(parents=True, exist_ok=True)
        return cached_results(self.settings, own)


def make_plan(
    sources: Sequence[Source],
    strategies: Sequence[str | core.Strategy] = BENCHMARK_STRATEGIES,
    settings: RunSettings = BENCHMARK_SETTINGS,
    trials: int = 20,
) -> Plan:
    """Check that the settings suit every set. Edits and a chosen starting pair play no part.

    Different data under one name, such as two folders' data.csv, is numbered: "data.csv (2)".
    """
    settings = settings.unedited()
    chosen = {strategy.name: strategy for strategy in map(core.get, strategies)}
    named: dict[str, Source] = {}
    datasets: dict[str, Dataset] = {}
    for source in sources:
        dataset = _describe(source, settings)
        for copy in count(2):
            if datasets.setdefault(dataset.name, dataset) == dataset:
                break
            dataset = replace(dataset, name=f"{source.name} ({copy})")
        named[dataset.name] = source
    return Plan(named, datasets, chosen, settings, Selection(trials=trials).trials)


def _describe(source: Source, settings: RunSettings) -> Dataset:
    first = make_trial(source, settings)
    if isinstance(source, Generated):
        # The first pool stands for the generator. Single precision hides the last bits, in which
        # machines differ.
        digest = hashlib.sha256(np.c_[first.points, first.y].astype("<f4").tobytes()).hexdigest()
        kind, (rows, features), y = "synthetic", first.points.shape, first.y
        classes = ("negative", "positive")
    else:
        digest, kind = source.digest, "own" if source.own else "catalogue"
        (rows, features), y, classes = source.X.shape, source.y, source.classes
        if source.own and source.rows is not None:
            # Cells name the rows that they queried, so a file in another order is other data.
            numbers = source.rows.astype("<i8").tobytes()
            digest = hashlib.sha256(digest.encode() + numbers).hexdigest()
    # A file's name may hold bytes that are no text, which SQLite refuses.
    name = source.name.encode(errors="replace").decode()
    return Dataset(name, kind, digest, rows, features, int(np.sum(y > 0)), *classes)
