"""What became of each column of a user's table, and why."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from explorer.settings import Reading, UserError
from explorer.settings.view import spell

ROLES = LABEL, NUMBER, CATEGORY, TEXT, LEFT_OUT = "label", "number", "category", "text", "left out"
# The setting that gives a column each role.
SETTINGS = {NUMBER: "numeric", CATEGORY: "categorical", TEXT: "text", LEFT_OUT: "drop"}


@dataclass(frozen=True)
class ColumnRole:
    name: str
    role: str
    reason: str
    examples: tuple[str, ...] = field(default=(), compare=False)


@dataclass(frozen=True)
class Roles:
    """`reading` gives the same table again, and `values` are those of the label column.

    Each of the `predictors` alone tells the label almost perfectly. `unlabelled` counts rows,
    and `sheets` are all those of a workbook.
    """

    columns: tuple[ColumnRole, ...]
    reading: Reading
    values: tuple[str, ...] = ()
    predictors: tuple[str, ...] = ()
    unlabelled: int = 0
    sheets: tuple[str, ...] = field(default=(), compare=False)

    @property
    def label(self) -> str:
        return next((column.name for column in self.columns if column.role == LABEL), "")

    def to_json(self) -> dict[str, Any]:
        """Without the examples: what is stored gets passed on, and they are the user's cells."""
        columns = [[column.name, column.role, column.reason] for column in self.columns]
        stored = {name: getattr(self, name) for name in ("values", "predictors", "unlabelled")}
        return stored | {"columns": columns, "reading": spell(self.reading, defaults=False)}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Roles":
        return cls(
            tuple(ColumnRole(*column) for column in stored["columns"]),
            Reading(**stored["reading"]),
            tuple(stored["values"]),
            tuple(stored["predictors"]),
            stored["unlabelled"],
        )


def with_role(reading: Reading, column: str, role: str) -> Reading:
    """The reading that gives this column this role, in place of any that it had."""
    changes: dict[str, Any] = {
        setting: (*(n for n in getattr(reading, setting) if n != column), *[column] * (role == its))
        for its, setting in SETTINGS.items()
    }
    if (role == LABEL) != (reading.label == column):
        changes |= {"label": column if role == LABEL else None, "positive": None}
    return replace(reading, **changes)


class TableError(UserError):
    """A table that was refused, with what there is to choose from as far as it was read.

    There are `candidates`, the likeliest first, just when the label is asked for.
    """

    columns: Sequence[ColumnRole] = ()
    candidates: Sequence[str] = ()
    values: Sequence[str] = ()
    sheets: Sequence[str] = ()

    def __init__(self, message: str, **choices: Sequence[Any]) -> None:
        super().__init__(message)
        vars(self).update(choices)
