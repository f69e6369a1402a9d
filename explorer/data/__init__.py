"""Data sets: the catalogue, its downloads, and users' own files."""

from explorer.data.dataset import Generated, Source, Table
from explorer.data.definitions import published_alc
from explorer.data.downloads import data_folder
from explorer.data.loading import NO_OWN_FILE, expand, fetch, load, load_all
from explorer.data.named import catalogue, is_named, load_named, suites
from explorer.data.own import read_table, read_upload
from explorer.data.own.limits import MOST_UPLOAD_BYTES
from explorer.data.roles import ROLES, ColumnRole, Roles, TableError, with_role

__all__ = [
    "MOST_UPLOAD_BYTES",
    "NO_OWN_FILE",
    "ROLES",
    "ColumnRole",
    "Generated",
    "Roles",
    "Source",
    "Table",
    "TableError",
    "catalogue",
    "data_folder",
    "expand",
    "fetch",
    "is_named",
    "load",
    "load_all",
    "load_named",
    "published_alc",
    "read_table",
    "read_upload",
    "suites",
    "with_role",
]
