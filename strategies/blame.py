"""Turning what goes wrong in a user's code into one line that names it."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from strategies.arrays import Floats
from strategies.errors import PluginError, StrategyError
from strategies.usercode.reach import code_of


class BadResult(Exception):
    """Says what a function returned. Raise it within `blamed_on`."""


def one_number_each(result: Any, count: int) -> Floats:
    values = np.asarray(result)
    if values.dtype.kind not in "biuf":
        kind = result.dtype if isinstance(result, np.ndarray) else type(result).__name__
        raise BadResult(f"returned {kind} values, not real numbers")
    if np.ma.is_masked(result):
        raise BadResult("returned masked values")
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
        place = _place(error, function)
        if "read-only" in str(error):
            raise PluginError(f"{culprit} writes to its input{place}. Work on a copy.") from error
        what = " ".join(str(error).split())[:300]
        raise PluginError(f"{culprit} raised {type(error).__name__}{place}: {what}") from error


def _place(error: BaseException, function: Any) -> str:
    """The last line that ran in the file of this function or code, or in a copy of a user's."""
    file = getattr(code_of(function) or function, "co_filename", None)
    for frame, line in reversed(list(traceback.walk_tb(error.__traceback__))):
        if file and (frame.f_code.co_filename == file or "__imports__" in frame.f_globals):
            # Copies of code may have a made-up file name, but their globals have the real one.
            return f" ({Path(frame.f_globals.get('__file__', file)).name}, line {line})"
    return ""
