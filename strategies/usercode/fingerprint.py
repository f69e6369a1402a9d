"""A hash of what code does: its instructions and every value that it reaches.

It is the same in every process, and for code that differs only in comments, layout or place.
"""

import copyreg
import hashlib
import sys
from collections.abc import Iterable, Iterator, Mapping
from types import CellType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from strategies.usercode.reach import (
    OURS,
    contents,
    inner_imports,
    is_users,
    is_users_function,
    used_globals,
)

_BOOKKEEPING = (
    *("__dict__", "__weakref__", "__module__", "__doc__", "__firstlineno__", "_abc_impl"),
    *("__annotate_func__", "__annotations_cache__"),
)


def fingerprint(*values: object) -> str:
    digest, waiting = hashlib.sha256(), list(values)
    seen: dict[int, tuple[int, object]] = {}  # holds each value, so that no id is used twice
    while waiting:
        value = waiting.pop()
        if value is None or isinstance(value, bool | int | float | complex | str):
            digest.update(f"{value!a},".encode())
        elif isinstance(value, bytes):
            digest.update(b"%d:" % len(value) + value)
        elif id(value) in seen:
            digest.update(b"@%d" % seen[id(value)][0])
        else:
            if not isinstance(value, tuple | frozenset | np.dtype):  # which Python shares at will
                seen[id(value)] = len(seen), value
            parts = list(_parts(value))
            digest.update(f"{type(value).__name__}({len(parts)})".encode())
            waiting += parts
    return digest.hexdigest()[:16]


def _parts(value: Any) -> Iterable[object]:
    if isinstance(value, CodeType):
        return value.co_code, value.co_consts, value.co_names, value.co_exceptiontable
    if isinstance(value, FunctionType):
        return _function_parts(value)
    if isinstance(value, MethodType):
        return value.__func__, value.__self__
    if isinstance(value, ModuleType):
        return [contents(vars(value))] if is_users(value.__name__) else _library(value.__name__)
    if isinstance(value, type):
        if not is_users(value.__module__):
            return value.__qualname__, *_library(value.__module__)
        return value.__bases__, {k: v for k, v in vars(value).items() if k not in _BOOKKEEPING}
    if isinstance(value, CellType):
        return [value.cell_contents] if value != CellType() else []
    if isinstance(value, property):
        return value.fget, value.fset
    if isinstance(value, np.ndarray) and value.dtype != object:
        return value.shape, str(value.dtype), hashlib.sha256(value.tobytes()).digest()
    if type(value) in (list, tuple):
        return value
    if isinstance(value, set | frozenset):
        return sorted(map(fingerprint, value))
    if type(value) is dict or type(value) is type(vars(object)):
        return _flat(value)
    if callable(inner := getattr(value, "__dict__", {}).get("py_func")):  # compiled by numba
        return [inner]
    if hasattr(type(value), "cache_info") or isinstance(value, staticmethod | classmethod):
        return [value.__wrapped__]
    try:
        reduce = copyreg.dispatch_table.get(type(value))
        recipe = reduce(value) if reduce else value.__reduce_ex__(4)
    except Exception:  # a lock, a file or the like, of which only the kind can be told
        return [type(value)]
    if isinstance(recipe, str):
        return [recipe]
    return [list(part) if isinstance(part, Iterator) else part for part in recipe]


def _function_parts(function: FunctionType) -> Iterable[object]:
    if not is_users_function(function):
        # A library's decorator holds the user's function.
        wrapped = getattr(function, "__wrapped__", None)
        return function.__qualname__, wrapped, *_library(function.__globals__["__name__"])
    return (
        function.__code__,
        function.__defaults__,
        function.__kwdefaults__,
        function.__closure__,
        vars(function),
        used_globals(function),
        inner_imports(function),
    )


def _library(module: str) -> tuple[str, str]:
    package = module.partition(".")[0]
    version = "" if package in OURS else getattr(sys.modules.get(package), "__version__", "")
    return module, str(version)


def _flat(mapping: Mapping[Any, Any]) -> list[object]:
    return [part for item in mapping.items() for part in item]
