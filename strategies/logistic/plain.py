"""One fit to many labelled rows, by Newton's method in the features themselves."""

import numpy as np
from scipy.special import expit

from strategies.arrays import Floats, Matrix, squared_norms

MOST_STEPS = 100
MOST_INNER_STEPS = 2000
# The most by which the margin of a labelled row may be off.
TOLERANCE = 1e-8


def plain_fit(rows: Matrix, y: Floats, C: float) -> Floats | None:
    """The weights, or None if rounding error keeps them from being proved exact."""
    w, margins = np.zeros(rows.shape[1]), np.zeros(len(y))
    # The objective less its penalty is convex, so ‖w − w*‖ ≤ C‖∇G‖.
    enough = TOLERANCE / (C * np.sqrt(squared_norms(rows).max()))
    for _ in range(MOST_STEPS):
        pull = expit(-margins)
        gradient = w / C - (y * pull) @ rows
        if np.linalg.norm(gradient) <= enough:
            return w
        step = _newton_step(rows, pull * (1 - pull), C, gradient)
        change, t = y * (rows @ step), 1.0
        # A step that moves no margin by more than a half is sure to descend.
        while t * np.abs(change).max() > 0.5 and _objective(
            w + t * step, margins + t * change, C
        ) > _objective(w, margins, C):
            t /= 2
        w = w + t * step
        margins = y * (rows @ w)
    return None


def _objective(w: Floats, margins: Floats, C: float) -> float:
    return float(w @ w / (2 * C) + np.logaddexp(0, -margins).sum())


def _newton_step(rows: Matrix, v: Floats, C: float, gradient: Floats) -> Floats:
    from scipy.sparse.linalg import LinearOperator, cg

    columns = rows.T
    hessian = LinearOperator(
        (len(gradient),) * 2, lambda x: x / C + columns @ (v * (rows @ x)), dtype=float
    )
    return cg(hessian, -gradient, rtol=0.03, maxiter=MOST_INNER_STEPS)[0]
