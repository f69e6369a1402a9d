"""A function's parameters are its keyword arguments that have a plain default."""

import inspect
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from strategies.spelling import Plain


def declared(function: Callable[..., Any]) -> dict[str, Plain]:
    arguments = inspect.signature(function).parameters.values()
    return {
        one.name: one.default
        for one in arguments
        if isinstance(one.default, Plain) and one.kind is not one.POSITIONAL_ONLY
    }


def bound(function: Any, values: Mapping[str, Plain]) -> Any:
    """The function with those of the values that it takes."""
    if function is None or not values:
        return function
    takes = inspect.signature(function).parameters
    return partial(function, **{name: value for name, value in values.items() if name in takes})
