"""Telling a user's code from a library's, and finding what a function refers to."""

import dis
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache, partial
from importlib import import_module
from importlib.util import find_spec, resolve_name
from pathlib import Path
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

OURS = ("strategies", "synthetic", "explorer", "prefmap")
# Installed packages that have registered something, and so count as users' code.
PLUGIN_PACKAGES: set[str] = set()


def is_users(module: str | None) -> bool:
    """Whether this is neither the standard library, an installed package nor prefmap."""
    package = (module or "").partition(".")[0]
    if package in OURS or package in sys.builtin_module_names:
        return False
    if package == "__main__" or module not in sys.modules:
        return True
    found = sys.modules[module]
    place = getattr(found, "__file__", None) or next(iter(getattr(found, "__path__", ())), None)
    return place is not None and _is_users_place(package, place)


def _is_users_place(package: str, place: str) -> bool:
    path = Path(place)
    installed = {"site-packages", "dist-packages"} & set(path.parts)
    standard = path.is_relative_to(sysconfig.get_path("stdlib"))
    source = path.suffix in (".py", "")
    return source and (package in PLUGIN_PACKAGES or not (installed or standard))


def is_users_function(function: FunctionType) -> bool:
    # Its globals tell, as a decorator may have copied the name of another module onto it.
    return is_users(function.__globals__.get("__name__"))


def unwrapped(function: Any) -> Any:
    """The function inside a `partial`, or else itself."""
    return unwrapped(function.func) if isinstance(function, partial) else function


def code_of(function: Any) -> CodeType | None:
    """What runs when a function, a `partial`, a method or an object is called."""
    function = unwrapped(function)
    if callable(function) and not hasattr(function, "__code__"):
        function = function.__call__
    return getattr(function, "__code__", None)


def used_globals(function: FunctionType) -> dict[str, Any]:
    names, _ = _references(function.__code__)
    if {"globals", "eval"} & set(names):
        return contents(function.__globals__)
    return {name: function.__globals__[name] for name in names if name in function.__globals__}


def contents(namespace: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in namespace.items() if not name.startswith("__")}


def inner_imports(function: FunctionType) -> dict[str, ModuleType]:
    """The user's modules that the function imports only when it runs."""
    if "__imports__" in function.__globals__:  # it is a copy, and has copies of them
        return dict(function.__globals__["__imports__"])
    found = {}
    for name in _references(function.__code__)[1]:
        with suppress(ImportError, ValueError):  # the function itself may expect that
            name = resolve_name(name, function.__globals__.get("__package__"))
            package = name.partition(".")[0]
            if package not in OURS and (spec := find_spec(package)):
                place = spec.origin or next(iter(spec.submodule_search_locations or ()), "")
                if Path(place).is_absolute() and _is_users_place(package, place):
                    found[name], found[package] = import_module(name), import_module(package)
    return found


def submodules(function: FunctionType) -> list[ModuleType]:
    """Those that it reaches by attributes, as in `xml.dom`, which `import xml` does not load."""
    names = {name for block in code_blocks(function.__code__) for name in block.co_names}
    cells = [cell.cell_contents for cell in function.__closure__ or () if cell != CellType()]
    reached = [*used_globals(function).values(), *cells]
    found = [value for value in reached if isinstance(value, ModuleType)]
    for module in found:  # which grows meanwhile
        inside = (sys.modules.get(f"{module.__name__}.{name}") for name in names)
        found += [one for one in inside if one and one not in found]
    return [module for module in found if not is_users(module.__name__)]


@lru_cache(1000)
def _references(code: CodeType) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The global names that the code uses, and the modules that it may import."""
    names, modules = set(), set()
    for block in code_blocks(code):
        constants: list[Any] = []
        for step in dis.get_instructions(block):
            if step.opname.endswith("_GLOBAL") or step.opname == "LOAD_NAME":
                names.add(step.argval)
            elif step.opname in ("LOAD_CONST", "LOAD_SMALL_INT"):
                constants.append(step.argval)
            elif step.opname == "IMPORT_NAME":
                level, members = constants[-2:]
                module = "." * level + step.argval
                dot = "." * bool(step.argval)
                modules |= {module, *(module + dot + member for member in members or ())}
    return tuple(sorted(names)), tuple(sorted(modules))


def code_blocks(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from code_blocks(constant)
