"""The tables of a results file, and the way from each format to the next.

A new file is made in the first format and migrated, so that old and new files cannot differ.
docs/benchmark.md describes the result.
"""

import sqlite3

APPLICATION_ID = int.from_bytes(b"PMAP")
ARRAY_TYPES = dict.fromkeys(("start", "queried", "counts"), "<i8") | dict.fromkeys(
    ("accuracy", "balanced_accuracy", "f1", "auc"), "<f8"
)

# The default rollback journal, not WAL: the results are then one file, which can be copied after
# a kill, kept on a network drive and read from a read-only folder.
_FORMAT_1 = f"""
PRAGMA application_id = {APPLICATION_ID};
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE runs (id INTEGER PRIMARY KEY, started TEXT NOT NULL, versions TEXT NOT NULL);
CREATE TABLE datasets (
    name TEXT PRIMARY KEY, kind TEXT NOT NULL, digest TEXT NOT NULL,
    rows INTEGER NOT NULL, features INTEGER NOT NULL, positives INTEGER NOT NULL,
    negative_class TEXT NOT NULL, positive_class TEXT NOT NULL
);
CREATE TABLE strategies (name TEXT PRIMARY KEY, fingerprint TEXT NOT NULL);
CREATE TABLE planned (
    dataset TEXT NOT NULL, strategy TEXT NOT NULL, fingerprint TEXT NOT NULL,
    trials INTEGER NOT NULL,
    PRIMARY KEY (dataset, strategy, fingerprint)
);
CREATE TABLE cells (
    dataset TEXT NOT NULL, strategy TEXT NOT NULL, trial INTEGER NOT NULL,
    fingerprint TEXT NOT NULL, run INTEGER NOT NULL, error TEXT,
    majority_rate REAL, cpu_seconds REAL,
    start BLOB, queried BLOB, accuracy BLOB, balanced_accuracy BLOB,
    PRIMARY KEY (dataset, strategy, trial, fingerprint)
)
"""

_FORMAT_2 = """
ALTER TABLE datasets RENAME TO two_class_datasets;
CREATE TABLE datasets (
    name TEXT PRIMARY KEY, kind TEXT NOT NULL, digest TEXT NOT NULL,
    rows INTEGER NOT NULL, features INTEGER NOT NULL, classes TEXT NOT NULL, roles TEXT
);
INSERT INTO datasets SELECT
    name, kind, digest, rows, features,
    json_object(negative_class, rows - positives, positive_class, positives), NULL
FROM two_class_datasets ORDER BY rowid;
DROP TABLE two_class_datasets;
ALTER TABLE runs ADD model TEXT NOT NULL DEFAULT '';
ALTER TABLE cells ADD counts BLOB;
ALTER TABLE cells ADD f1 BLOB;
ALTER TABLE cells ADD auc BLOB;
ALTER TABLE cells ADD reference TEXT;
CREATE TABLE outdated AS SELECT * FROM cells WHERE 0
"""

_STEPS = (_FORMAT_1, _FORMAT_2)
FORMAT_VERSION = len(_STEPS)


def format_of(database: sqlite3.Connection) -> int:
    return database.execute("PRAGMA user_version").fetchone()[0]


def migrate(database: sqlite3.Connection) -> None:
    """To the latest format, within the caller's transaction: a kill then undoes all of it."""
    for done in range(format_of(database), FORMAT_VERSION):
        for statement in _STEPS[done].split(";"):  # executescript would commit first
            database.execute(statement)
        database.execute(f"PRAGMA user_version = {done + 1}")
