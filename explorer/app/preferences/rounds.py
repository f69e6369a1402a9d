"""Which rounds of a run count, and how the sliders and the play button move that range.

`made` is how many rounds the longest run makes, which a small pool or batches put below the budget.
"""

from explorer.app.state.actions import change
from explorer.app.state.link import Link

SWEEP_QUERIES = 3


def counted_range(link: Link, made: int) -> tuple[int, int]:
    first, last = link["rounds"] or (1, 1 if link["weighting"] == "first" else made)
    return min(first, made), min(last, made)


def queries_in(link: Link, queries: int) -> tuple[int, int]:
    """The first and the last query of the rounds that count, in the longest run."""
    (first, last), batch = link["rounds"], link.batches[0]
    return (first - 1) * batch + 1, min(last * batch, queries)


def set_end(link: Link, made: int, end: str, number: int) -> Link:
    first, last = counted_range(link, made)
    moved = (number, max(number, last)) if end == "first" else (min(first, number), number)
    return change(link, rounds=moved)


def last_sweep_start(link: Link, made: int) -> int:
    return made - _sweep_width(link, made) + 1


def sweep_to(link: Link, made: int, first: int) -> Link:
    """Slide the range along. It keeps its width, and stops at the last round."""
    first = min(first, last_sweep_start(link, made))
    return change(link, rounds=(first, first + _sweep_width(link, made) - 1))


def _sweep_width(link: Link, made: int) -> int:
    first, last = counted_range(link, made)
    can_slide = link["rounds"] and last - first + 1 < made
    return last - first + 1 if can_slide else min(link.count_rounds(SWEEP_QUERIES), made)
