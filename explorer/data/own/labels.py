"""Which column is the label, and which of its classes is the positive one."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches

import numpy as np
from numpy.typing import NDArray

from explorer.data.own.sheet import Categories, Column, category_key
from explorer.data.own.wording import folded, quoted
from explorer.settings import UserError, unknown_name
from explorer.settings.errors import quote
from explorer.wording import counted

USUAL_NAMES = ("class", "label", "target", "y")
MOST_CLASSES_LISTED = 30
MOST_SLIPS = 3
FEWEST_ROWS = 5  # a starting pair and one query in the pool, and both classes in the test half

_PLAIN_NUMBER = re.compile(r"[-+]?[0-9]+([.,][0-9]*)?(e[-+]?[0-9]{1,2})?")
_YES = re.compile(
    r"\+|y|yes|t|true|pos|positive|ja|oui|sí|si|wahr|vrai|malignant|sick|ill|spam|fraud|present"
)
_NO = re.compile(r"-|n|no|false|neg|negative|none|normal|healthy|control|other|(not?|non)[-_ ].*")


@dataclass(frozen=True)
class Labels:
    """`y` is ±1, or 0 in a row without a label."""

    y: NDArray[np.int64]
    classes: tuple[str, str]
    summary: str


def _class_key(text: str) -> str:
    """One spelling for 1, +1, 1.0 and 1,0."""
    key = category_key(text).replace("−", "-")
    return repr(float(key.replace(",", ".")) + 0.0) if _PLAIN_NUMBER.fullmatch(key) else key


def _classes(column: Column) -> Categories:
    return Categories.of(column, _class_key)


def _has_at_most(column: Column, classes: int) -> bool:
    # The first rows rule out most columns, at a fraction of the cost.
    return all(len(_classes(part).keys) <= classes for part in (column.take(slice(100)), column))


def find_label(columns: Sequence[Column], label: str | None) -> Column:
    if label is not None:
        return _named(columns, label)
    usual = [column for column in columns if folded(column.name) in USUAL_NAMES]
    if len(usual) > 1 or any(folded(column.name) == "x" for column in columns):
        # Beside x or a class column, a y with many values is a coordinate.
        usual = [c for c in usual if folded(c.name) != "y" or _has_at_most(c, 10)]
    if len(usual) == 1:
        return usual[0]
    binary = [c for c in columns if _has_at_most(c, 2) and not _has_at_most(c, 1)]
    if len(binary) == 1 and not usual:
        binary = [c for c in columns if c is binary[0] or _is_binary_but_for_slips(c)]
    if len(binary) == 1 and (not usual or binary[0] in usual):
        return binary[0]

    few = [c for c in columns if _has_at_most(c, MOST_CLASSES_LISTED) and _classes(c).keys]
    candidates = [column.name for column in usual or binary or few or columns]
    why = "" if usual or binary else f"None has exactly two values{_nearest(few)}. "
    raise UserError(
        f"Cannot tell which column is the label. {why}"
        f"Choose with --label: {quoted(candidates, MOST_CLASSES_LISTED)}."
    )


def _is_binary_but_for_slips(column: Column) -> bool:
    """A misspelt class must not hand the role of label to another column, such as sex."""
    if not _has_at_most(column, 2 + MOST_SLIPS):
        return False
    classes = _classes(column)
    counts = np.bincount(classes.codes + 1)[1:].tolist()
    ranked = Counter(dict(zip(classes.keys, counts, strict=True))).most_common()
    main, strays = dict(ranked[:2]), dict(ranked[2:])
    return (
        0 < 4 * sum(strays.values()) <= min(main.values(), default=0)
        and not all(map(_PLAIN_NUMBER.fullmatch, strays))
        and all(count == 1 or get_close_matches(key, main) for key, count in strays.items())
    )


def _nearest(columns: Sequence[Column]) -> str:
    """The column with the fewest values: a label with one class, perhaps, or with a stray cell."""
    if not columns:
        return ""
    column = min(columns, key=lambda column: len(_classes(column).keys))
    names = _classes(column).names
    has = f"only one class, {quoted(names)}" if len(names) == 1 else quoted(names)
    return f"; {quote(column.name)} has {has}"


def _named(columns: Sequence[Column], label: str) -> Column:
    found = [column for column in columns if folded(column.name) == folded(label)]
    found = found or [column for column in columns if str(column.position + 1) == label.strip()]
    if len(found) > 1:
        numbers = " or ".join(str(column.position + 1) for column in found[:10])
        raise UserError(f"Several columns are named {quote(label)}. Give --label {numbers}.")
    if not found:
        names = [column.name for column in columns]
        cure = f"Give --label a number from 1, or one of {quoted(names, MOST_CLASSES_LISTED)}."
        raise unknown_name("column", label, names, cure)
    return found[0]


def positive_of_two(keys: Sequence[str]) -> int:
    """The larger number, the word that means yes, or else the later in the alphabet."""
    if all(_PLAIN_NUMBER.fullmatch(key) for key in keys):
        return int(np.argmax([float(key.replace(",", ".")) for key in keys]))
    first, second = (bool(_YES.fullmatch(key)) - bool(_NO.fullmatch(key)) for key in keys)
    return int(second >= first)


def _stray(classes: Categories, rows: NDArray[np.int64]) -> str:
    """Points to a class of one row, which is often a typo, a row of units or a total."""
    lone = np.flatnonzero(np.bincount(classes.codes + 1)[1:] == 1)
    if not 0 < len(lone) <= len(classes.keys) / 2:
        return ""
    row = rows[np.argmax(classes.codes == lone[0])]
    return f"Only row {row} has {quote(classes.names[lone[0]])}; mend it if it is a slip. "


def read_labels(column: Column, rows: NDArray[np.int64], positive: str | None) -> Labels:
    classes, where = _classes(column), f"The label {quote(column.name)}"
    names = classes.names
    if len(names) < 2:
        has = f"only one class, {quoted(names)}" if names else "no values"
        raise UserError(f"{where} has {has}. Two classes are needed; --label picks another column.")

    choices = quoted(names, MOST_CLASSES_LISTED)
    if positive is not None:
        if _class_key(positive) not in classes.keys:
            raise unknown_name("class", positive, names[:1000], f"{where} has {choices}.")
        chosen = classes.keys.index(_class_key(positive))
    elif len(names) == 2:
        chosen = positive_of_two(classes.keys)
    else:
        raise UserError(
            f"{where} has {len(names):,} classes: {choices}. "
            f"{_stray(classes, rows)}Set one against the rest with --positive."
        )

    y = np.where(classes.codes == chosen, 1, np.where(classes.codes < 0, 0, -1))
    others = names[:chosen] + names[chosen + 1 :]
    sides = ((quote(names[chosen]), int(np.sum(y > 0))), (quoted(others), int(np.sum(y < 0))))
    for side, count in sides:
        if count < 2:
            raise UserError(
                f"Class {side} has only {counted(count, 'row')}, too few to split into a pool and "
                "a test half. Each class needs at least 2."
            )
    if np.count_nonzero(y) < FEWEST_ROWS:
        raise UserError(
            f"It has too few labelled rows to split. At least {FEWEST_ROWS} are needed."
        )
    summary = " against ".join(f"{side} ({count:,})" for side, count in sides)
    return Labels(
        y,
        (others[0] if len(others) == 1 else f"not {names[chosen]}", names[chosen]),
        f"label {quote(column.name)}: positive {summary}",
    )
