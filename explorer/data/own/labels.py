"""Which column is the label, and what its classes are."""

import csv
import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from explorer.data.own.keys import class_key, folded, is_plain_number
from explorer.data.own.sheet import Categories, Column, Feature, Sheet
from explorer.data.roles import LEFT_OUT, TableError
from explorer.settings import named, quote, unknown_name
from explorer.wording import on_one_line, quoted

USUAL_NAMES = ("class", "label", "target", "y")
MOST_CLASSES, MOST_LIKELY_CLASSES = 100, 30
FEWEST_ROWS = 5  # a starting pair and one query in the pool, and both classes in the test half

_OUTCOME = re.compile(r"outcome|result|diagnosis|species|variety|survived|exited|churn(ed)?")
_YES = re.compile(
    r"\+|y|yes|t|true|pos|positive|ja|oui|sí|si|wahr|vrai|malignant|sick|ill|spam|fraud|present"
)
_NO = re.compile(r"-|n|no|false|neg|negative|none|normal|healthy|control|other|(not?|non)[-_ ].*")


class Labels(NamedTuple):
    """`class_of` indexes `classes`, and is -1 without a label. `values` are the column's own."""

    class_of: NDArray[np.int64]
    classes: tuple[str, ...]
    values: Categories
    summary: str


def find_label(features: list[Feature], sheet: Sheet, unfinished: bool) -> Column | None:
    """The label, but never one of two candidates. An unfinished table may have none."""
    free = [feature.column for feature in features if feature.reason != "asked"]
    few = {column: column.categories(class_key) for column in free if _has_few_values(column)}
    plausible = [c for c in few if _is_plausible(c, few[c], c is free[-1], unfinished)]
    usual = [c for c in free if folded(c.name) in USUAL_NAMES]
    # A y with many values is a coordinate.
    small = plausible + [column for column in few if len(few[column].keys) <= 12]
    usual = [c for c in usual if folded(c.name) != "y" or c in small]
    inner = [f.column for f in features if f.role != LEFT_OUT or f.column in usual + plausible]
    ends, binary = inner[:1] + inner[-1:], [c for c in plausible if len(few[c].keys) <= 2]
    outcomes = [c for c in plausible if _OUTCOME.fullmatch(folded(c.name))]
    signs = [c for c in usual if c in ends], outcomes, ends, usual, binary
    ranked = sorted({*usual, *plausible}, key=lambda c: ([c not in s for s in signs], c.position))

    if len(best := usual or (outcomes if outcomes == binary else [])) == 1 and best[0] in ends:
        return best[0]
    # In an unfinished table, a feature may have some empty cells too, but hardly most.
    if len(ranked) == 1 and (usual or not unfinished or np.mean(few[ranked[0]].codes < 0) >= 0.5):
        return ranked[0]
    if unfinished and not ranked and not any(_is_plausible(c, few[c], False, False) for c in few):
        return None
    names = [c.name for c in ranked or sorted(few, key=lambda c: len(few[c].keys)) or free]
    odd = [_stray(c, few[c], sheet) for c in ranked[:2] if c in few]
    odd += [f"{quote(c.name)} {c.fault} " for c in free if c.fault]
    new = " If none has labels yet, add an empty column named label." * unfinished
    choose = f"Choose with {named('label')}: {quoted(names, 12)}.{new}"
    raise TableError(
        f"Cannot tell which column is the label. {''.join(odd)}{choose}", candidates=names
    )


def _has_few_values(column: Column) -> bool:
    # The first rows rule out most columns, at a fraction of the cost. A class has many spellings.
    return all(len(pd.unique(part)) <= MOST_CLASSES for part in (column.cells[:300], column.cells))


def _is_plausible(column: Column, values: Categories, last: bool, unfinished: bool) -> bool:
    count, empty = len(values.keys), np.mean(values.codes < 0)
    if (unfinished and not empty) or (count < 2 and not column.header):
        return False
    if count < 2:  # ticks, or not filled in yet
        named_so = _OUTCOME.fullmatch(folded(column.name))
        return bool(named_so or (empty > 0.1 and (last or count or unfinished)))
    most = MOST_LIKELY_CLASSES
    if all(map(is_plain_number, values.keys)):  # mostly counts and grades
        most = 2 if not all(key.endswith(".0") for key in values.keys) else 12 if last else 5
    recur = 2 * count <= values.counts.sum() or (unfinished and empty > 0.5)
    return bool(count <= most and (count == 2 or recur))


