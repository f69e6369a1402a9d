"""A function's parameters are its keyword arguments that have a plain default."""

import inspect
from collections.abc import Callable, Mapping
from functools import partial
from numbers import Real
from typing import Any

from strategies.errors import PluginError
from strategies.spelling import Limits, Plain


def declared(function: Callable[..., Any]) -> dict[str, Plain]:
    arguments = inspect.signature(function).parameters.values()
    return {
        one.name: one.default
        for one in arguments
        if isinstance(one.default, Plain) and one.kind is not one.POSITIONAL_ONLY
    }


def check_limits(owner: str, function: Callable[..., Any], limits: Mapping[str, Limits]) -> None:
    for name, allowed in limits.items():
        if name not in declared(function):
            raise PluginError(f"{owner} has limits for {name!r}, which is none of its parameters.")
        listed = allowed if isinstance(allowed, tuple | list) else [None]
        ends = [end for end in listed if not isinstance(end, str)]
        if ends and not (len(ends) == 2 and all(isinstance(end, Real) for end in ends)):
            raise PluginError(
                f"The limits for {name} of {owner} must be a tuple of words, or of the lowest and "
                f"the highest number, not {allowed!r}."
            )


def bound(function: Any, values: Mapping[str, Plain]) -> Any:
    """The function with those of the values that it takes."""
    if function is None or not values:
        return function
    takes = inspect.signature(function).parameters
    return partial(function, **{name: value for name, value in values.items() if name in takes})
