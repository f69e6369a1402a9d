"""Which queries of a run count, and how the sliders and the play button move that range."""

from explorer.app.state.actions import change
from explorer.app.state.link import Link

SWEEP_WIDTH = 3


def counted_range(link: Link, queries: int) -> tuple[int, int]:
    """`queries` is how many a run makes, which a small pool puts below the budget."""
    first, last = link["rounds"] or (1, 1 if link["weighting"] == "first" else queries)
    return min(first, queries), min(last, queries)


def set_end(link: Link, queries: int, end: str, query: int) -> Link:
    first, last = counted_range(link, queries)
    moved = (query, max(query, last)) if end == "first" else (min(first, query), query)
    return change(link, rounds=moved)


def last_sweep_start(link: Link, queries: int) -> int:
    return queries - _sweep_width(link, queries) + 1


def sweep_to(link: Link, queries: int, first: int) -> Link:
    """Slide the range along. It keeps its width, and stops at the last query."""
    first = min(first, last_sweep_start(link, queries))
    return change(link, rounds=(first, first + _sweep_width(link, queries) - 1))


def _sweep_width(link: Link, queries: int) -> int:
    first, last = counted_range(link, queries)
    can_slide = link["rounds"] and last - first + 1 < queries
    return last - first + 1 if can_slide else min(max(SWEEP_WIDTH, link["batch"]), queries)
