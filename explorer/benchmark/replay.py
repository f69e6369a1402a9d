"""Whether stored cells still hold: part of them is run again, and must come out the same.

A fingerprint cannot see a data file that a strategy reads, a library, or our own edited code.
"""

from collections.abc import Generator, Mapping

import numpy as np

from explorer.benchmark.jobs import Jobs
from explorer.benchmark.recorder import Recorder
from explorer.benchmark.results import Cell, Key
from explorer.benchmark.worker import run_cell
from explorer.settings import UserError
from explorer.wording import listed

# Each strategy is replayed for about this long in all, and for a few rounds on every set.
SECONDS = 2.0
FEWEST_ROUNDS = 3
MOST_TRIALS = 3


def check_stored(jobs: Jobs, recorder: Recorder) -> Generator[None, None, list[str]]:
    """Set aside the cells that no longer hold, and return what to say about them."""
    stored = recorder.finished()
    wanted = _rounds_to_replay(stored)
    resplit, changed = set(), set()
    for arrived in jobs.run(jobs.call(key, run_cell, rounds) for key, rounds in wanted.items()):
        for key, again in arrived.items():
            if isinstance(again, str):
                raise UserError(
                    f"{key.strategy} now fails on {key.dataset}, where it ran before: {again} "
                    "Its stored cells are kept. Mend it, or leave it out."
                )
            if not _same_trial(stored[key], again):
                resplit.add(key.dataset)
            elif not _same_run(stored[key], again):
                changed.add(key.strategy)
        yield
    recorder.set_aside(resplit, changed)
    notes = [
        f"{name} no longer repeats its stored cells, so it runs afresh. Its code or a file that it "
        "reads has changed, or it draws random numbers without a seed."
        for name in sorted(changed)
    ]
    if resplit:
        notes.append(f"The trials of {listed(sorted(resplit))} have changed, so they run afresh.")
    return notes


def _rounds_to_replay(stored: Mapping[Key, Cell]) -> dict[Key, int]:
    """Cheap cells whole, since a change may show only late in a run, or only in some trials."""
    by_strategy: dict[str, dict[str, list[Key]]] = {}
    for key in stored:
        by_strategy.setdefault(key.strategy, {}).setdefault(key.dataset, []).append(key)
    wanted = {}
    for by_set in by_strategy.values():
        for keys in by_set.values():
            share = SECONDS / len(by_set) / max(stored[keys[0]].cpu_seconds, 1e-6)
            for key in keys[: min(max(int(share), 1), MOST_TRIALS)]:
                wanted[key] = max(int(min(share, 1) * len(stored[key].counts)), FEWEST_ROUNDS)
    return dict(sorted(wanted.items()))


def _same_trial(stored: Cell, again: Cell) -> bool:
    return np.array_equal(stored.start, again.start) and bool(
        np.isclose(stored.majority_rate, again.majority_rate)
    )


def _same_run(stored: Cell, again: Cell) -> bool:
    points = len(again.counts)
    return (
        np.array_equal(stored.counts[:points], again.counts)
        and np.array_equal(stored.queried[: len(again.queried)], again.queried)
        and np.allclose(stored.accuracy[:points], again.accuracy)
    )
