"""Loading users' strategies: from a file that they name, or from an installed package."""

import linecache
import sys
import types
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import invalidate_caches
from importlib.metadata import entry_points
from os import PathLike
from pathlib import Path

from strategies.blame import blamed_on
from strategies.errors import PluginError, StrategyError
from strategies.registry import TABLES

ENTRY_POINTS = "prefmap.strategies"
LARGEST_FILE = 10_000_000

_loaded: set[Path] = set()
_folders: set[Path] = set()


def load_plugin(path: str | PathLike[str]) -> None:
    """Run a Python file, once, so that its decorators register what it defines."""
    load_installed()
    file = Path(path).resolve()
    if file in _loaded:
        return
    culprit = f"Plug-in {file.name}"
    with _all_or_nothing(culprit):
        with blamed_on("It", None):
            if file.stat().st_size > LARGEST_FILE:
                raise PluginError(f"It is larger than {LARGEST_FILE:,} bytes. Name a Python file.")
            code = compile(file.read_bytes(), str(file), "exec")
        linecache.checkcache(str(file))
        # The module cannot be imported afterwards, so its functions travel to workers by value.
        module = types.ModuleType(f"prefmap_plugin_{len(_loaded)}")
        module.__file__, known = str(file), sum(map(len, TABLES))
        sys.modules[module.__name__] = module
        try:
            with blamed_on("It", code), _importing_from(file.parent):
                exec(code, module.__dict__)
        finally:
            del sys.modules[module.__name__]
        if sum(map(len, TABLES)) == known:
            raise PluginError("It registers nothing. Put @strategies.strategy above a function.")
    _loaded.add(file)


@contextmanager
def _importing_from(folder: Path) -> Iterator[None]:
    """Let a file import the modules beside it, even if another's neighbours had their names."""
    names = {path.stem for path in folder.iterdir()}
    for name, module in list(sys.modules.items()):
        top, place = name.partition(".")[0], Path(getattr(module, "__file__", None) or "")
        homes = (other / home for other in _folders - {folder} for home in (top, f"{top}.py"))
        if top in names and any(map(place.is_relative_to, homes)):
            del sys.modules[name]
    # After the libraries, which a user's own random.py must not replace, and for good, since a
    # function may import when it runs.
    if folder in _folders or str(folder) not in sys.path:
        _folders.add(folder)
        libraries = [entry for entry in sys.path if Path(entry) not in _folders]
        sys.path[:] = [*libraries, str(folder), *map(str, _folders - {folder})]
    invalidate_caches()
    # Python takes a cached file for current if an edit has kept its size and its second.
    before, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        yield
    finally:
        sys.dont_write_bytecode = before


_started = False


def load_installed() -> None:
    """Import the modules that installed packages name. A broken one does not stop the rest."""
    global _started
    if _started:
        return
    _started = True
    for entry in entry_points(group=ENTRY_POINTS):
        try:
            with _all_or_nothing(f"Installed plug-in {entry.name}"), blamed_on("It", None):
                entry.load()
        except PluginError as error:
            warnings.warn(str(error), stacklevel=2)


@contextmanager
def _all_or_nothing(culprit: str) -> Iterator[None]:
    before = [dict(table) for table in TABLES]
    try:
        yield
    except StrategyError as error:
        for table, entries in zip(TABLES, before, strict=True):
            table.clear()
            table.update(entries)
        raise PluginError(f"{culprit} was not loaded. {error}") from error
