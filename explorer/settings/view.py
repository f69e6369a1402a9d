"""Every setting, with its default, its limits and its help. A new option is added here."""

from dataclasses import dataclass, field, fields, replace
from typing import Any

from explorer.settings.edits import COORDINATE, POINT, Edit, EditKind
from explorer.settings.errors import unknown_name
from explorer.settings.kinds import Choice, Integer, Intervals, Kind, Many, Number, Text, Width

BENCHMARK_STRATEGIES = ("random", "entropy", "eer", "ueer", "mli", "umli")
BENCHMARK_BUDGET = 100
USUAL_STEP = 7
LAYERS = ("map", "pool", "boundary", "trajectory", "numbers", "next", "outline")
MOST_QUERIES = 1000
MOST_REPETITIONS = 20_000


def option(default: Any, kind: Kind, about: str) -> Any:
    return field(default=default, metadata={"kind": kind, "about": about})


@dataclass(frozen=True)
class _Group:
    def __post_init__(self) -> None:
        for setting in fields(self):
            value = OPTIONS[setting.name].read(getattr(self, setting.name))
            object.__setattr__(self, setting.name, value)


@dataclass(frozen=True)
class RunSettings(_Group):
    """What changes a run on a given data set. This is the key for caching and resuming."""

    size: int = option(200, Integer(4, 100_000), "Points in a synthetic pool.")
    spread: float = option(1.0, Number(0.01, 10), "Factor on a synthetic set's scatter.")
    balance: float | None = option(
        None, Number(0.01, 0.99), "Share of positives in a synthetic set (default: the set's own)."
    )
    noise: float = option(0.0, Number(0, 0.5), "Share of a synthetic set's labels flipped.")
    scaling: str = option(
        "standard", Choice(("standard", "none")), "How the columns of your own file are scaled."
    )
    learn_on: str = option(
        "all", Choice(("all", "axes")), "Learn on all features, or on the two drawn axes alone."
    )
    features: str = option("linear", Choice(("linear", "quadratic", "fourier")), "Feature map.")
    C: float = option(100.0, Number(1e-6, 1e8), "Inverse strength of the penalty on the weights.")
    alpha: float = option(1.0, Number(0, 1e6), "Weight of entropy in the combined criterion.")
    budget: int = option(20, Integer(1, MOST_QUERIES), "Queries in a run.")
    candidates: int | None = option(
        None, Integer(1, 10_000_000), "Score only this many random pool rows for each query."
    )
    seed: int = option(0, Integer(0, 2**32 - 1), "Seed of the data, the splits and the strategies.")
    start: tuple[int, int] | None = option(
        None, Many(POINT, 2, 2), "Ids of the two points labelled at the start."
    )
    edits: tuple[Edit, ...] = option(
        (), Many(EditKind(), 0, 200), "Changes to the pool, as the explorer writes them."
    )

    def unedited(self) -> "RunSettings":
        """Edits and a chosen starting pair belong to one pool, so many trials do without them."""
        return replace(self, edits=(), start=None)


@dataclass(frozen=True)
class Selection(_Group):
    """Which runs are wanted. Asking for more never changes those already made."""

    dataset: tuple[str, ...] = option(
        ("gaussians",), Many(Text(), 1, 100, distinct=True), "Data sets, by name or file."
    )
    label: str | None = option(None, Text(), "Column of your file that holds the class.")
    positive: str | None = option(None, Text(), "Class of your file to set against the rest.")
    strategies: tuple[str, ...] = option(
        ("eer", "ueer", "mli", "umli"),
        Many(Text(100), 1, 64, distinct=True),
        "Strategies, by name or as criterion:rule.",
    )
    trial: int = option(0, Integer(0, MOST_REPETITIONS - 1), "Which trial to show, from 0.")
    trials: int = option(20, Integer(1, MOST_REPETITIONS), "Trials for each set and strategy.")
    repetitions: int | None = option(
        None,
        Integer(1, MOST_REPETITIONS),
        "Runs behind a preference map (default: 1,000 on a synthetic set, else 100).",
    )
    picks: tuple[int, ...] = option(
        (), Many(POINT, 0, MOST_QUERIES, distinct=True), "Ids of the points you queried yourself."
    )


@dataclass(frozen=True)
class Display(_Group):
    """What changes only the picture."""

    step: tuple[int, ...] | None = option(
        None, Many(Integer(0, MOST_QUERIES), 1, 100, distinct=True), "Queries made so far."
    )
    colour: str = option("rank", Choice(("rank", "value")), "Colour scores by rank or by value.")
    resolution: int = option(128, Integer(8, 1024), "Cells along each side of a map.")
    window: tuple[float, float, float, float] | None = option(
        None, Intervals(COORDINATE, 4, 4), "Visible range, as left,right,bottom,top."
    )
    hide: tuple[str, ...] = option(
        (), Many(Choice(LAYERS), 0, len(LAYERS), distinct=True), "Layers to leave out."
    )
    weighting: str = option(
        "decay", Choice(("decay", "first", "uniform")), "How much each query of a run counts."
    )
    rounds: tuple[int, int] | None = option(
        None,
        Intervals(Integer(1, MOST_QUERIES), 2, 2, may_be_points=True),
        "Count only the queries first,last, all alike, in place of the weighting.",
    )
    bandwidth: float = option(
        0.15, Number(0.01, 2), "Smoothing of a preference map, in standard deviations of the data."
    )
    against: str = option("random", Text(100), "The strategy that a difference map subtracts.")
    width: str | None = option(
        None,
        Width(("column", "page"), Number(30, 1200)),
        "Printed width: column, page or millimetres.",
    )


@dataclass(frozen=True)
class Option:
    """One setting, for code that builds flags or widgets."""

    name: str
    group: str
    default: Any
    kind: Kind
    about: str

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")

    def read(self, value: Any) -> Any:
        if value is None and self.default is None:
            return None
        return self.kind.read(self.name, value)


_GROUPS = {"run": RunSettings, "selection": Selection, "display": Display}
OPTIONS: dict[str, Option] = {
    setting.name: Option(setting.name, group, setting.default, **setting.metadata)
    for group, holder in _GROUPS.items()
    for setting in fields(holder)
}


def spell(group: _Group, *, defaults: bool = True) -> dict[str, str]:
    """A group's settings as text. Those that are None, which means automatic, are left out."""
    values = ((OPTIONS[setting.name], getattr(group, setting.name)) for setting in fields(group))
    return {
        setting.name: setting.kind.spell(value)
        for setting, value in values
        if value is not None and (defaults or value != setting.default)
    }


@dataclass(frozen=True)
class View:
    """All settings, addressed by their flat names: `View().with_(C=10, strategies="eer,mli")`."""

    run: RunSettings = RunSettings()
    selection: Selection = Selection()
    display: Display = Display()

    def __getitem__(self, name: str) -> Any:
        return getattr(getattr(self, OPTIONS[name].group), name)

    def with_(self, /, **changes: Any) -> "View":
        """A copy with these settings, given as values or as text. A bad one is a UserError."""
        view = self
        for name, value in changes.items():
            if name not in OPTIONS:
                raise unknown_name("setting", name, OPTIONS, "It was not applied.")
            group = OPTIONS[name].group
            view = replace(view, **{group: replace(getattr(view, group), **{name: value})})
        return view

    def spell(self, *, defaults: bool = True) -> dict[str, str]:
        """The settings as text, which `with_` reads back."""
        groups = (self.run, self.selection, self.display)
        return {k: v for group in groups for k, v in spell(group, defaults=defaults).items()}
