"""What to label next in a partly labelled table. The table is the only state."""

import csv
import os
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

import strategies
from explorer import progress
from explorer.data import Table, is_named
from explorer.data.own import read
from explorer.data.own.keys import class_key
from explorer.data.own.sheet import BLANKS, Sheet
from explorer.saving import save
from explorer.settings import TABLE_SETTINGS, UserError, View, check_keywords, named
from explorer.settings.kinds import Integer
from explorer.spreadsheet import csv_text
from explorer.trial import entry
from explorer.trial.features import fit_cleaning, fit_feature_map
from explorer.wording import counted

# The best in batches on the benchmark needs the logistic model's weights.
USUAL_STRATEGY, FOR_OTHER_MODELS = "tutor", "margin"
SETTINGS = (*TABLE_SETTINGS, "model", "C", "scaling", "features", "candidates", "seed")
USUAL_POOL = 10_000  # tutor's time and memory grow with the pool
MOST_ROWS = Integer(1, 1000)
_SUGGESTION_START = re.compile(rb"row,.*,guess\r?\n")
_PREDICTIONS_START = re.compile(rb"row,given,guess,")


@dataclass(frozen=True, eq=False)
class Suggestion:
    """`asked` are positions among the rows of the `table`, which come as in its `sheet`.

    `probabilities` are by row and class. While one class at most has a label, there are none.
    """

    table: Table
    sheet: Sheet
    asked: NDArray[np.intp]
    probabilities: NDArray[np.float64] | None

    def frame(self, *, as_written: bool = False) -> pd.DataFrame:
        rows, likely = self.asked, self.probabilities
        written = [self.sheet.written(row) for row in rows]
        shown = {one.name for one in self.table.roles.columns} if self.table.roles else ()
        cells = {
            column.name + " (yours)" * (column.name in ("row", "guess")): (
                [row[column.position] for row in written] if as_written else column.cells[rows]
            )
            for column in self.sheet.columns
            if column.name in shown
        }
        guess = None if likely is None else self._names(likely[rows].argmax(axis=1))
        return pd.DataFrame({"row": self.sheet.rows[rows], **cells, "guess": guess})

    def csv(self) -> str:
        return _as_csv(self.frame(as_written=True))

    def save(self, file: str) -> None:
        if self._holds_new_labels(Path(file).expanduser()):
            raise UserError(
                f"{file} holds labels that {self.table.name} lacks. "
                "Copy them there, since only that file is read."
            )
        save(self.csv(), file, "a suggestion", _SUGGESTION_START)

    def _holds_new_labels(self, earlier: Path) -> bool:
        """People type their answers into a suggestion, which the next one would replace."""
        if not os.path.isfile(earlier):
            return False
        waiting = set(map(str, self.sheet.rows[self.table.y < 0]))
        blanks = BLANKS | set(map(class_key, self.table.reading.missing))
        with suppress(csv.Error), earlier.open(encoding="utf-8", errors="replace") as lines:
            rows = (row for row in csv.DictReader(lines) if row.get("row") in waiting)
            cells = (row.get(self.table.label) or "" for row in rows)
            return any(class_key(cell.lstrip("'")) not in blanks for cell in cells)
        return False

    def save_predictions(self, file: Any) -> None:
        if (likely := self.probabilities) is None:
            raise UserError(
                "There is nothing to predict until two classes have a label. "
                f"Label some rows first, without {named('predictions')}."
            )
        columns = {"row": self.sheet.rows, "given": self._names(self.table.y)}
        columns["guess"] = self._names(likely.argmax(axis=1))
        chances = zip(self.table.classes, likely.round(6).T, strict=True)
        frame = pd.DataFrame(columns | {f"P({name})": column for name, column in chances})
        save(_as_csv(frame), file, "a file of predictions", _PREDICTIONS_START)

    def _names(self, numbers: NDArray[np.int64]) -> NDArray[Any]:
        return np.array([*self.table.classes, None])[numbers]


