"""Split, clean, map to features and choose the starting rows."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray

import strategies
import synthetic
from explorer.data import Generated, Source, Table
from explorer.settings import RunSettings, UserError, named
from explorer.trial.editing import apply_edits
from explorer.trial.entries import entry
from explorer.trial.features import Matrix, Transform, fit_cleaning, fit_feature_map
from explorer.trial.projection import project
from explorer.trial.split import split
from strategies.arrays import dense

SYNTHETIC_TEST_SIZE = 2000

Indices = NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class Trial:
    """One pool with its starting rows, and the test rows that judge a model.

    `X`, `y`, `ids` and `points` have one entry for each pool row; `start` and every list of
    queries hold positions in them. `ids` are the names that edits, `start` and `picks` use in the
    settings, and `rows` are the unedited pool's row numbers in the source, by id.
    Two classes are labelled −1 and +1, and more from 0.
    `to_features` takes points of the plane to features. It is None where the plane is a mere
    projection, so that there is no score map.
    """

    source: Source
    settings: RunSettings
    number: int
    X: Matrix
    y: Indices
    make_test: Callable[[], tuple[Matrix, Indices]]
    start: tuple[int, ...]
    ids: Indices
    rows: Indices
    to_features: Transform | None
    plane: NDArray[np.float64] | None

    @property
    def X_test(self) -> Matrix:
        return self.make_test()[0]

    @property
    def y_test(self) -> Indices:
        return self.make_test()[1]

    @cached_property
    def labels(self) -> tuple[int, ...]:
        """The values in `y`, in the order of the classes."""
        count = len(self.class_names)
        return (-1, 1) if count == 2 else tuple(range(count))

    @property
    def class_names(self) -> tuple[str, ...]:
        if isinstance(self.source, Table):
            return self.source.classes
        count = self.settings.classes
        return ("negative", "positive") if count == 2 else tuple("ABCDEFGH"[:count])

    @cached_property
    def class_of(self) -> Indices:
        """Each pool row's class, by its number from 0."""
        return np.searchsorted(self.labels, self.y)

    @property
    def points(self) -> NDArray[np.float64]:
        """Where each pool row is drawn."""
        if self.plane is not None:
            return self.plane
        assert isinstance(self.source, Table)
        return project(self.source).points[self._table_rows()]

    @property
    def axis_names(self) -> tuple[str, str]:
        return project(self.source).axis_names if isinstance(self.source, Table) else ("x₁", "x₂")

    @property
    def budget(self) -> int:
        """The queries that a run makes: fewer than asked if the pool runs out."""
        return min(self.settings.budget, len(self.y) - len(self.start))

    @property
    def majority_rate(self) -> float:
        """Test accuracy of always guessing the test rows' commonest class."""
        return float(np.bincount(self.y_test + 1).max() / len(self.y_test))

    def rounds(self, strategy: str | strategies.Strategy) -> int:
        return -(-self.budget // entry(strategy, self.settings).batch)

    def seed_for(self, purpose: str) -> int:
        return _seed(self.source, self.settings, self.number, purpose)

    def positions(self, ids: Sequence[int]) -> list[int]:
        return _positions(self.ids, ids)

    def _table_rows(self) -> Indices:
        assert isinstance(self.source, Table)
        return split(self.source, self.seed_for("pool"), self.settings.test_share)[0]


def make_trial(source: Source, settings: RunSettings, number: int = 0) -> Trial:
    """Trial `number`. It depends on the set, the settings and that number alone."""

    def seed(purpose: str) -> int:
        return _seed(source, settings, number, purpose)

    if isinstance(source, Generated):
        raw, y = _draw(source, settings, settings.size, seed("pool"))
        rows = np.arange(len(y))
    else:
        pool, test = split(source, seed("pool"), settings.test_share)
        columns = project(source).points if settings.learn_on == "axes" else source.X
        raw, y = columns[pool], source.y[pool]
        rows = pool if source.rows is None else source.rows[pool]

    in_plane = raw.shape[1] == 2
    raw = dense(raw) if in_plane else raw
    own = isinstance(source, Table) and source.own
    standardise = settings.scaling == "always" or (own and settings.scaling == "standard")
    spans = source.spans if isinstance(source, Table) else ()
    needed = own or standardise
    clean = fit_cleaning(raw, standardise=standardise, spans=spans) if needed else lambda X: X
    expand = fit_feature_map(settings.features, clean(raw), seed("features"))
    if in_plane and own:
        raw = fit_cleaning(raw, standardise=False)(raw)

    # The start is drawn before any edit, so that an edit changes only what it names.
    precedence = np.argsort(np.random.default_rng(seed("start")).permutation(len(y)))
    ids, start = np.arange(len(y)), _starting_ids(y, precedence, settings)
    if settings.edits:
        if not in_plane:
            raise UserError("Points can be edited only in two dimensions. Learn on the two axes.")
        raw, y, ids, start = apply_edits(raw, y, settings.edits, start, precedence.tolist())

    @cache  # a preference map never needs them
    def make_test() -> tuple[Matrix, Indices]:
        if isinstance(source, Generated):
            raw_test, y_test = _draw(source, settings, SYNTHETIC_TEST_SIZE, seed("test"))
        else:
            raw_test, y_test = columns[test], source.y[test]
        return expand(clean(dense(raw_test) if in_plane else raw_test)), y_test

    return Trial(
        source=source,
        settings=settings,
        number=number,
        X=expand(clean(raw)),
        y=y,
        make_test=make_test,
        start=tuple(_positions(ids, start)),
        ids=ids,
        rows=rows,
        to_features=(lambda points: expand(clean(points))) if in_plane else None,
        plane=raw if in_plane else None,
    )


def default_measure(sources: Iterable[Source]) -> str:
    """A user's table may have a rare class, which plain accuracy would overlook."""
    return "balanced" if any(isinstance(one, Table) and one.own for one in sources) else "accuracy"


def _seed(source: Source, settings: RunSettings, number: int, purpose: str) -> int:
    # A user's file gives the same results under any name.
    name = "own" if isinstance(source, Table) and source.own else source.name
    key = f"{settings.seed}/{name}/{number}/{purpose}"
    return int.from_bytes(hashlib.sha256(key.encode()).digest()[:8])


def _draw(source: Generated, run: RunSettings, size: int, seed: int) -> tuple[Matrix, Indices]:
    shape = {name: getattr(run, name) for name in ("spread", "balance", "noise", "classes")}
    try:
        return synthetic.sample(source.name, size, seed=seed, **shape)
    except ValueError as error:
        raise UserError(str(error)) from None


def _positions(ids: Indices, wanted: Sequence[int]) -> list[int]:
    for point in wanted:
        if point not in ids:
            raise UserError(f"Point {point} is not in this pool, whose ids run to {ids[-1]}.")
    return np.searchsorted(ids, wanted).tolist()


def _starting_ids(y: Indices, precedence: Indices, settings: RunSettings) -> list[int]:
    """Those chosen, or else the first of each class in `precedence` and then the next ones."""
    if settings.start is not None:
        if twice := [point for point, count in Counter(settings.start).items() if count > 1]:
            raise UserError(f"{named('start')} names point {twice[0]} twice. Choose two points.")
        return list(settings.start)
    firsts = np.unique(y[precedence], return_index=True)[1]
    count = settings.initial or len(firsts)
    if not len(firsts) <= count < len(y):
        raise UserError(
            f"A run starts with a row of each of the {len(firsts)} classes, and needs a row left "
            f"to ask about. With this pool of {len(y):,}, {named('initial', count)} cannot do that."
        )
    rest = np.delete(precedence, firsts)[: count - len(firsts)]
    return [*precedence[firsts].tolist(), *rest.tolist()]