def positive_of_two(keys: Sequence[str]) -> int:
    """The larger number, the word that means yes, or else the later in the alphabet."""
    if all(map(is_plain_number, keys)):
        return int(np.argmax([float(key.replace(",", ".")) for key in keys]))
    first, second = (bool(_YES.fullmatch(key)) - bool(_NO.fullmatch(key)) for key in keys)
    return int(second >= first)


def _stray(column: Column, values: Categories, sheet: Sheet) -> str:
    """Points to a class of one row, which is often a typo, a row of units or a total."""
    if not 0 < len(lone := np.flatnonzero(values.counts == 1)) <= len(values.keys) / 2:
        return ""
    row = sheet.rows[np.argmax(values.codes == lone[0])]
    return f"In {quote(column.name)}, only row {row} has {quote(values.names[lone[0]])}. "


def read_labels(column: Column, sheet: Sheet, positive: str | None, unfinished: bool) -> Labels:
    keys, names, codes, _ = values = column.categories(class_key)

    def refusal(why: str) -> TableError:
        message = f"{_stray(column, values, sheet)}The label {quote(column.name)} {why}"
        return TableError(message, values=values.names[:MOST_CLASSES])

    other = f"{named('label')} picks another column."
    if column.fault:
        raise refusal(column.fault)
    if len(keys) > MOST_CLASSES and not positive:
        raise refusal(f"has {len(keys):,} values, and the limit is {MOST_CLASSES} classes. {other}")
    for code in range(min(len(keys), MOST_CLASSES) if column.cells.dtype == float else 0):
        cell = sheet.written(int(np.argmax(codes == code)))[column.position]
        names[code] = cell.strip() if isinstance(cell, str) else names[code]  # such as +1
    if len(keys) == 1 and not unfinished and (positive or re.fullmatch(r"\W|x", keys[0])):
        positive = positive or names[0]
        keys, names, codes = ["", *keys], ["blank", *names], codes + 1  # ticks

    wanted = [positive] if positive and len(keys) > 1 else []
    if wanted and class_key(wanted[0]) not in keys:  # a class may have a comma in its name
        wanted = next(csv.reader([on_one_line(wanted[0])], skipinitialspace=True))
    if unknown := [name for name in wanted if class_key(name) not in keys]:
        guess = unknown_name("class", unknown[0], names[:1000], f"Check {named('positive')}.")
        raise refusal(f"has {quoted(names, 30)}. {guess}")
    order = np.argsort(np.array(keys, dtype=float if all(map(is_plain_number, keys)) else str))
    class_of, count = np.argsort(order), 2 if wanted else len(keys)
    if count == 2:
        class_of = 1 * np.isin(keys, [*map(class_key, wanted)] or keys[positive_of_two(keys)])
    members = [[names[code] for code in order[class_of[order] == k]] for k in range(count)]
    class_of = np.append(class_of, -1)[codes]
    sizes = np.bincount(class_of + 1, minlength=count + 1)[1:]

    if not unfinished and np.count_nonzero(sizes) < 2:
        ticks = f"If blank means no, name the class with {named('positive')}. " * (-1 in codes)
        raise refusal(f"has only one class. {ticks}{other}" if keys else f"has no values. {other}")
    if not unfinished and sizes.min() < 2:
        cure = f"Mend it, or leave it out with {named('missing', members[sizes.argmin()][0])}."
        raise refusal(f"has a class of one row, too few to split into a pool and a test. {cure}")
    if not unfinished and sizes.sum() < FEWEST_ROWS:
        raise refusal(f"has too few labelled rows to split. At least {FEWEST_ROWS} are needed.")

    classes = [" or ".join(group) for group in members]
    sides = [f"{quoted(group)} ({size:,})" for group, size in zip(members, sizes, strict=True)]
    summary = ", ".join(sides[:10]) + ", …" * (count > 10) or "no labels yet"
    if count == 2:
        classes[0] = classes[0] if len(members[0]) == 1 else f"not {classes[1]}"
        summary = f"positive {sides[1]} against {sides[0]}"
    return Labels(class_of, tuple(classes), values, f"label {quote(column.name)}: {summary}")
