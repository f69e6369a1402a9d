"""An uploaded file, how it was read, and what each choice in its dialog changes. No drawing."""

import csv
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from explorer.data import ColumnRole, Table, TableError, is_named, read_upload, with_role
from explorer.settings import OPTIONS, Reading, UserError

ROLE_FIELD = "role of "


@dataclass(frozen=True, eq=False)
class TableForm:
    """Either `table` or `problem` is set. A table from the command line has no `content`."""

    name: str
    content: bytes | None
    reading: Reading
    table: Table | None = None
    problem: str = ""
    columns: Sequence[ColumnRole] = ()
    values: Sequence[str] = ()
    sheets: Sequence[str] = ()
    candidates: Sequence[str] = ()

    @classmethod
    def of(cls, table: Table, name: str = "", content: bytes | None = None) -> "TableForm":
        form = cls(name or table.name, content, table.reading, table)
        if table.roles is None:
            return form
        return replace(
            form, columns=table.roles.columns, values=table.roles.values, sheets=table.roles.sheets
        )

    @property
    def positive(self) -> tuple[str, ...]:
        """The values of the label that are set against the rest."""
        text = self.reading.positive
        if text is None:
            return self.table.classes[1:] if self.table and len(self.values) == 2 else ()
        return (text,) if text in self.values else tuple(next(csv.reader([text])))

    def read(self, reading: Reading) -> "TableForm":
        """The same file, read in another way. It may take a second."""
        assert self.content is not None
        try:
            table = read_upload(self.name, self.content, reading)
        except UserError as error:
            form = replace(self, reading=reading, table=None, problem=str(error))
            if not isinstance(error, TableError):
                return form
            found = {name: getattr(error, name) for name in ("columns", "values", "candidates")}
            return replace(form, **found, sheets=error.sheets or self.sheets)
        if is_named(table.name):
            table = replace(table, name=f"{table.name}.upload")
        return TableForm.of(table, self.name, self.content)


def with_choice(form: TableForm, field: str, text: str) -> Reading:
    reading = form.reading
    if field.startswith(ROLE_FIELD):
        return with_role(reading, field.removeprefix(ROLE_FIELD), text)
    if field == "label" and text:
        return with_role(reading, text, "label")
    if field == "sheet":  # its columns are others
        reading = Reading(missing=reading.missing, encoding=reading.encoding)
    change: dict[str, Any] = {field: text.strip() or OPTIONS[field].default}
    return replace(reading, **change)


def with_positive_switched(form: TableForm, value: str) -> Reading:
    chosen = [other for other in form.values if (other in form.positive) != (other == value)]
    if len(form.values) == 2:
        chosen = [value]
    return replace(form.reading, positive=OPTIONS["positive"].read(chosen or None))
