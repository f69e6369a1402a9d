"""The kinds of value a setting can hold, each with its check and its spelling as text."""

import csv
import io
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from explorer.settings.errors import UserError, quote, unknown_name
from explorer.settings.mentions import named


class Kind(ABC):
    @abstractmethod
    def read(self, name: str, value: Any) -> Any:
        """The checked value of setting `name`, from a Python value or from its spelling."""

    def spell(self, value: Any) -> str:
        return str(value)


@dataclass(frozen=True)
class Number(Kind):
    low: float
    high: float

    def read(self, name: str, value: Any) -> float:
        try:
            if self.low <= float(value) <= self.high:
                return float(value)
        except (TypeError, ValueError, OverflowError):
            pass
        raise UserError(
            f"{named(name)} must be a number from {self.low:g} to {self.high:g}, "
            f"not {quote(value)}."
        )

    def spell(self, value: float) -> str:
        return repr(value).removesuffix(".0")


@dataclass(frozen=True)
class Integer(Kind):
    low: int
    high: int

    def read(self, name: str, value: Any) -> int:
        try:
            if int(value) == float(value) and self.low <= int(value) <= self.high:
                return int(value)
        except (TypeError, ValueError, OverflowError):
            pass
        raise UserError(
            f"{named(name)} must be a whole number from {self.low:,} to {self.high:,}, "
            f"not {quote(value)}."
        )


@dataclass(frozen=True)
class Choice(Kind):
    choices: tuple[str, ...]

    def read(self, name: str, value: Any) -> str:
        choice = str(value).strip().lower()
        if choice not in self.choices:
            raise unknown_name(f"{named(name)} value", str(value), self.choices)
        return choice


@dataclass(frozen=True)
class Text(Kind):
    longest: int = 1000

    def read(self, name: str, value: Any) -> str:
        text = str(value).strip()
        if not 0 < len(text) <= self.longest or "\0" in text:
            raise UserError(
                f"{named(name)} needs a name of 1 to {self.longest:,} characters, "
                f"not {quote(text)}."
            )
        return text


@dataclass(frozen=True)
class Word(Text):
    def read(self, name: str, value: Any) -> str:
        if not re.fullmatch(r"[\w.]+", word := super().read(name, value)):
            raise UserError(f"{named(name)} takes one word, not {quote(word)}.")
        return word


@dataclass(frozen=True)
class Many(Kind):
    """A tuple, spelled with commas. An item that holds a comma goes in double quotes."""

    item: Kind
    fewest: int
    most: int
    distinct: bool = False

    def read(self, name: str, value: Any) -> tuple[Any, ...]:
        if isinstance(value, str):
            try:
                value = self.split(value)
            except csv.Error:
                raise UserError(
                    f"{named(name)} must be a short list with commas between."
                ) from None
        given = list(value) if isinstance(value, Iterable) else [value]
        if not self.fewest <= len(given) <= self.most:
            count = self.most if self.fewest == self.most else f"{self.fewest} to {self.most:,}"
            raise UserError(
                f"{named(name)} takes {count} values with commas between, not {len(given):,}."
            )
        items = [self.item.read(name, item) for item in given]
        return tuple(dict.fromkeys(items) if self.distinct else items)

    def split(self, text: str) -> list[str]:
        return next(csv.reader([text], skipinitialspace=True))

    def spell(self, value: tuple[Any, ...]) -> str:
        return _joined(self.item.spell(item) for item in value)


def _joined(items: Iterable[object]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="").writerow(items)
    return text.getvalue()


@dataclass(frozen=True)
class TextOrList(Text):
    """Held as text, since only the table can tell whether "Yes, often" is one class or two."""

    def read(self, name: str, value: Any) -> str:
        return super().read(name, _joined(value) if isinstance(value, list | tuple) else value)


@dataclass(frozen=True)
class Names(Many):
    """A comma within square brackets is part of a name."""

    def split(self, text: str) -> list[str]:
        depth, pieces = 0, []
        for piece in re.split(r"([][,])", text):
            depth += (piece == "[") - (piece == "]" and depth > 0)
            pieces.append("\0" if piece == "," and depth else piece)
        return [item.replace("\0", ",") for item in super().split("".join(pieces))]

    def spell(self, value: tuple[Any, ...]) -> str:
        plain = ",".join(value)
        return plain if self.split(plain) == list(value) else _joined(value)


@dataclass(frozen=True)
class Renaming(Names):
    """Pairs of an old name and a new one, spelled OLD=NEW."""

    def read(self, name: str, value: Any) -> tuple[Any, ...]:
        if isinstance(value, Mapping):
            value = list(value.items())
        if isinstance(value, list | tuple):
            value = ["=".join(map(str, v)) if isinstance(v, list | tuple) else v for v in value]
        pairs = {}
        for item in super().read(name, value):
            parts = re.fullmatch(r"([^=[]+(?:\[.*?\]+)?) *= *(.+)", item)
            if parts is None:
                raise UserError(f"{named(name)} takes OLD=NEW, not {quote(item)}.")
            pairs[parts[1].strip()] = parts[2]
        return tuple(pairs.items())

    def spell(self, value: tuple[Any, ...]) -> str:
        return super().spell(tuple(f"{old}={new}" for old, new in value))


@dataclass(frozen=True)
class Intervals(Many):
    """Pairs of a low and a high end, one after the other."""

    may_be_points: bool = False

    def read(self, name: str, value: Any) -> tuple[Any, ...]:
        ends = super().read(name, value)
        for low, high in zip(ends[::2], ends[1::2], strict=True):
            if low > high or (low == high and not self.may_be_points):
                raise UserError(
                    f"{named(name)} must run from low to high, not from {low:g} to {high:g}."
                )
        return ends


@dataclass(frozen=True)
class Width(Kind):
    """A named width, or millimetres. Either way it is held as text."""

    names: tuple[str, ...]
    millimetres: Number

    def read(self, name: str, value: Any) -> str:
        text = str(value).strip().lower()
        if text in self.names:
            return text
        try:
            return self.millimetres.spell(self.millimetres.read(name, text.removesuffix("mm")))
        except UserError:
            low, high = self.millimetres.low, self.millimetres.high
            cure = f"Use {', '.join(self.names)} or millimetres from {low:g} to {high:g}."
            raise unknown_name(named(name), text, self.names, cure) from None
