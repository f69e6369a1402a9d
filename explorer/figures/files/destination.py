"""Where an export may go."""

import re
from pathlib import Path

from explorer.figures.files.formats import format_of
from explorer.figures.files.recipe import has_recipe
from explorer.figures.kinds.content import FIRST_COLUMNS
from explorer.saving import checked, starts_with
from explorer.settings import UserError, quote

_OUR_HEADER = re.compile(f"{','.join(FIRST_COLUMNS)},".encode())


def for_figure(path: str | Path) -> Path:
    format_of(path)
    return checked(path, "a figure", has_recipe)


def for_numbers(path: str | Path) -> Path:
    if Path(path).suffix.lower() != ".csv":
        raise UserError(f"The numbers are saved as CSV, so {quote(str(path))} must end with .csv.")
    return checked(path, "a table", starts_with(_OUR_HEADER))
