"""What a benchmark is asked to run, and what identifies it in a results file."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count, product
from pathlib import Path
from typing import Any

import numpy as np

import strategies as core
from explorer.benchmark.cache import cache_folder, cached_results
from explorer.benchmark.results import Dataset, Key, table_digest
from explorer.data import Generated, Source
from explorer.settings import (
    BENCHMARK_BUDGET,
    BENCHMARK_STRATEGIES,
    RunSettings,
    Selection,
    UserError,
)
from explorer.trial import Trial, canonical, entry, make_trial
from strategies.processes import need_for

BASELINE = "random"
BENCHMARK_SETTINGS = RunSettings(budget=BENCHMARK_BUDGET)


@dataclass(frozen=True, eq=False)
class Plan:
    """Every set × strategy × trial. `sources` and `datasets` have the same keys.

    `need` is the bytes that a worker is thought to take for the largest set.
    """

    sources: dict[str, Source]
    datasets: dict[str, Dataset]
    strategies: dict[str, core.Strategy]
    settings: RunSettings
    trials: int
    need: int

    def pairs(self) -> Iterator[tuple[str, str]]:
        return product(self.datasets, self.strategies)

    def cells(self) -> Iterator[Key]:
        """Trial by trial, so that an unfinished run already says something about every set."""
        for trial, pair in product(range(self.trials), self.pairs()):
            yield Key(*pair, trial)

    def cache_path(self) -> Path:
        own = [(d.name, d.digest) for d in self.datasets.values() if d.kind == "own"]
        cache_folder().mkdir(parents=True, exist_ok=True)
        return cached_results(self.settings, own)


def make_plan(
    sources: Sequence[Source],
    strategies: Any = BENCHMARK_STRATEGIES,
    settings: RunSettings = BENCHMARK_SETTINGS,
    trials: int = 20,
) -> Plan:
    """Check that the settings suit every set. Edits and a chosen start play no part.

    Where strategies bring a model, C or batch of their own, the baseline of each is added.
    Different data under one name, such as two folders' data.csv, is numbered: "data.csv (2)".
    """
    settings = replace(settings.unedited(), model=core.model_name(settings.model))
    names = canonical(strategies, settings)
    if not names:
        raise UserError("Name at least one strategy.")
    if set(baselines := [core.baseline_of(name) for name in names]) != {BASELINE}:
        names = [*(name for name in dict.fromkeys(baselines) if name not in names), *names]
    chosen = {name: entry(name, settings) for name in names}
    named: dict[str, Source] = {}
    datasets: dict[str, Dataset] = {}
    need = 0
    for source in sources:
        first = make_trial(source, settings)
        dataset, need = _describe(source, first), max(need, need_for(first.X, first.X_test))
        for copy in count(2):
            if datasets.setdefault(dataset.name, dataset) == dataset:
                break
            dataset = replace(dataset, name=f"{source.name} ({copy})")
        named[dataset.name] = source
    return Plan(named, datasets, chosen, settings, Selection(trials=trials).trials, need)


def _describe(source: Source, first: Trial) -> Dataset:
    if isinstance(source, Generated):
        # The first pool stands for the generator. Single precision hides the last bits, in which
        # machines differ.
        digest = hashlib.sha256(np.c_[first.points, first.y].astype("<f4").tobytes()).hexdigest()
        kind, (rows, features), y, roles = "synthetic", first.points.shape, first.y, None
    else:
        digest, kind = table_digest(source), "own" if source.own else "catalogue"
        (rows, features), y, roles = source.X.shape, source.y, source.roles
    sizes = [int(np.sum(y == label)) for label in first.labels]
    classes = dict(zip(first.class_names, sizes, strict=True))
    # A file's name may hold bytes that are no text, which SQLite refuses.
    name = source.name.encode(errors="replace").decode()
    return Dataset(name, kind, digest, rows, features, classes, roles)
