"""From cells to the figures of a report. Tables, print and the app all draw from these."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from statistics import fmean
from typing import NamedTuple

import numpy as np

from explorer.benchmark import statistics
from explorer.benchmark.coverage import comparable
from explorer.benchmark.plan import BASELINE
from explorer.benchmark.results import Cell, Key, Results, as_held
from explorer.benchmark.set_summary import SetSummary
from explorer.benchmark.statistics import Ranking
from explorer.settings import MEASURES, Display, RunSettings, UserError, named
from explorer.trial.chance import chance_level
from explorer.wording import counted, listed
from strategies import baseline_of

# The 2016 paper's proposals, each with the method that it changes.
ORIGINALS = {"ueer": "eer", "umli": "mli"}

Renamed = Mapping[str, str] | Iterable[tuple[str, str]]


class Record(NamedTuple):
    """Sets won, tied and lost by the paired t-test. A set with one trial counts in none."""

    wins: int
    ties: int
    losses: int

    def __str__(self) -> str:
        return "/".join(map(str, self))


@dataclass(frozen=True, eq=False)
class Summary:
    """Every set that can be compared, by one of `MEASURES`. `sets` is empty if none can.

    `notes` are sentences on what is unfinished, failed or left out: show them with the figures.
    `computed_by` are the versions of prefmap behind the cells.
    """

    settings: RunSettings
    measure: str
    strategies: tuple[str, ...]
    baselines: dict[str, str]
    sets: tuple[SetSummary, ...]
    notes: tuple[str, ...]
    versions: dict[str, str]
    computed_by: tuple[str, ...]
    titles: dict[str, str] = field(default_factory=dict)

    def __repr__(self) -> str:
        compared = counted(len(self.strategies), "strategy", "strategies")
        return f"<Summary of {compared} on {counted(len(self.sets), 'set')}>"

    def title(self, name: str) -> str:
        """How a strategy or a set is shown."""
        return self.titles.get(name, name)

    @cached_property
    def mean_alc(self) -> dict[str, float]:
        return self._mean([one.alc for one in self.sets])

    @cached_property
    def seconds_per_query(self) -> dict[str, float]:
        return self._mean([one.seconds_per_query for one in self.sets])

    @cached_property
    def ranking(self) -> Ranking:
        if not self.sets:
            return Ranking({}, untested="There are no results to rank yet.")
        scores = np.array([list(one.alc.values()) for one in self.sets])
        return statistics.rank(self.strategies, scores)

    def record(self, strategy: str, against: str | None = None) -> Record:
        """Against its own baseline, unless another is named."""
        against = against or baseline_of(strategy)
        outcomes = Counter(one.difference(strategy, against).outcome for one in self.sets)
        return Record(outcomes["win"], outcomes["tie"], outcomes["loss"])

    def _mean(self, rows: Sequence[dict[str, float]]) -> dict[str, float]:
        return {name: float(np.mean([row[name] for row in rows])) for name in self.strategies}


def summarise(results: Results, measure: str | None = None, rename: Renamed = ()) -> Summary:
    """Compare the strategies: by balanced accuracy if a set is a user's own, else by accuracy."""
    own = any(dataset.kind == "own" for dataset in results.datasets.values())
    measure = Display(measure=measure).measure or ("balanced" if own else "accuracy")
    strategies, trials, notes = comparable(results)
    compared = strategies if trials else ()
    baselines = {s: base for s in compared if s != (base := baseline_of(s)) and base in compared}
    cells = {
        name: {s: [results.cells[Key(name, s, trial)] for trial in numbers] for s in compared}
        for name, numbers in trials.items()
    }
    used = [cell for by_name in cells.values() for runs in by_name.values() for cell in runs]
    _require_measure(used, measure)
    computed_by = tuple(sorted({cell.version for cell in used}))
    if len(computed_by) > 1:
        notes += (f"These results mix cells from prefmap versions {listed(computed_by)}.",)
    return Summary(
        settings=results.settings,
        measure=measure,
        strategies=compared,
        baselines=baselines,
        sets=tuple(_summarise_set(results, n, cells[n], baselines, measure) for n in cells),
        notes=notes,
        versions=results.versions,
        computed_by=computed_by,
        titles=titles_for(rename, results.strategies, results.datasets),
    )


def _require_measure(cells: list[Cell], measure: str) -> None:
    if lacking := [cell for cell in cells if cell.curve(measure) is None]:
        raise UserError(
            f"{MEASURES[measure]} is missing from {len(lacking):,} of these {len(cells):,} cells, "
            f"which prefmap {lacking[0].version} computed. Judge by "
            f"{named('measure', 'accuracy')} or {named('measure', 'balanced')}, or run them again "
            f"with another {named('out')}."
        )


def titles_for(rename: Renamed, strategies: Iterable[str], sets: Iterable[str]) -> dict[str, str]:
    names = [*strategies, *sets]
    titles = {as_held("name to rename", old, names): new for old, new in dict(rename).items()}
    for group in (strategies, sets):
        shown = Counter(titles.get(name, name) for name in group)
        if twice := [title for title, count in shown.items() if count > 1]:
            raise UserError(f"{named('rename')} would give two things the name {twice[0]!r}.")
    return titles


def _summarise_set(
    results: Results,
    name: str,
    cells: dict[str, list[Cell]],
    baselines: dict[str, str],
    measure: str,
) -> SetSummary:
    scores, counts, seconds = {}, {}, {}
    for strategy, runs in cells.items():
        # Where repeated rows stay together, pools differ in size, and some may run out sooner.
        shortest = min((run.counts for run in runs), key=lambda made: made[-1])
        last = len(shortest) - 1
        points = last + all(run.counts[last] == shortest[last] for run in runs)
        counts[strategy] = shortest[:points]
        scores[strategy] = np.array([run.curve(measure)[:points] for run in runs])
        queries = sum(len(run.queried) for run in runs)
        seconds[strategy] = sum(run.cpu_seconds for run in runs) / max(queries, 1)
    dataset, majority_rate = results.datasets[name], fmean(run.majority_rate for run in runs)
    whole_pool = [run.reference[measure] for run in cells.get(BASELINE, []) if run.reference]
    return SetSummary(
        dataset=dataset,
        test_share=results.settings.test_share,
        scores=scores,
        counts=counts,
        baselines=baselines,
        chance=chance_level(measure, len(dataset.classes), majority_rate),
        reference=fmean(whole_pool) if len(whole_pool) == len(runs) else None,
        seconds_per_query=seconds,
    )
