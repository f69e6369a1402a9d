"""LEAVING: stands in for the core's names with settings."""

import re
from types import SimpleNamespace
from typing import Any

import strategies


def split_name(name: str) -> tuple[str, dict[str, str]]:
    base, _, inside = name.partition("[")
    return base, dict(re.findall(r"(\w+)=([^,[\]]+(?:\[.*?\])?)", inside))


def entry(name: str, run: Any) -> Any:
    one = strategies.get(name)
    return SimpleNamespace(name=one.name, fingerprint=one.fingerprint, batch=1)


def canonical(items: Any, run: Any) -> list[str]:
    return [strategies.get(name).name for name in items]
