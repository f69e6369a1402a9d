"""A report before it has a format. All its text is plain: each format escapes it."""

from dataclasses import dataclass


class Bold(str):
    """An entry of a table that stands out."""


Row = tuple[str, ...]


@dataclass(frozen=True)
class Grid:
    """A table. The first column holds names, the others figures."""

    header: Row
    body: list[Row]
    footer: list[Row]


@dataclass(frozen=True)
class Section:
    """`topic` says which part of the report this is, whatever its title."""

    topic: str
    title: str
    paragraphs: list[str]
    grid: Grid | None = None


def p_value(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


def signed(gap: float) -> str:
    return f"{gap:+z.3f}"
