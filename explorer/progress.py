"""Showing long work: a bar on a terminal or in a notebook, and a line now and then in a log."""

import html
import sys
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from explorer.settings.errors import printable

FIRST_SECONDS = 2
LONGEST_SILENCE_SECONDS = 60
REDRAW_SECONDS = 0.25

Show = Callable[[str, float, int], None]


class Pace:
    """The time left for work whose parts cost alike, from the later half of what is done."""

    def __init__(self) -> None:
        self._marks: deque[tuple[float, float]] = deque()

    def seconds_left(self, done: float, total: int) -> float | None:
        marks, now = self._marks, time.monotonic()
        if marks and done < marks[-1][1]:  # other work has begun
            marks.clear()
        if not marks or done > marks[-1][1]:
            marks.append((now, done))
        while len(marks) > 2 and marks[1][1] <= done / 2:
            marks.popleft()
        (then, before), (latest, _) = marks[0], marks[-1]
        return (total - done) * (latest - then) / (done - before) if done > before else None


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(seconds, 1):.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 90 * 60 else f"{seconds / 3600:,.1f} hours"


def with_time_left(line: str, seconds: float | None) -> str:
    return f"{line}, about {duration(seconds)} left" if seconds else line


def tell(sentence: str) -> None:
    print(printable(sentence), file=sys.stderr, flush=True)


@contextmanager
def progress_display(*, paced: bool = True) -> Iterator[Show]:
    """Gives `show(line, done, total)`, which adds the time left if the work is evenly `paced`.

    Quick work shows nothing.
    """
    pace, began, due = Pace(), 0.0, float(FIRST_SECONDS)
    with _bar() as draw:

        def show(line: str, done: float, total: int) -> None:
            nonlocal began, due
            began = began or time.monotonic()  # not before, or loading the libraries would count
            line = with_time_left(line, pace.seconds_left(done, total) if paced else None)
            if (seconds := time.monotonic() - began) < due:
                return
            if draw:
                draw(printable(line), done, total)
            else:
                tell(line)
            due = seconds + (REDRAW_SECONDS if draw else min(seconds, LONGEST_SILENCE_SECONDS))

        yield show


@contextmanager
def _bar() -> Iterator[Show | None]:
    """What draws a bar that is gone afterwards, or None in a log."""
    import rich.progress
    from rich.console import Console

    console = Console(stderr=True)
    if console.is_jupyter:  # where rich's own bar would need ipywidgets
        from IPython.display import display

        def markup(text: str) -> dict[str, str]:
            return {"text/html": text, "text/plain": ""}

        place = display(markup(""), raw=True, display_id=True)
        try:
            yield lambda line, done, total: place.update(
                markup(f'<progress value="{done}" max="{total}"></progress> {html.escape(line)}'),
                raw=True,
            )
        finally:
            place.update(markup(""), raw=True)
    elif console.is_interactive:
        words = rich.progress.TextColumn("{task.description}", markup=False)
        bar = rich.progress.Progress(
            rich.progress.BarColumn(24),
            words,
            console=console,
            transient=True,
            redirect_stdout=False,
        )
        task = bar.add_task("")

        def draw(line: str, done: float, total: int) -> None:
            bar.update(task, description=line, completed=done, total=total)
            bar.start()

        try:
            yield draw
        finally:
            bar.live.stop()
    else:
        yield None