def suggest(
    table: Any, n: int = 10, *, strategy: Any = None, predictions: Any = None, **settings: Any
) -> pd.DataFrame:
    """The rows to label next, among those whose label is empty. The table is never changed.

    Parameters
    ----------
    table : path, DataFrame or (X, y)
        It may have no labels yet.
    n : int
        How many rows.
    strategy : str or function, optional
        By default `tutor`, which does best in batches, or `margin` if the model is not logistic.
    predictions : path, optional
        A CSV file to write, with each row's predicted class and probabilities.
    **settings
        `model`, `C`, `scaling`, `features`, `candidates` and `seed`, and how the table is read:
        `label`, `positive`, `drop`, `numeric`, `categorical`, `text`, `missing`, `sheet` and
        `encoding`.

    Returns
    -------
    DataFrame with `row`, the row's own cells, and the model's `guess`. For a file, `row` counts as
    a spreadsheet does. Else it is the position from 0, and a DataFrame's index is kept.

    Examples
    --------
    >>> table = pd.DataFrame({"size": [1.0, 2.2, 3.1, 5.0], "label": ["low", None, None, "high"]})
    >>> suggest(table, n=1, strategy="entropy").index.tolist()
    [2]
    """
    check_destinations(table, predictions=predictions)
    found = find_suggestion(table, n, strategy, settings, progress.tell)
    if predictions is not None:
        found.save_predictions(predictions)
    if isinstance(table, str | os.PathLike):
        return found.frame()
    index = table.index[found.asked] if isinstance(table, pd.DataFrame) else found.asked
    return found.frame(as_written=True).set_axis(index)


def find_suggestion(
    data: Any, n: Any, strategy: Any, settings: dict[str, Any], tell: Callable[[str], None]
) -> Suggestion:
    check_keywords(settings, ["strategy", "predictions", *SETTINGS])
    if not isinstance(settings.get("model", ""), str):
        settings = settings | {"model": strategies.model_name(settings["model"])}
    view, n = View().with_(**settings), MOST_ROWS.read("n", n)
    usual = USUAL_STRATEGY if strategies.get_model(view.run.model).has_weights else FOR_OTHER_MODELS
    chosen = entry(usual if strategy is None else strategy, view.run)
    if is_named(data) and not os.path.exists(data):
        raise UserError(f"Every row of {data} has its label. Give a table of your own.")

    table, sheet = read(data, view.reading, unfinished=True)
    tell(table.note)
    run, told = view.run, np.flatnonzero(table.y >= 0)
    X = fit_cleaning(table.X, standardise=run.scaling != "none", spans=table.spans)(table.X)
    X = fit_feature_map(run.features, X, run.seed)(X)
    pool = np.flatnonzero(table.y < 0)
    among = f"{counted(len(pool), 'row')} without a label"
    if strategy is None and len(pool) > USUAL_POOL:
        pool = np.random.default_rng([run.seed, len(told)]).choice(pool, USUAL_POOL, replace=False)
        among = f"a random {USUAL_POOL:,} of the {among}"
    if len(pool):
        tell(f"{chosen.name} chooses among {among}.")
    else:
        tell(f"Every row has a label. If a value stands for none, name it with {named('missing')}.")

    rows = np.union1d(told, pool)
    with threadpool_limits(1):  # the matrices are small, and threads only wait for each other
        learner = strategies.Learner(X[rows], chosen, seed=run.seed, max_candidates=run.candidates)
        learner.tell(rows.searchsorted(told), table.y[told])
        likely = learner.predict_proba(X) if len(learner.classes) > 1 else None
        return Suggestion(table, sheet, rows[learner.ask(n)], likely)


def check_destinations(table: Any, **destinations: Any) -> None:
    taken = {"your table": table} if isinstance(table, str | os.PathLike) else {}
    for setting, path in destinations.items():
        if path is None:
            continue
        for what, other in taken.items():
            if _same_file(path, other):
                raise UserError(f"{named(setting)} would write over {what}. Name another file.")
        if Path(path).suffix.lower() not in ("", ".csv", ".txt"):
            raise UserError(f"{named(setting)} writes CSV, so name a file that ends with .csv.")
        taken[f"the file of {named(setting)}"] = path


def _same_file(*paths: Any) -> bool:
    one, other = (Path(path).expanduser().resolve() for path in paths)
    return one.samefile(other) if one.exists() and other.exists() else one == other


def _as_csv(frame: pd.DataFrame) -> str:
    cells = frame.astype(object).where(frame.notna(), None)
    return csv_text(list(frame), cells.itertuples(index=False))
