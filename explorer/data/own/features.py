"""From columns of cells to a matrix of numbers, with remarks on what was done."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from explorer.data.own.labels import positive_of_two
from explorer.data.own.limits import MOST_CELLS, MOST_COLUMNS
from explorer.data.own.numerals import LARGEST, BadCell, Numbers, settle
from explorer.data.own.roles import LeftOut, interpret
from explorer.data.own.sheet import Categories, Column
from explorer.data.own.wording import quoted
from explorer.settings import UserError
from explorer.settings.errors import quote
from explorer.wording import counted


@dataclass(frozen=True)
class Features:
    X: NDArray[np.float64] | sparse.csr_array
    names: list[str]
    remarks: list[str]


def dense_features(
    columns: Sequence[Column], rows: NDArray[np.int64], usual_mark: str, unlabelled: int
) -> Features:
    kept: dict[Column, Numbers | Categories] = {}
    done: dict[str, list[str]] = defaultdict(list)
    for column in columns:
        role = interpret(column, rows, leading=not kept, unlabelled=unlabelled)
        if not isinstance(role, LeftOut):
            kept[column] = role
        elif column.header or any(column.distinct[0]):  # an empty margin is no column
            done[f"left out as {role}:"].append(column.name)
    _check_width(kept, len(rows))

    numeric = [role for role in kept.values() if isinstance(role, Numbers)]
    marks = {role.mark for role in numeric if role.mark and role.if_grouped is None}
    vectors: list[NDArray[np.float64]] = []
    names, empty = [], 0
    for column, role in kept.items():
        if isinstance(role, Numbers):
            values, grouped = settle(column, role, marks, usual_mark, rows)
            if len(huge := np.flatnonzero(np.abs(values) > LARGEST)):
                raise BadCell(column, huge[0], rows, "is too large to use. Correct or empty it.")
            if grouped or role.mark == ",":
                done["thousands separators in" if grouped else "decimal commas in"].append(
                    column.name
                )
            vectors.append(values)
            names.append(column.name)
        else:
            done["one-hot encoded"].append(column.name)
            # Of two categories, the second column would only repeat the first.
            codes = [positive_of_two(role.keys)] if len(role.keys) == 2 else range(len(role.keys))
            vectors += [np.where(role.codes < 0, np.nan, role.codes == code) for code in codes]
            names += [f"{column.name} = {role.names[code]}" for code in codes]
        empty += int(np.isnan(vectors[-1]).sum())

    remarks = [f"{what} {quoted(which, 4)}" for what, which in done.items()]
    if empty:
        remarks.append(f"{counted(empty, 'empty cell')} to be imputed from the pool half")
    by_column = np.array(vectors)
    for vector in by_column:
        # One bit pattern for zero and one for NaN, since the digest is of the bits.
        vector += 0.0
        vector[np.isnan(vector)] = np.nan
    return Features(by_column.T, names, remarks)


def _check_width(kept: dict[Column, Numbers | Categories], rows: int) -> None:
    widths = {c: len(role.keys) for c, role in kept.items() if isinstance(role, Categories)}
    width = len(kept) + sum(count - 1 for count in widths.values() if count > 2)
    if width > MOST_COLUMNS or rows * width > MOST_CELLS:
        widest = max(widths, key=widths.__getitem__)
        raise UserError(
            f"One-hot encoding would pass the limit of {MOST_COLUMNS:,} columns or {MOST_CELLS:,} "
            f"cells. Remove or coarsen {quote(widest.name)}, with {widths[widest]:,} categories."
        )


def sparse_features(X: sparse.csr_array) -> Features:
    varies = np.flatnonzero((X.max(axis=0) - X.min(axis=0)).toarray())
    constant = X.shape[1] - len(varies)
    X = X[:, varies]
    X.eliminate_zeros()
    X.sort_indices()
    remarks = [f"left out {counted(constant, 'constant column')}"] if constant else []
    return Features(X, [f"column {index + 1}" for index in varies], ["sparse", *remarks])
