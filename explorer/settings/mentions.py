"""How a message names a setting: as a Python keyword, until an interface puts it in its own words.

A mention is plain text, so it survives threads, worker processes and results files.
"""

import re
from collections.abc import Callable

_MENTION = re.compile(r"`([A-Za-z][a-z_]*)(?:=([^`]*))?`")


def named(setting: str, value: object = None) -> str:
    """A setting for a message, such as `label` or `label='kept'`."""
    return f"`{setting}`" if value is None else f"`{setting}={value!r}`"


def respelt(message: str, spell: Callable[[str, str | None], str]) -> str:
    """The message with each mention replaced by `spell(setting, value)`."""

    def replace(mention: re.Match[str]) -> str:
        setting, value = mention.groups()
        return spell(setting, value and re.sub(r"^(['\"])(.*)\1$", r"\2", value))

    return _MENTION.sub(replace, message)


def flag_of(setting: str) -> str:
    return "-n" if setting == "n" else "--" + setting.replace("_", "-")


def as_flag(setting: str, value: str | None) -> str:
    if value is None:
        return flag_of(setting)
    if setting == "measure":
        return flag_of(value)
    return f"{flag_of(setting)} " + (value if re.fullmatch(r"[\w.,:+/-]+", value) else f'"{value}"')
