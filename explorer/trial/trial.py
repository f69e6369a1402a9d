"""Split, clean, map to features and choose the starting pair."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

import synthetic
from explorer.data import Generated, Source, Table
from explorer.settings import RunSettings, UserError
from explorer.trial.editing import apply_edits
from explorer.trial.features import Matrix, Transform, fit_cleaning, fit_feature_map
from explorer.trial.projection import project

SYNTHETIC_TEST_SIZE = 2000

Indices = NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class Trial:
    """One pool with its starting pair, and the test rows that judge a model.

    `X`, `y`, `ids` and `points` have one entry for each pool row; `start` and every list of
    queries hold positions in them. `ids` are the names that edits, `start` and `picks` use in the
    settings, and `rows` are the unedited pool's row numbers in the source, by id.
    `to_features` takes points of the plane to features. It is None where the plane is a mere
    projection, so that there is no score map.
    """

    source: Source
    settings: RunSettings
    number: int
    X: Matrix
    y: Indices
    X_test: Matrix
    y_test: Indices
    start: tuple[int, int]
    ids: Indices
    rows: Indices
    to_features: Transform | None
    plane: NDArray[np.float64] | None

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
        """Test accuracy of always guessing the test rows' commoner class."""
        return float(max(np.mean(self.y_test > 0), np.mean(self.y_test < 0)))

    def seed_for(self, purpose: str) -> int:
        return _seed(self.source, self.settings, self.number, purpose)

    def positions(self, ids: Sequence[int]) -> list[int]:
        return _positions(self.ids, ids)

    def _table_rows(self) -> Indices:
        assert isinstance(self.source, Table)
        return _split(self.source, self.seed_for("pool"))[0]


def make_trial(source: Source, settings: RunSettings, number: int = 0) -> Trial:
    """Trial `number`. It depends on the set, the settings and that number alone."""

    def seed(purpose: str) -> int:
        return _seed(source, settings, number, purpose)

    if isinstance(source, Generated):
        raw, y = _draw(source, settings, settings.size, seed("pool"))
        raw_test, y_test = _draw(source, settings, SYNTHETIC_TEST_SIZE, seed("test"))
        rows = np.arange(len(y))
    else:
        pool, test = _split(source, seed("pool"))
        columns = project(source).points if settings.learn_on == "axes" else source.X
        raw, y, raw_test, y_test = columns[pool], source.y[pool], columns[test], source.y[test]
        rows = pool if source.rows is None else source.rows[pool]

    in_plane = raw.shape[1] == 2
    if in_plane and not isinstance(raw, np.ndarray):
        raw, raw_test = raw.toarray(), raw_test.toarray()
    own = isinstance(source, Table) and source.own
    standardise = own and settings.scaling == "standard"
    clean = fit_cleaning(raw, standardise=standardise) if own else lambda X: X
    expand = fit_feature_map(settings.features, clean(raw), seed("features"))
    if in_plane and own:
        raw = fit_cleaning(raw, standardise=False)(raw)

    # The order in which ids stand for the starting pair, drawn first so that edits keep it.
    precedence = np.random.default_rng(seed("start")).permutation(len(y))
    ids = np.arange(len(y))
    if settings.edits:
        if not in_plane:
            raise UserError("Points can be edited only in two dimensions. Learn on the two axes.")
        raw, y, ids = apply_edits(raw, y, settings.edits)

    return Trial(
        source=source,
        settings=settings,
        number=number,
        X=expand(clean(raw)),
        y=y,
        X_test=expand(clean(raw_test)),
        y_test=y_test,
        start=_starting_pair(y, ids, precedence, settings.start),
        ids=ids,
        rows=rows,
        to_features=(lambda points: expand(clean(points))) if in_plane else None,
        plane=raw if in_plane else None,
    )


def _seed(source: Source, settings: RunSettings, number: int, purpose: str) -> int:
    # A user's file gives the same results under any name.
    name = "own" if isinstance(source, Table) and source.own else source.name
    key = f"{settings.seed}/{name}/{number}/{purpose}"
    return int.from_bytes(hashlib.sha256(key.encode()).digest()[:8])


def _draw(source: Generated, run: RunSettings, size: int, seed: int) -> tuple[Matrix, Indices]:
    return synthetic.sample(
        source.name, size, seed=seed, spread=run.spread, balance=run.balance, noise=run.noise
    )


def _split(table: Table, seed: int) -> tuple[Indices, Indices]:
    """Pool rows and test rows, in random order. An odd row goes to the pool."""
    if min(np.sum(table.y > 0), np.sum(table.y < 0)) < 2:
        raise UserError(f"{table.name} needs at least two rows of each class to be split.")
    rng = np.random.default_rng(seed)
    while True:
        order = rng.permutation(len(table.y))
        dealt = np.argsort(table.y[order], kind="stable") if table.own else np.arange(len(order))
        pool, test = order[np.sort(dealt[::2])], order[np.sort(dealt[1::2])]
        if np.ptp(table.y[pool]) and np.ptp(table.y[test]):
            return pool, test


def _positions(ids: Indices, wanted: Sequence[int]) -> list[int]:
    for point in wanted:
        if point not in ids:
            raise UserError(f"Point {point} is not in this pool, whose ids run to {ids[-1]}.")
    return np.searchsorted(ids, wanted).tolist()


def _starting_pair(
    y: Indices, ids: Indices, precedence: Indices, chosen: tuple[int, int] | None
) -> tuple[int, int]:
    if chosen is None:
        order = np.argsort(np.append(precedence, np.arange(len(precedence), ids[-1] + 1))[ids])
        return int(order[y[order] < 0][0]), int(order[y[order] > 0][0])
    first, second = _positions(ids, chosen)
    if first == second:
        raise UserError(f"start names point {chosen[0]} twice. Choose two points.")
    return first, second
