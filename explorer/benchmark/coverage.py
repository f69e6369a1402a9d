"""Which part of a results file can be compared fairly, and what to say about the rest."""

from collections import Counter, defaultdict

from explorer.benchmark.results import Key, Results
from explorer.settings import named
from explorer.wording import counted, listed

MOST_NAMES = 8


def comparable(results: Results) -> tuple[tuple[str, ...], dict[str, list[int]], tuple[str, ...]]:
    """The strategies to compare, each set's trials that all of them finished, and notes."""
    finished: dict[tuple[str, str], set[int]] = defaultdict(set)
    for key in results.cells:
        finished[key.dataset, key.strategy].add(key.trial)
    failed = Counter((key.dataset, key.strategy) for key in results.failures)

    # A strategy that mostly fails, or has not begun, would empty the table for all the others.
    broken = {pair[1] for pair, count in failed.items() if count > len(finished[pair])}
    begun = {key.strategy for key in results.cells}
    compared = tuple(name for name in results.strategies if name in begun - broken)
    shared = {
        dataset: sorted(set.intersection(*(finished[dataset, name] for name in compared)))
        for dataset in (results.datasets if compared else ())
    }
    trials = {dataset: numbers for dataset, numbers in shared.items() if numbers}

    notes = [_failure_note(results, name, name in broken) for name in results.strategies]
    planned, ended = sum(results.planned.values()), len(results.cells) + len(results.failures)
    if ended < planned:
        notes.append(
            f"Unfinished: {len(results.cells):,} of {planned:,} cells are done. "
            "Only trials that all compared strategies have finished are reported."
        )
    if uneven := [
        name
        for name in compared
        if any(len(finished[dataset, name]) > len(shared[dataset]) for dataset in shared)
        and ended == planned
    ]:
        notes.append(
            "Only trials that all compared strategies have finished are reported. "
            f"There are more for {listed(uneven, MOST_NAMES)}: "
            f"choose among them with {named('strategies')}."
        )
    if waiting := [name for name in results.strategies if name not in begun | broken]:
        notes.append(f"Left out, with no finished trial: {listed(waiting, MOST_NAMES)}.")
    if missing := [dataset for dataset in shared if dataset not in trials]:
        notes.append(
            f"Left out, with no trial that all have finished: {listed(missing, MOST_NAMES)}."
        )
    return compared, trials, tuple(filter(None, notes))


def _failure_note(results: Results, strategy: str, left_out: bool) -> str:
    keys: list[Key] = [key for key in results.failures if key.strategy == strategy]
    if not keys:
        return ""
    return (
        f"{strategy} failed in {counted(len(keys), 'cell')}{' and is left out' * left_out}. "
        f"On {keys[0].dataset}, trial {keys[0].trial}: {results.failures[keys[0]]}"
    )
