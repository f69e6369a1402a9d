"""Turning what goes wrong in a user's code into one line that names it."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from strategies.arrays import Floats
from strategies.errors import PluginError, StrategyError


class BadResult(Exception):
    """Says what a function returned. Raise it within `blamed_on`."""


def one_number_each(result: Any, count: int) -> Floats:
    values = np.asarray(result)
    if values.dtype.kind not in "biuf":
        raise BadResult(f"returned {type(result).__name__} values, not real numbers")
    if values.shape != (count,):
        raise BadResult(f"returned shape {values.shape}, not ({count},): one for each candidate")
    if not np.isfinite(values).all():
        raise BadResult(f"returned {'NaN' if np.isnan(values).any() else 'infinity'}")
    return values.astype(np.float64)


@contextmanager
def blamed_on(culprit: str, function: Any) -> Iterator[None]:
    try:
        yield
    except StrategyError:
        raise
    except BadResult as error:
        raise PluginError(f"{culprit} {error}.") from None
    except (Exception, SystemExit) as error:
        function = getattr(function, "func", function)
        file = getattr(getattr(function, "__code__", function), "co_filename", None)
        lines = [f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == file]
        # In a worker, the code has lost its file's name and the module's globals have kept it.
        shown = getattr(function, "__globals__", {}).get("__file__", file)
        place = f" ({Path(str(shown)).name}, line {lines[-1]})" if lines else ""
        if "read-only" in str(error):
            raise PluginError(f"{culprit} writes to its input{place}. Work on a copy.") from error
        what = " ".join(str(error).split())[:300]
        raise PluginError(f"{culprit} raised {type(error).__name__}{place}: {what}") from error
