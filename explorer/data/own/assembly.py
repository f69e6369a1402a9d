"""From a table's cells to its label, its features and the account of both."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from explorer.data.dataset import Table, labels_of
from explorer.data.own.columns import as_text, read_features
from explorer.data.own.labels import Labels, find_label, read_labels
from explorer.data.own.leaks import are_copies, predicts_alone, recodes, telling_words
from explorer.data.own.matrix import canonical_order, encode
from explorer.data.own.sheet import Column, Feature, Sheet
from explorer.data.roles import LABEL, LEFT_OUT, SETTINGS, TEXT, ColumnRole, Roles, TableError
from explorer.settings import Reading, UserError, named, quote
from explorer.wording import counted, quoted

EXAMPLES = 4


def assemble(name: str, sheet: Sheet, reading: Reading, unfinished: bool) -> Table:
    """The labelled rows, in canonical order. Of an `unfinished` table, all rows as they come."""
    if reading.missing:
        sheet = replace(sheet, columns=[c.without(reading.missing) for c in sheet.columns])
    asked = _asked(sheet, reading)
    label, labels, features = _with_label(sheet, asked, reading.positive, unfinished)
    used = (labels.class_of >= 0) | unfinished
    if not used.all():  # rows without a label, such as a total, have no say in the roles
        sheet = sheet.take(used)
        again = read_features(sheet, asked | {label.position: LABEL})
        features = [f if f.role == LABEL else new for f, new in zip(features, again, strict=True)]
    y = labels.class_of[used]
    features = [_unless_recoding(feature, y, labels.values.codes[used]) for feature in features]
    if not any(feature.is_used for feature in features):
        features = [as_text(f.column) if f.reason == "free text" else f for f in features]

    if sheet.label is None and label.position >= 0:
        reading = replace(reading, label=label.name)
    columns, unlabelled = _column_roles(features), int(np.sum(labels.class_of < 0))
    roles = Roles(columns, reading, tuple(labels.values.names[:1000]), (), unlabelled, sheet.sheets)
    kept, remarks = [feature for feature in features if feature.is_used], _role_remarks(columns)
    faults = [feature.fault for feature in features if feature.fault]
    X, names, spans = (None, (), ()) if faults else encode(kept, sheet.matrix)
    if not names:
        faults.append("; ".join(["It has no features beside the label", *remarks]) + ".")
        raise TableError(faults[0], columns=columns, values=roles.values, sheets=roles.sheets)

    if empty := sum(int(np.isnan(feature.values).sum()) for feature in kept):
        remarks.append(f"{counted(empty, 'empty cell')} to be imputed")
    if unlabelled and not unfinished:
        remarks.append(f"left out {counted(unlabelled, 'row')} without a label")
    size = f"{counted(len(y), 'row')}, {counted(len(names), 'feature')}"
    note = "; ".join([f"{name}: {size}", labels.summary, *sheet.remarks, *remarks])
    table = Table(name, X, y, True, names, labels.classes, sheet.rows, f"{note}.", roles, spans)
    return table if unfinished else _ready_to_split(table, kept)


def _with_label(
    sheet: Sheet, asked: dict[int, str], positive: str | None, unfinished: bool
) -> tuple[Column, Labels, list[Feature]]:
    features = read_features(sheet, asked)
    try:
        label = next((f.column for f in features if asked.get(f.column.position) == LABEL), None)
        why = "asked" if label else "the only likely one"
        label = label or find_label(features, sheet, unfinished)
        label = label or Column("(none)", -1, np.full(sheet.length, None))
        features = [Feature(label, LABEL, why) if f.column is label else f for f in features]
        return label, read_labels(label, sheet, positive, unfinished), features
    except TableError as refusal:
        refusal.columns, refusal.sheets = _column_roles(features), sheet.sheets
        raise


def _ready_to_split(table: Table, features: list[Feature]) -> Table:
    """In canonical order, with what could leak the label to the test half named or grouped."""
    assert table.rows is not None
    assert table.roles is not None
    y, note = labels_of(table.y, len(table.classes)), table.note[:-1]
    order, groups = canonical_order(table.X, y)
    values = {feature.column.name: feature.values for feature in features}
    for feature, span in zip(features, table.spans, strict=False):  # dense tables have no spans
        if feature.role == TEXT:
            values[feature.column.name] = telling_words(table.X[:, span.start : span.stop], table.y)
    if predictors := predicts_alone(values, table.y):
        note += f"; the label follows almost perfectly from {quoted(predictors)} alone"
    has_text = any(feature.role == TEXT for feature in features)
    if copied := are_copies(groups, [] if has_text else [*values.values()]):
        note += f"; {counted(len(y) - groups[-1] - 1, 'repeated row')}, with copies in one half"
    if isinstance(X := table.X, np.ndarray):
        for column in X.T:  # in place, which saves a copy
            column[:] = column.take(order)
    X = np.ascontiguousarray(X) if isinstance(X, np.ndarray) else X[order]
    roles = replace(table.roles, predictors=predictors)
    table = replace(table, X=X, y=y[order], rows=table.rows[order], note=f"{note}.")
    return replace(table, roles=roles, groups=groups if copied else None)


def _asked(sheet: Sheet, reading: Reading) -> dict[int, str]:
    """The roles that the user or the format sets, by the column's position."""
    asked = {} if sheet.label is None else {sheet.label: LABEL}
    if reading.label and not asked:
        asked[sheet.position(reading.label, "label")] = LABEL
    for role, setting in SETTINGS.items():
        for name in getattr(reading, setting):
            if (first := asked.setdefault(sheet.position(name, setting), role)) != role:
                both = f"{named(SETTINGS.get(first, 'label'))} and {named(setting)}"
                raise UserError(f"Column {quote(name)} is in {both}. Keep it in one.")
    return asked


def _unless_recoding(feature: Feature, *codings: np.ndarray) -> Feature:
    guessed = feature.is_used and feature.reason != "asked" and not feature.fault
    if guessed and any(recodes(feature.values, label) for label in codings):
        return Feature(feature.column, LEFT_OUT, "a recoding of the label")
    return feature


def _column_roles(features: list[Feature]) -> tuple[ColumnRole, ...]:
    def examples(column: Column) -> tuple[str, ...]:
        some = column.take(slice(None, None, max(len(column.cells) // 12, 1)))  # it may be sorted
        return tuple(text[:80] for text in some.distinct[0] if text)[:EXAMPLES]

    shown = [f for f in features if f.column.header or f.reason != "empty"]  # not the margins
    return tuple(ColumnRole(f.column.name, f.role, f.reason, examples(f.column)) for f in shown)


def _role_remarks(columns: tuple[ColumnRole, ...]) -> list[str]:
    """A remark for each role and reason, but for plain numbers."""
    forms = {LEFT_OUT: "left out as {1}: {0}", "category": "one-hot encoded {0} ({1})"}
    forms |= {TEXT: "TF-IDF of the words in {0} ({1})", "number": "numbers in {0} ({1})"}
    alike = defaultdict(list)
    for column in columns:
        if column.role != LABEL and column.reason != "numbers":
            alike[forms[column.role], column.reason].append(column.name)
    return [form.format(quoted(names), reason) for (form, reason), names in alike.items()]
