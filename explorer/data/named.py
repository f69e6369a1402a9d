"""The sets that go by a name, synthetic and real, and the suites that group them."""

from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

import synthetic
from explorer.data.dataset import Generated, Source, Table
from explorer.data.definitions import Definition, definitions, published_alc
from explorer.data.downloads import data_folder, downloads
from explorer.settings import RunSettings, UserError, unknown_name

QUICK = ("gaussians", "clusters", "tilted-u", "wdbc", "wine")
SETS_KEPT_IN_MEMORY = 6


@dataclass(frozen=True)
class Entry:
    """A line of the catalogue. A synthetic set shows its default pool, and is always `cached`."""

    name: str
    suite: str
    rows: int
    features: int
    classes: int
    majority: float
    credit: str
    cached: bool
    summary: str


def catalogue() -> list[Entry]:
    return [*map(_synthetic_entry, synthetic.names()), *map(_real_entry, definitions().values())]


def _synthetic_entry(name: str) -> Entry:
    shape = synthetic.describe(name)
    majority = max(shape.balance, 1 - shape.balance)
    return Entry(name, "synthetic", RunSettings().size, 2, 2, majority, "", True, shape.summary)


def _real_entry(one: Definition) -> Entry:
    size = sum(one.counts), one.features, len(one.counts)
    majority = max(one.counts) / sum(one.counts)
    cached = all(downloads()[file].is_cached for file in one.files)
    return Entry(one.name, one.suite, *size, majority, one.credit, cached, one.summary)


def suites() -> dict[str, list[str]]:
    members = {"quick": list(QUICK), "synthetic": synthetic.names(), "paper": list(published_alc())}
    for name, definition in definitions().items():
        members.setdefault(definition.suite, []).append(name)
    return members


@cache
def _names() -> dict[str, str]:
    return {name.lower(): name for name in [*synthetic.names(), *definitions()]}


def is_named(name: object) -> bool:
    """Whether this is the name of a set, in any letter case. A Path never is."""
    return isinstance(name, str) and name.lower() in _names()


def proper_name(name: str) -> str:
    if not is_named(name):
        raise unknown_set(name)
    return _names()[name.lower()]


def unknown_set(name: str, *, or_suite: bool = False) -> UserError:
    if name.lower() in suites():
        return UserError(f"{name} is a suite. Name a set, such as {suites()[name.lower()][0]}.")
    known = [*_names().values(), *(suites() if or_suite else ())]
    return unknown_name("data set", name, known, "'prefmap datasets' lists them.")


def load_named(name: str) -> Source:
    """A set of the catalogue, downloaded if need be. The name is never taken for a path."""
    name = proper_name(name)
    return _built(name, data_folder()) if name in definitions() else Generated(name)


@lru_cache(SETS_KEPT_IN_MEMORY)
def _built(name: str, folder: Path) -> Table:
    """`folder` is only part of the key: another folder may hold other files."""
    from explorer.data.building import build  # scikit-learn takes a second to import

    return build(definitions()[name])
