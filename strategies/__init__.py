"""Pool-based active learning, with exact and fast refitting for logistic regression.

A `Learner` asks for rows and is told their labels. `score` and `run` take a strategy by name, and
`names()` lists them. The decorators `strategy`, `criterion`, `rule` and `model` add your own, in
the same way as those in `strategies.builtin`.

The names load on first use, so that the errors and the spelling of names cost nothing to import.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from strategies.public import *  # noqa: F403
else:

    def __getattr__(name: str) -> Any:
        from importlib.util import find_spec

        if name.startswith("_") and name != "__all__":
            raise AttributeError(name)
        if find_spec(f"{__name__}.{name}"):
            return import_module(f"{__name__}.{name}")
        public = import_module(f"{__name__}.public")
        globals().update({key: getattr(public, key) for key in [*public.__all__, "__all__"]})
        if name not in globals():
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return globals()[name]

    def __dir__() -> list[str]:
        return __getattr__("__all__")
