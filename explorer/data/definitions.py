"""The benchmark sets, as `sets.tsv` declares them. A new set is a line there and in sources.tsv."""

import csv
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

PUBLISHED_STRATEGIES = ("random", "eer", "ueer", "mli", "umli")


@dataclass(frozen=True)
class Definition:
    """How a set is built, and what must come out.

    Each class has its `codes` in the source, its name in `classes` and its rows in `counts`. Of two
    classes the negative comes first, and without codes it is all the rest. A `sampled` set keeps a
    fixed random choice of rows. `published` is what Table II has of it.
    """

    name: str
    suite: str
    summary: str
    credit: str
    reader: str
    files: tuple[str, ...]
    codes: tuple[tuple[int, ...], ...]
    classes: tuple[str, ...]
    counts: tuple[int, ...]
    sampled: bool
    features: int
    published: dict[str, float]


def declared(name: str) -> list[dict[str, str]]:
    """The lines of one of this package's tables."""
    text = files("explorer.data").joinpath(name).read_text(encoding="utf-8")
    return list(csv.DictReader(text.splitlines(), delimiter="\t"))


@cache
def definitions() -> dict[str, Definition]:
    return {
        line["name"]: Definition(
            name=line["name"],
            suite=line["suite"],
            summary=line["summary"],
            credit=line["credit"],
            reader=line["reader"],
            files=tuple(line["files"].split()),
            codes=tuple(
                tuple(map(int, codes.removeprefix("rest").split()))
                for codes in line["codes"].split("/")
            ),
            classes=tuple((line["classes"] or "negative/positive").split("/")),
            counts=tuple(map(int, line["counts"].split("/"))),
            sampled=line["sampled"] == "yes",
            features=int(line["features"]),
            published={name: float(line[name]) for name in PUBLISHED_STRATEGIES if line[name]},
        )
        for line in declared("sets.tsv")
    }


def published_alc() -> dict[str, dict[str, float]]:
    """Table II of Yang and Loog (2016), by set and strategy."""
    return {name: dict(one.published) for name, one in definitions().items() if one.published}
