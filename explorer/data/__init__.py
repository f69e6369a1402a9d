"""Data sets: the catalogue, its downloads, and users' own files."""

from explorer.data.dataset import Generated, Source, Table

__all__ = ["Generated", "Source", "Table"]
