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
from strategies.registry import FILE_MODULE, TABLES, module_of

ENTRY_POINTS = "prefmap.strategies"
LARGEST_FILE = 10_000_000

_loaded: dict[Path, bytes] = {}
_folders: set[Path] = set()


def load_plugin(path: str | PathLike[str]) -> None:
    """Run a Python file, so that its decorators register what it defines.

    Parameters
    ----------
    path : str or path
        A file that is loaded already runs again only if it has been edited.
    """
    load_installed()
    file = Path(path).resolve()
    with _all_or_nothing(f"Plug-in {file.name}"):
        with blamed_on("It", None):
            if file.stat().st_size > LARGEST_FILE:
                raise PluginError(f"It is larger than {LARGEST_FILE:,} bytes. Name a Python file.")
            source = file.read_bytes()
            if _loaded.get(file) == source:
                return
            code = compile(source, str(file), "exec")
        module_name = f"{FILE_MODULE}{[*_loaded, file].index(file)}"
        for table in TABLES:
            for name in [name for name in table if module_of(table[name].function) == module_name]:
                del table[name]
        known = sum(map(len, TABLES))
        _run_as_module(code, file, module_name)
        if sum(map(len, TABLES)) == known and file not in _loaded:
            raise PluginError("It registers nothing. Put @prefmap.strategy above a function.")
    _loaded[file] = source


def _run_as_module(code: types.CodeType, file: Path, name: str) -> None:
    """The module cannot be imported afterwards, so its functions travel to workers by value."""
    linecache.checkcache(str(file))
    module = sys.modules[name] = types.ModuleType(name)
    module.__file__ = str(file)
    try:
        with blamed_on("It", code), _importing_from(file.parent):
            exec(code, vars(module))
    finally:
        del sys.modules[name]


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
