"""Getting the kernels ready before anything is timed or any worker starts."""

import sys
from typing import Any

import numpy as np
from numba.core import event

from strategies.builtin import bounds
from strategies.fitting import ROUGH
from strategies.loop import run, score, state_of


def warm_up() -> None:
    """Load every kernel, compiling those that are not on disk yet."""
    X = np.eye(4)
    for name in ("ceer", "evr", "epig"):
        score(name, X[:2], [1, -1], X[2:])
    run("eer", X, [1, -1, 1, -1], [0, 1], 1)
    wide = state_of(np.eye(41), np.arange(41) % 2, range(40))
    bounds.variance(wide.logistic("a bound").refit(wide.candidates().points, None, ROUGH))
    score("eer", X[:3], [0, 1, 2], X[3:])


class _CompileNotice(event.Listener):
    """Tells the user, once, why the first start waits."""

    given = False

    def on_start(self, compiling: Any) -> None:
        module = compiling.data["dispatcher"].py_func.__module__
        if not self.given and module.startswith("strategies.kernels"):
            self.given = True
            message = "prefmap: compiling the fast kernels for this machine. This happens once."
            print(message, file=sys.stderr, flush=True)

    def on_end(self, compiling: Any) -> None:
        pass


event.register("numba:compile", _CompileNotice())
