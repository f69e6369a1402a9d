"""A report before it has a format. All its text is plain: each format escapes it."""

from dataclasses import dataclass
from typing import NamedTuple


class Bold(str):
    """An entry of a table that stands out."""


Row = tuple[str, ...]


@dataclass(frozen=True)
class Tabular:
    """A table. The first column holds names, the others figures."""

    header: Row
    body: list[Row]
    footer: list[Row]


class Section(NamedTuple):
    """`topic` says which part this is, whatever its title. The `headline` paragraph stands out."""

    topic: str
    title: str
    paragraphs: list[str]
    tabular: Tabular | None = None
    headline: str = ""


def p_value(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


def signed(gap: float) -> str:
    return f"{gap:+z.3f}"
