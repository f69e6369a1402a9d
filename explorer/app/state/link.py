"""All that a link spells: a view, and the few things that only the app has."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any
from urllib.parse import parse_qsl, urlencode

import strategies
from explorer.data.named import proper_name
from explorer.maps import YOU
from explorer.settings import OPTIONS, UserError, View, named, unknown_name
from explorer.settings.edits import COORDINATE, POINT
from explorer.settings.errors import quote
from explorer.settings.kinds import Choice, Kind, Many, Text
from explorer.trial import canonical, entry

Probe = int | tuple[float, float]

PAGES = ("explore", "preferences", "benchmark")
# The tools that add a point, by the number of its class.
ADDING = ("neg", "pos", *(f"add{number}" for number in range(2, 8)))
TOOLS = ("why", "play", "start", *ADDING, "move", "flip", "drop")

# A live page has tighter limits than `prefmap figure`.
MOST = {"size": 5000, "resolution": 256}
MOST_STRATEGIES = 16
MOST_PARAMETERS = 100


class _ProbeKind(Kind):
    """The id of a pool point, or x,y."""

    spot = Many(COORDINATE, 2, 2)

    def read(self, name: str, value: Any) -> Any:
        return (self.spot if "," in value else POINT).read(name, value)

    def spell(self, value: Probe) -> str:
        return self.spot.spell(value) if isinstance(value, tuple) else str(value)


_OWN: dict[str, Kind] = {
    "page": Choice(PAGES),
    "theme": Choice(("auto", "light", "dark")),
    "tool": Choice(TOOLS),
    "probe": _ProbeKind(),
    "maps": Choice(("preference", "difference")),
    "focus": Text(),
    "sort": Text(),
}


@dataclass(frozen=True)
class Link:
    """`focus` is the benchmark's chosen set, and `sort` its table's column, with - to descend."""

    view: View = field(default_factory=View)
    page: str = "explore"
    theme: str = "auto"
    tool: str = "why"
    probe: Probe | None = None
    maps: str = "preference"
    focus: str | None = None
    sort: str | None = None

    def __getitem__(self, name: str) -> Any:
        return getattr(self, name) if name in _OWN else self.view[name]

    @property
    def dataset(self) -> str:
        return self.view.selection.dataset[0]

    def resolve(self, name: str) -> strategies.Strategy | str:
        """The strategy under the run's settings, or why it cannot run under them."""
        try:
            return entry(name, self.view.run)
        except strategies.StrategyError as refusal:
            return str(refusal)

    @cached_property
    def _resolved(self) -> dict[str, strategies.Strategy | str]:
        found = {name: self.resolve(name) for name in self["strategies"]}
        return {name if isinstance(one, str) else one.name: one for name, one in found.items()}

    @property
    def panels(self) -> dict[str, str]:
        """Each strategy's name under the run's settings, with why it cannot run, if it cannot."""
        return {name: one if isinstance(one, str) else "" for name, one in self._resolved.items()}

    @property
    def entries(self) -> dict[str, strategies.Strategy]:
        """The strategies that can run under these settings."""
        return {name: one for name, one in self._resolved.items() if not isinstance(one, str)}

    @property
    def batches(self) -> list[int]:
        """The sizes in which those strategies ask, from the smallest."""
        return sorted({one.batch for one in self.entries.values()}) or [self["batch"]]

    @property
    def step_noun(self) -> str:
        return "Query" if self.batches == [1] else "Round"

    def count_rounds(self, queries: int) -> int:
        """How many rounds the longest run takes to make so many queries."""
        return -(-queries // self.batches[0])

    def title(self, name: str) -> str:
        """How a strategy is shown."""
        return "you" if name == YOU else dict(self["rename"]).get(name, name)

    def with_(self, /, **changes: Any) -> "Link":
        own = {name: changes.pop(name) for name in _OWN if name in changes}
        return replace(self, view=self.view.with_(**changes), **own)

    def differences(self, other: "Link") -> set[str]:
        return {name for name in (*OPTIONS, *_OWN) if self[name] != other[name]}

    @property
    def query(self) -> str:
        """Never empty, since an empty query stands for whatever the server opens on."""
        own = {name: kind.spell(self[name]) for name, kind in _OWN.items() if self._has(name)}
        return urlencode({"page": self.page} | self.view.spell(defaults=False) | own, safe=",:")

    def _has(self, name: str) -> bool:
        return self[name] != getattr(Link, name)


@dataclass(frozen=True)
class Correction:
    """From work that finds some settings unusable: the link without them, and why."""

    link: Link
    problems: list[str]


def read_link(query: str, tables: Collection[str]) -> tuple[Link, list[str]]:
    """What a link's valid values give, and a message for each of the others.

    `tables` are the names of the user's own data that this tab already holds. No file is read.
    """
    given = dict(parse_qsl(query, keep_blank_values=True))
    link = Link()
    problems: list[str] = []
    if len(given) > MOST_PARAMETERS:
        return link, [f"The link has {len(given):,} parameters, so it is not one of ours."]
    # What a model or a strategy's name means depends on the other settings.
    order = {"model": 1, "strategies": 2, "against": 2}
    for name in sorted(given, key=lambda name: order.get(name, 0)):
        try:
            value = _read(name, given[name])
            if name == "strategies":
                value = _known_strategies(value, link, problems) or link[name]
            elif name == "against":
                value = canonical_names(value, link)[0]
            elif name == "model":
                value = strategies.model_name(value)
                entry("random", link.with_(model=value).view.run)
            link = link.with_(**{name: _within_limits(name, value, tables, problems)})
        except (UserError, strategies.StrategyError) as problem:
            problems.append(str(problem))
    return link, problems


def query_of(arguments: Mapping[str, list[bytes]]) -> str:
    """A request's arguments as a query again, without Bokeh's own."""
    return urlencode([(k, v[-1]) for k, v in arguments.items() if not k.startswith("bokeh-")])


def check_limit(name: str, value: Any) -> None:
    if name in MOST and value > MOST[name]:
        raise UserError(
            f"In the explorer {named(name)} goes up to {MOST[name]:,}, not {value:,}. "
            "For more, use 'prefmap figure'."
        )


def _read(name: str, text: str) -> Any:
    if name in _OWN:
        return _OWN[name].read(name, text)
    if name not in OPTIONS:
        raise unknown_name("setting", name, [*OPTIONS, *_OWN], "It was not applied.")
    return OPTIONS[name].read(text)


def canonical_names(written: str, link: Link) -> list[str]:
    """A strategy that only the run's model refuses stays, and its panel says why."""
    try:
        return canonical([written], link.view.run)
    except strategies.StrategyError:
        return canonical([written], link.with_(model=OPTIONS["model"].default).view.run)


def _known_strategies(names: tuple[str, ...], link: Link, problems: list[str]) -> tuple[str, ...]:
    def known() -> Iterator[str]:
        for name in names:
            try:
                yield from canonical_names(name, link)
            except strategies.StrategyError as problem:
                problems.append(str(problem))

    found = tuple(dict.fromkeys(known()))
    if len(found) > MOST_STRATEGIES:
        problems.append(f"The explorer shows {MOST_STRATEGIES} strategies, not {len(found)}.")
    return found[:MOST_STRATEGIES]


def _within_limits(name: str, value: Any, tables: Collection[str], problems: list[str]) -> Any:
    check_limit(name, value)
    if name in ("dataset", "step") and len(value) > 1:
        problems.append(
            f"The explorer shows one {name} at a time: here, the first of {len(value)}."
        )
    if name == "dataset":
        return (_held_or_named(value[0], tables),)
    return value[:1] if name == "step" else value


def _held_or_named(name: str, tables: Collection[str]) -> str:
    if name in tables:
        return name
    if "." in name or "/" in name:
        raise UserError(f"A link does not carry a file. To see {quote(name)}, upload it here.")
    return proper_name(name)
