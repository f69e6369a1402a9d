"""Names with settings in square brackets, such as `ueer[C=[1,10],model=svm[gamma=auto]]`.

Values are numbers and plain words. Nothing is ever evaluated, since links carry them.
"""

import math
import re
from collections.abc import Iterable, Iterator, Mapping
from difflib import get_close_matches
from itertools import islice, product
from typing import Any

from strategies.errors import InputError

LONGEST_NAME = 300
MOST_ENTRIES = 64
# What a strategy and its baseline must have in common to be compared.
PROTOCOL = ("model", "C", "batch")

Plain = bool | int | float | str | None
# The words that a setting may be, and the two ends of the numbers that it may be.
Limits = tuple[str | float, ...]


def split_name(text: str) -> tuple[str, dict[str, str]]:
    """A name without its settings, and the settings as text."""
    if len(text) > LONGEST_NAME:
        raise InputError(f"A name has at most {LONGEST_NAME} characters, not {len(text):,}.")
    base, bracket, rest = text.strip().partition("[")
    settings: dict[str, str] = {}
    for item in _items(bracket + rest, text) if bracket else ():
        name, _, value = (part.strip() for part in item.partition("="))
        if not (name and value):
            raise InputError(f"Write each setting in {text!r} as name=value, as in ueer[C=10].")
        if name.lower() in map(str.lower, settings):
            raise InputError(f"{text!r} sets {name} twice. For a list, write {name}=[1,2].")
        settings[name] = value
    return base.strip(), settings


def _items(listed: str, whole: str) -> list[str]:
    """The parts of `[a,b[c,d]]`."""
    items, depth = [""], 0
    for place, letter in enumerate(listed, 1):
        depth += (letter == "[") - (letter == "]")
        if (depth == 0) != (place == len(listed)):
            raise InputError(f"The square brackets in {whole!r} do not match, or do not end it.")
        if letter == "," and depth == 1:
            items.append("")
        elif 1 < place < len(listed):
            items[-1] += letter
    return [item.strip() for item in items if item.strip()]


def join_name(base: str, settings: Mapping[str, Any]) -> str:
    spelt = ",".join(f"{name}={spell_value(value)}" for name, value in settings.items())
    return f"{base}[{spelt}]" if spelt else base


def spell_value(value: Plain) -> str:
    if isinstance(value, float):
        return repr(float(value)).removesuffix(".0")
    return value if isinstance(value, str) else str(value).lower()


def baseline_of(name: str) -> str:
    """Random sampling with the same model, C and batch."""
    try:
        settings = split_name(name)[1]
    except InputError:  # a plug-in's own name may hold brackets
        settings = {}
    return join_name("random", {key: settings[key] for key in PROTOCOL if key in settings})


def unfolded(text: str) -> list[str]:
    """One name for each combination of the values that are listed in this one."""
    names = list(islice(_unfold(text, text), MOST_ENTRIES + 1))
    if len(names) > MOST_ENTRIES:
        raise InputError(f"The lists in {text!r} make more than {MOST_ENTRIES} entries.")
    return names


def _unfold(text: str, whole: str) -> Iterator[str]:
    if text.startswith("["):
        if not (items := _items(text, whole)):
            raise InputError(f"{whole!r} has an empty list.")
        for item in items:
            yield from _unfold(item, whole)
        return
    base, settings = split_name(text)
    options = (islice(_unfold(value, whole), MOST_ENTRIES + 1) for value in settings.values())
    for values in product(*options):
        yield join_name(base, dict(zip(settings, values, strict=True)))


def read_settings(
    owner: str, given: Mapping[str, str], defaults: Mapping[str, Any], limits: Mapping[str, Limits]
) -> dict[str, Any]:
    """The given settings as values, in the order declared. Letter case does not matter."""
    declared = {name.lower(): name for name in defaults} | {name: name for name in defaults}
    values = {}
    for name, text in given.items():
        known = declared.get(name) or declared.get(name.lower())
        if known is None:
            raise unknown(f"setting of {owner}", name, defaults)
        values[known] = _read(f"{known} of {owner}", text, defaults[known], limits.get(known))
    return {name: values[name] for name in defaults if name in values}


def _read(what: str, text: str, default: Plain, limits: Limits | None) -> Plain:
    if text.startswith("["):
        raise InputError(f"Give one value for {what} here, not a list.")
    if limits == ():  # a name, which its reader checks
        return text
    words, ends = _allowed(default, limits)
    for word, value in words.items():
        if word.lower() == text.lower():
            return words.get(text, value)
    kinds = {type(default), *map(type, ends if limits else ())}
    whole = int in kinds and not any(issubclass(kind, float) for kind in kinds)
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if ends and math.isfinite(number) and ends[0] <= number <= ends[1]:
        if number.is_integer() and (whole or (default is None and not limits)):
            return int(number)
        if not whole:
            return number
    any_word = limits is None and isinstance(default, str | None)
    if any_word and re.fullmatch(r"[\w.+-]{1,40}", text):
        return text
    wanted = ["a plain word"] if any_word else list(words)
    if ends:
        between = f" from {ends[0]:g} to {ends[1]:g}" if limits else ""
        wanted.append(f"a {'whole ' * whole}number{between}")
    raise InputError(f"{what} must be {' or '.join(wanted)}, not {text[:60]!r}.")


def _allowed(default: Plain, limits: Limits | None) -> tuple[dict[str, Plain], list[float]]:
    """The words that a setting takes, with their values, and the two ends of its numbers if any."""
    truth: dict[str, Plain] = {"true": True, "false": False}
    if isinstance(default, bool):
        return truth, []
    words: dict[str, Plain] = {"none": None} if default is None else {}
    if limits is None:
        ends = [] if isinstance(default, str) else [-math.inf, math.inf]
        return words | truth if default is None else words, ends
    words |= {word: word for word in limits if isinstance(word, str)}
    return words, [end for end in limits if not isinstance(end, str)]


def unknown(kind: str, name: str, known: Iterable[str]) -> InputError:
    known = list(known)
    close = get_close_matches(name.lower()[:100], known, n=1)
    guess = f" Did you mean {close[0]!r}?" if close else ""
    pairs = ", or write criterion:rule" if kind == "strategy" else ""
    cure = f"Choose from {', '.join(known)}{pairs}." if known else "It has none."
    return InputError(f"Unknown {kind} {name[:100]!r}.{guess} {cure}")
