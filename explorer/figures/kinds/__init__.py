"""The kinds of figure. A new one is a function that returns a `Content`, and an entry here."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from pkgutil import resolve_name

from explorer.figures.kinds.content import Content
from explorer.settings import Reading, RunSettings, View, unknown_name

STILL_FORMATS = ("pdf", "svg", "png")


@dataclass(frozen=True)
class FigureKind:
    """`builder` is named rather than imported, so that --help loads no numerical library.

    It takes a `Request`, or a benchmark's summary and a `Display` if the kind is `from_results`.
    `settings` are those that have a say in the picture.
    """

    about: str
    builder: str
    settings: frozenset[str]
    formats: tuple[str, ...] = STILL_FORMATS
    from_results: bool = False

    @property
    def build(self) -> Callable[..., Content]:
        return resolve_name(f"{__name__}.{self.builder}")


READING = frozenset(setting.name for setting in fields(Reading))
_ANY = frozenset({"dataset", "strategies", "rename", "width"})
_STORED = _ANY | {"trials", "budget", "measure"}
_RUN = _ANY | READING | {setting.name for setting in fields(RunSettings)}
_MAP = frozenset({"resolution", "window", "hide"})
_ONE_RUN = _RUN | _MAP | {"trial", "picks", "step", "measure"}
_MANY_RUNS = _RUN - {"edits", "start"} | {"repetitions"}
_SMOOTHED = _MANY_RUNS | {"resolution", "weighting", "rounds", "bandwidth"}
_PAGE = (*STILL_FORMATS, "html")
_FILM = (*_PAGE, "gif")

KINDS = {
    "score": FigureKind(
        "What each strategy would ask next.", "runs:score", _ONE_RUN | {"colour"}, _FILM
    ),
    "trajectory": FigureKind(
        "The queries of one run, in order.", "runs:trajectory", _ONE_RUN, _FILM
    ),
    "corners": FigureKind(
        "Four trajectories around their data.", "runs:corners", _ONE_RUN - {"picks", "measure"}
    ),
    "preference": FigureKind(
        "Where each strategy asks over many runs.", "densities:preference", _SMOOTHED | _MAP, _PAGE
    ),
    "difference": FigureKind(
        "One preference map minus another.",
        "densities:difference",
        _SMOOTHED | _MAP | {"against"},
        _PAGE,
    ),
    "likeness": FigureKind("How far apart those maps are.", "likeness:likeness", _SMOOTHED),
    "mean-curves": FigureKind(
        "The learning curves of those runs.",
        "curves:mean_curves",
        _MANY_RUNS | {"measure", "hide"},
        _PAGE,
    ),
    "curves": FigureKind(
        "A benchmark's learning curves.", "curves:curves", _STORED | {"hide"}, _PAGE, True
    ),
    "ranks": FigureKind(
        "Its critical-difference diagram.", "ranks:ranks", _STORED, from_results=True
    ),
    "cost": FigureKind("Its mean ALC against CPU time.", "cost:cost", _STORED, from_results=True),
    "sweep": FigureKind(
        "Its mean ALC against a setting, such as C.",
        "sweep:sweep",
        _STORED | {"hide", "along"},
        from_results=True,
    ),
}


def strategies_of(kind: str, view: View) -> list[str]:
    return [*view.selection.strategies, *[view.display.against] * (kind == "difference")]


def kind_name(name: str) -> str:
    if str(name).lower() not in KINDS:
        raise unknown_name("kind of figure", str(name), KINDS)
    return name.lower()
