"""Copies of a user's code that share no memory with it, here or in a worker.

cloudpickle does most of it. But its copy of a module does not share its functions' globals, and
its copy of a class is the class itself, so memory kept in either would be split or shared.
"""

import builtins
import copyreg
import functools
import io
import pickle
import sys
import threading
from ast import literal_eval
from collections.abc import Callable
from importlib.util import resolve_name
from itertools import count
from types import CellType, FunctionType, GeneratorType, ModuleType
from typing import Any, TypeVar

import cloudpickle

from strategies.usercode.reach import (
    contents,
    inner_imports,
    is_users,
    is_users_function,
    submodules,
    used_globals,
)

Value = TypeVar("Value")

# Their objects connect code to the world outside it, so a copy would be useless.
CONNECTIONS = ("threading", "_thread", "queue", "multiprocessing", "io", "_io")
_IDENTITY = ("__name__", "__package__", "__file__", "__path__")
_ATTRIBUTES = ("__defaults__", "__kwdefaults__", "__qualname__", "__module__", "__doc__")
_LOCKS = {type(make()): make for make in (threading.Lock, threading.RLock)}
_CACHED = type(functools.cache(len))
_DATA = str | bytes | int | float | tuple | list | dict | set | pickle.PickleBuffer
_COPYABLE = _DATA | type | FunctionType | ModuleType


# Python 3.14 no longer pickles the iterators of itertools. This one shows its state.
copyreg.pickle(count, lambda counter: (count, literal_eval(repr(counter)[5:-1] + ",)")))


def packed(value: object) -> bytes:
    """A pickle that holds the user's modules too."""
    stream = io.BytesIO()
    _Packer(stream).dump(value)
    return stream.getvalue()


def copied(value: Value) -> Value:
    """What cannot be copied, such as a lock or an open file, is shared."""
    stream = io.BytesIO()
    packer = _Copier(stream)
    packer.dump(value)
    stream.seek(0)

    class Unpacker(pickle.Unpickler):
        def persistent_load(self, number: int) -> object:
            return packer.shared[number]

    return Unpacker(stream).load()


class _Packer(cloudpickle.Pickler):
    def __init__(self, stream: io.BytesIO) -> None:
        super().__init__(stream)
        self._namespaces: dict[int, _Namespace] = {}

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, FunctionType) and is_users_function(value):
            parts = self._namespace(value.__globals__), value.__code__, value.__closure__
            attributes = {name: getattr(value, name) for name in _ATTRIBUTES} | vars(value)
            state = used_globals(value), inner_imports(value), attributes, submodules(value)
            return _function, parts, state, None, None, _fill_function
        if isinstance(value, ModuleType) and is_users(value.__name__):
            return _same, (self._namespace(vars(value)),), contents(vars(value)), None, None, _fill
        if isinstance(value, _Namespace):
            return _module, (value.identity,)
        if isinstance(value, CellType) and value != CellType():
            return _cell, (), (value.cell_contents,), None, None, _fill_cell
        if isinstance(value, _CACHED) and is_users(value.__module__):
            return _cached, (value.__wrapped__, value.cache_parameters())
        if type(value) in _LOCKS:
            return _LOCKS[type(value)], ()
        if isinstance(value, type) and is_users(value.__module__):
            if value.__module__ in sys.modules:
                cloudpickle.register_pickle_by_value(sys.modules[value.__module__])
            make, (*arguments, _, extra), *rest = super().reducer_override(value)
            return make, (*arguments, None, extra), *rest  # without the id by which it is reused
        return super().reducer_override(value)

    def _namespace(self, names: dict[str, Any]) -> "_Namespace":
        return self._namespaces.setdefault(id(names), _Namespace(names))


class _Copier(_Packer):
    def __init__(self, stream: io.BytesIO) -> None:
        super().__init__(stream)
        self.shared: list[object] = []

    def persistent_id(self, value: Any) -> int | None:
        kind = type(value)
        # Cython's own types have no text there.
        if str(kind.__module__).partition(".")[0] not in CONNECTIONS:
            # A shared iterator would carry one run's memory into the next, so it must be copied.
            counts = isinstance(value, GeneratorType) or kind.__module__ == "itertools"
            if counts or isinstance(value, _COPYABLE) or kind in self.dispatch_table:
                return None
            try:
                value.__reduce_ex__(pickle.HIGHEST_PROTOCOL)
                return None
            except Exception:  # each library has its own way to refuse
                pass
        self.shared.append(value)
        return len(self.shared) - 1


class _Namespace:
    """Stands for the globals that a module and its functions share."""

    def __init__(self, names: dict[str, Any]) -> None:
        self.identity = {key: names[key] for key in _IDENTITY if key in names}
        if "__path__" in names:
            self.identity["__path__"] = list(names["__path__"])


def _module(identity: dict[str, Any]) -> ModuleType:
    module, imports = ModuleType(""), dict[str, ModuleType]()

    def import_(
        name: str, names: Any = None, local: Any = None, members: Any = (), level: int = 0
    ) -> Any:
        whole = resolve_name("." * level + name, identity.get("__package__"))
        if whole in imports:
            return imports[whole if members else whole.partition(".")[0]]
        return builtins.__import__(name, names, local, members, level)

    vars(module).update(identity, __imports__=imports)
    vars(module)["__builtins__"] = vars(builtins) | {"__import__": import_}
    return module


def _function(module: ModuleType, code: Any, closure: Any) -> FunctionType:
    return FunctionType(code, vars(module), closure=closure)


def _fill_function(function: FunctionType, state: tuple[Any, ...]) -> None:
    names, imports, attributes, _ = state  # unpickling the submodules has imported them
    function.__globals__.update(names)
    function.__globals__["__imports__"].update(imports)
    for name, value in attributes.items():
        setattr(function, name, value)


def _fill(module: ModuleType, names: dict[str, Any]) -> None:
    vars(module).update(names)


def _cell() -> CellType:
    return CellType()


def _fill_cell(cell: CellType, state: tuple[Any]) -> None:
    (cell.cell_contents,) = state


def _cached(function: Callable[..., Any], parameters: dict[str, Any]) -> Callable[..., Any]:
    return functools.lru_cache(**parameters)(function)


def _same(value: Value) -> Value:
    return value
