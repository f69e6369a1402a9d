"""Showing long work: a bar on a terminal, and a line now and then in a log file."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from explorer.cli.flags import note
from explorer.settings.errors import printable

FIRST_SECONDS = 2
LONGEST_SILENCE_SECONDS = 60


@contextmanager
def progress_display() -> Iterator[Callable[[str, int, int], None]]:
    """Gives `show(line, done, total)`. Quick work shows nothing."""
    import rich.progress
    from rich.console import Console

    console, began = Console(stderr=True), 0.0
    words = rich.progress.TextColumn("{task.description}", markup=False)
    columns = rich.progress.BarColumn(24), words
    bar = rich.progress.Progress(*columns, console=console, transient=True, redirect_stdout=False)
    task, due = bar.add_task(""), float(FIRST_SECONDS)

    def show(line: str, done: int, total: int) -> None:
        nonlocal began, due
        began = began or time.monotonic()  # not before, or loading the libraries would count
        seconds = time.monotonic() - began
        bar.update(task, description=printable(line), completed=done, total=total)
        if seconds >= due and console.is_interactive:
            bar.start()
        elif seconds >= due:
            note(printable(line))
            due = seconds + min(seconds, LONGEST_SILENCE_SECONDS)

    try:
        yield show
    finally:
        bar.live.stop()
