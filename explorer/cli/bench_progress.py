"""A benchmark's progress: a bar on a terminal, and a line now and then in a log file."""

import shlex
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path

import click
import rich.progress
from rich.console import Console

from explorer.benchmark import Progress
from explorer.cli.flags import note

FIRST_LINE_SECONDS = 2
LONGEST_SILENCE_SECONDS = 60


def show_progress(run: Iterator[Progress], path: Path) -> Progress:
    """Follow a run to its end, and return its last state."""
    state = next(run)
    note(f"Results are kept in {shlex.quote(str(path))}")
    for name in state.edited_plugins:
        note(f"The code of {name} has changed, so the cells of its earlier code do not count.")
    if state.resumed:
        note(f"{state.resumed:,} of {state.total:,} cells are already there.")

    console = Console(stderr=True)
    columns = rich.progress.BarColumn(24), rich.progress.TextColumn("{task.description}")
    bar = rich.progress.Progress(*columns, console=console, transient=True, redirect_stdout=False)
    task = bar.add_task(_describe(state), total=state.total, completed=state.done)
    next_line = float(FIRST_LINE_SECONDS)
    try:
        if console.is_interactive:
            bar.start()
        for state in run:
            bar.update(task, completed=state.done + state.failed, description=_describe(state))
            if not console.is_interactive and state.seconds >= next_line:
                note(_describe(state))
                next_line = state.seconds + min(state.seconds, LONGEST_SILENCE_SECONDS)
    except KeyboardInterrupt:
        bar.live.stop()
        note("The finished cells are stored. The same command resumes.")
        raise click.Abort from None
    finally:
        bar.live.stop()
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
