"""The kinds of figure. A new one is a function that returns a `Content`, and an entry here."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from pkgutil import resolve_name

from explorer.figures.kinds.content import Content
from explorer.settings import RunSettings, unknown_name


@dataclass(frozen=True)
class FigureKind:
    """`builder` is named rather than imported, so that --help loads no numerical library.

    It takes a `Request`, or a benchmark's summary and a width if the kind is `from_results`.
    `settings` are those that have a say in the picture.
    """

    about: str
    builder: str
    settings: frozenset[str]
    animates: bool = False
    from_results: bool = False

    @property
    def build(self) -> Callable[..., Content]:
        return resolve_name(f"{__name__}.{self.builder}")


_TABLE = frozenset({"dataset", "strategies", "trials", "width"})
_MAP = _TABLE - {"trials"} | {"label", "positive", "resolution", "window", "hide"}
_ONE_RUN = _MAP | {setting.name for setting in fields(RunSettings)} | {"trial", "picks", "step"}
_MANY_RUNS = _ONE_RUN - {"trial", "picks", "step", "edits", "start"} | {
    "repetitions",
    "weighting",
    "rounds",
    "bandwidth",
}

KINDS = {
    "score": FigureKind(
        "What each strategy would ask next.", "runs:score", _ONE_RUN | {"colour"}, animates=True
    ),
    "trajectory": FigureKind(
        "The queries of one run, in order.", "runs:trajectory", _ONE_RUN, animates=True
    ),
    "preference": FigureKind(
        "Where each strategy asks over many runs.", "densities:preference", _MANY_RUNS
    ),
    "difference": FigureKind(
        "One preference map minus another.", "densities:difference", _MANY_RUNS | {"against"}
    ),
    "curves": FigureKind(
        "A benchmark's learning curves.", "curves:curves", _TABLE, from_results=True
    ),
    "ranks": FigureKind(
        "Its critical-difference diagram.", "ranks:ranks", _TABLE, from_results=True
    ),
    "cost": FigureKind("Its mean ALC against CPU time.", "cost:cost", _TABLE, from_results=True),
}


def kind_name(name: str) -> str:
    if name.lower() not in KINDS:
        raise unknown_name("kind of figure", name, KINDS)
    return name.lower()
