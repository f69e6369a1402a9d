"""The benchmark sets, as `sets.tsv` declares them. A new set is a line there and in sources.tsv."""

import csv
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

PUBLISHED_STRATEGIES = ("random", "eer", "ueer", "mli", "umli")


@dataclass(frozen=True)
class Recipe:
    """How a set is built, and what must come out.

    `positive` and `negative` are class codes of the source; no `negative` means all the others.
    A `sampled` set keeps a fixed random `rows` of those. `published` is what Table II has of it.
    """

    name: str
    suite: str
    summary: str
    credit: str
    reader: str
    files: tuple[str, ...]
    positive: tuple[int, ...]
    negative: tuple[int, ...]
    classes: tuple[str, str]
    sampled: bool
    rows: int
    features: int
    positives: int
    published: dict[str, float]


def declared(name: str) -> list[dict[str, str]]:
    """The lines of one of this package's tables."""
    text = files("explorer.data").joinpath(name).read_text(encoding="utf-8")
    return list(csv.DictReader(text.splitlines(), delimiter="\t"))


@cache
def recipes() -> dict[str, Recipe]:
    return {
        line["name"]: Recipe(
            name=line["name"],
            suite=line["suite"],
            summary=line["summary"],
            credit=line["credit"],
            reader=line["reader"],
            files=tuple(line["files"].split()),
            positive=tuple(map(int, line["positive"].split())),
            negative=tuple(map(int, line["negative"].split())),
            classes=_classes(line["classes"] or "positive/negative"),
            sampled=line["sampled"] == "yes",
            rows=int(line["rows"]),
            features=int(line["features"]),
            positives=int(line["positives"]),
            published={name: float(line[name]) for name in PUBLISHED_STRATEGIES if line[name]},
        )
        for line in declared("sets.tsv")
    }


def _classes(text: str) -> tuple[str, str]:
    positive, negative = text.split("/")
    return negative, positive


def published_alc() -> dict[str, dict[str, float]]:
    """Table II of Yang and Loog (2016), by set and strategy."""
    return {name: dict(one.published) for name, one in recipes().items() if one.published}
