"""Where results are kept if no file is named."""

import hashlib
import json
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from platformdirs import user_cache_path

from explorer.settings import RunSettings, spell


def cache_folder() -> Path:
    return user_cache_path("prefmap") / "results"


def cached_results(settings: RunSettings, own: Sequence[tuple[str, str]] = ()) -> Path:
    """Another version, other settings, or other names and hashes of `own` data: another file."""
    key = json.dumps([version("prefmap"), spell(settings), sorted(own)], sort_keys=True)
    return cache_folder() / f"{hashlib.sha256(key.encode()).hexdigest()[:12]}.sqlite"
