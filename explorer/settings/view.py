"""Every setting, with its default, its limits and its help. A new option is added here."""

from dataclasses import dataclass, field, fields, replace
from typing import Any

from explorer.settings.edits import COORDINATE, POINT, Edit, EditKind
from explorer.settings.errors import unknown_name
from explorer.settings.kinds import (
    Choice,
    Integer,
    Intervals,
    Kind,
    Many,
    Names,
    Number,
    Renaming,
    Text,
    TextOrList,
    Width,
    Word,
)
from explorer.settings.mentions import flag_of

BENCHMARK_STRATEGIES = ("random", "entropy", "eer", "ueer", "mli", "umli")
BENCHMARK_BUDGET = 100
USUAL_STEP = 7
LAYERS = (
    *("map", "pool", "boundary", "reference", "trajectory", "lines", "numbers", "next"),
    *("outline", "bands", "classes"),
)
MEASURES = {
    "accuracy": "accuracy",
    "balanced": "balanced accuracy",
    "f1": "macro F1",
    "auc": "AUC",
}
MOST_QUERIES = 1000
MOST_REPETITIONS = 20_000
_COLUMNS = Many(Text(), 0, 20_000, distinct=True)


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
    classes: int = option(2, Integer(2, 8), "Classes in a synthetic set whose shape allows more.")
    spread: float = option(1.0, Number(0.01, 10), "Factor on a synthetic set's scatter.")
    balance: float | None = option(
        None, Number(0.01, 0.99), "Share of positives in a synthetic set (default: the set's own)."
    )
    noise: float = option(0.0, Number(0, 0.5), "Share of a synthetic set's labels flipped.")
    scaling: str = option(
        "standard",
        Choice(("standard", "none", "always")),
        "Standardise the columns of your own table, of none, or of the named sets too.",
    )
    learn_on: str = option(
        "all", Choice(("all", "axes")), "Learn on all features, or on the two drawn axes alone."
    )
    features: str = option("linear", Choice(("linear", "quadratic", "fourier")), "Feature map.")
    model: str = option(
        "logistic", Text(200), "The classifier: logistic, svm, forest, knn, naive-bayes or mlp."
    )
    C: float = option(100.0, Number(1e-6, 1e8), "Inverse strength of the penalty on the weights.")
    alpha: float = option(1.0, Number(0, 1e6), "Weight of entropy in the combined criterion.")
    budget: int = option(20, Integer(1, MOST_QUERIES), "Queries in a run.")
    batch: int = option(1, Integer(1, MOST_QUERIES), "Queries in a round, between two fits.")
    initial: int | None = option(
        None, Integer(1, 100_000), "Rows labelled at the start (default: one of each class)."
    )
    test_share: float = option(0.5, Number(0.05, 0.95), "Share of a table's rows kept for testing.")
    candidates: int | None = option(
        None, Integer(1, 10_000_000), "Score only this many random pool rows for each query."
    )
    seed: int = option(0, Integer(0, 2**32 - 1), "Seed of the data, the splits and the strategies.")
    start: tuple[int, ...] | None = option(
        None, Many(POINT, 1, MOST_QUERIES), "Ids of the points labelled at the start."
    )
    edits: tuple[Edit, ...] = option(
        (), Many(EditKind(), 0, 200), "Changes to the pool, as the explorer writes them."
    )

    def unedited(self) -> "RunSettings":
        """Edits and a chosen start belong to one pool, so many trials do without them."""
        return replace(self, edits=(), start=None)


@dataclass(frozen=True)
class Reading(_Group):
    """How a user's table is read. Columns go by name, or by number from 1."""

    label: str | None = option(None, Text(), "Column of your table that holds the class.")
    positive: str | None = option(None, TextOrList(), "Classes to set against the rest.")
    drop: tuple[str, ...] = option((), _COLUMNS, "Columns to leave out.")
    numeric: tuple[str, ...] = option((), _COLUMNS, "Columns to use as numbers.")
    categorical: tuple[str, ...] = option((), _COLUMNS, "Columns that hold categories.")
    text: tuple[str, ...] = option((), _COLUMNS, "Columns of text, to learn from their words.")
    missing: tuple[str, ...] = option(
        (), Many(Text(), 0, 100, distinct=True), "Values that stand for an empty cell."
    )
    sheet: str | None = option(None, Text(), "Sheet of a workbook that holds the table.")
    encoding: str | None = option(None, Text(40), "Encoding of a text file, such as gbk.")


@dataclass(frozen=True)
class Selection(Reading):
    """Which runs are wanted. Asking for more never changes those already made."""

    dataset: tuple[str, ...] = option(
        ("gaussians",), Many(Text(), 1, 100, distinct=True), "Data sets, by name or file."
    )
    strategies: tuple[str, ...] = option(
        ("eer", "ueer", "mli", "umli"),
        Names(Text(300), 1, 64, distinct=True),
        "Strategies, by name or as criterion:rule, with any settings as in entropy[batch=5].",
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
        None, Many(Integer(0, MOST_QUERIES), 1, 100, distinct=True), "Rounds made so far."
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
        "Count only the rounds first,last, all alike, in place of the weighting.",
    )
    bandwidth: float = option(
        0.15, Number(0.01, 2), "Smoothing of a preference map, in standard deviations of the data."
    )
    against: str = option("random", Text(300), "The strategy that the others are set against.")
    measure: str | None = option(
        None,
        Choice(tuple(MEASURES)),
        "What judges a model (default: balanced accuracy for your own table, else accuracy).",
    )
    along: str | None = option(
        None, Word(60), "The setting along the axis of a sweep (default: the one that varies most)."
    )
    rename: tuple[tuple[str, str], ...] = option(
        (), Renaming(Text(600), 0, 200), "Names to show for strategies or sets, as OLD=NEW."
    )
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
        return flag_of(self.name)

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


TABLE_SETTINGS = tuple(setting.name for setting in fields(Reading))
# Edits and a chosen start belong to one pool.
TRIAL_SETTINGS = tuple(
    one.name for one in fields(RunSettings) if one.name not in ("edits", "start")
)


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

    @property
    def reading(self) -> Reading:
        return Reading(**{name: self[name] for name in TABLE_SETTINGS})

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
