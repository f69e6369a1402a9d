"""What a benchmark says of its progress."""

import shlex
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path

import click

from explorer.benchmark import Progress
from explorer.cli.flags import note
from explorer.cli.progress import progress_display


def show_progress(run: Iterator[Progress], path: Path) -> Progress:
    """Follow a run to its end, and return its last state."""
    state = next(run)
    note(f"Results are kept in {shlex.quote(str(path))}")
    for sentence in state.notes:
        note(sentence)
    if state.resumed:
        note(f"{state.resumed:,} of {state.total:,} cells are already there.")

    try:
        with progress_display() as show:
            show(_describe(state), state.done, state.total)
            for state in run:
                show(_describe(state), state.done + state.failed, state.total)
    except KeyboardInterrupt:
        note("The finished cells are stored. The same command resumes.")
        raise click.Abort from None
    note(_describe(state))
    return state


def _describe(state: Progress) -> str:
    parts = [f"{state.done:,} of {state.total:,} cells done"]
    if state.failed:
        parts.append(f"{state.failed:,} failed")
    parts.append(f"{_clock(state.seconds)} elapsed")
    if state.done + state.failed < state.total:
        if not state.workers:
            parts.append("waiting for a worker to join the scheduler")
        elif state.seconds_left is not None:
            parts.append(f"about {_clock(state.seconds_left)} left")
    return ", ".join(parts)


def _clock(seconds: float) -> timedelta:
    return timedelta(seconds=round(seconds))
