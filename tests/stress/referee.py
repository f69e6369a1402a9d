"""Scores in 80-digit arithmetic, for when prefmap and scikit-learn disagree.

Newton's method goes on until the gradient's norm proves every margin right to 1e-20, so it does
not matter whose weights it starts from.
"""

from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal, localcontext

import numpy as np

from tests.oracle import PAIRS, RULES, extended

DIGITS = Context(prec=80, Emin=MIN_EMIN, Emax=MAX_EMAX)
exactly = np.vectorize(lambda value: Decimal(float(value)), otypes=[object])


def _odds(m):
    return (-min(abs(m), Decimal(5000))).exp()


@np.vectorize(otypes=[object])
def sigmoid(m):
    e = _odds(m)
    return (1 if m > 0 else e) / (1 + e)


@np.vectorize(otypes=[object])
def loss(m):
    e = _odds(m)
    return max(-m, 0) + (e if e < 1e-40 else (1 + e).ln())


def solve(A, B):
    """A⁻¹B by Gauss–Jordan elimination."""
    M, n = np.column_stack([A, B]), len(A)
    for i in range(n):
        pivot = i + np.argmax(np.abs(M[i:, i]))
        M[[i, pivot]] = M[[pivot, i]]
        M[i] = M[i] / M[i, i]
        others = np.arange(n) != i
        M[others] -= np.outer(M[others, i], M[i])
    return M[:, n:]


def over_hessian(rows, v, C, B):
    """(I/C + Σ v xxᵀ)⁻¹B, by Woodbury's identity, whose size is the number of rows."""
    weighted = rows * (C * v)[:, None]
    inner = np.eye(len(rows), dtype=int).astype(object) + weighted @ rows.T
    return C * (B - rows.T @ solve(inner, weighted @ B))


def fit(rows, C, start, reach):
    w = exactly(start)
    for _ in range(2000):
        margins = rows @ w
        pull = sigmoid(-margins)
        gradient = w / C - pull @ rows
        if C * (gradient @ gradient).sqrt() * reach < 1e-20:
            return w
        step = over_hessian(rows, pull * (1 - pull), C, gradient[:, None])[:, 0]
        while np.abs(rows @ step).max() > 0.5 and _objective(rows, C, w - step) >= _objective(
            rows, C, w
        ):
            step /= 2
        w = w - step
    raise ArithmeticError("the referee did not converge")


def _objective(rows, C, w):
    return w @ w / (2 * C) + loss(rows @ w).sum()


def scores(name, X, y, pool, candidates, C, first_guess):
    """For `entropy`, `mmc`, `fivr` or a refitting strategy. `first_guess(X, y)` gives weights."""
    with localcontext(DIGITS):
        L, U, points = (exactly(extended(part)) for part in (X, pool, candidates))
        rows, C = L * exactly(y)[:, None], Decimal(C)
        squares = (points * points).sum(axis=1)
        reach = max(*squares, *(U * U).sum(axis=1), *(L * L).sum(axis=1)).sqrt()
        w = fit(rows, C, first_guess(X, y), reach)
        P = np.array([sigmoid(points @ w), sigmoid(-points @ w)])
        v = P[0] * P[1]
        if name == "entropy":
            return _entropy(points @ w).astype(float)
        if name == "mmc":
            return (2 * v * np.sqrt(squares)).astype(float)
        if name == "fivr":
            shares = sigmoid(U @ w) * sigmoid(-U @ w) / len(U)
            trace = shares @ (U * U).sum(axis=1) + len(w) / C
            covered = (points @ U.T) ** 2 @ shares + squares / C
            return (-C * (trace - C * v * covered / (1 + C * v * squares))).astype(float)

        criterion, rule = PAIRS.get(name, name).split(":")
        V = np.empty(P.shape, object)
        for (side, i), _ in np.ndenumerate(V):
            label = 1 - 2 * side
            more = np.vstack([rows, label * points[i]])
            guess = first_guess(np.vstack([X, candidates[i]]), np.append(y, label))
            V[side, i] = _judge(criterion, more, U, C, fit(more, C, guess, reach))
        return (-RULES[rule](P, V)).astype(float)


def _entropy(margins):
    return sigmoid(margins) * loss(margins) + sigmoid(-margins) * loss(-margins)


def _judge(criterion, rows, U, C, w):
    if criterion == "variance":
        g = U.T * (sigmoid(U @ w) * sigmoid(-U @ w))
        return (g * over_hessian(rows, sigmoid(rows @ w) * sigmoid(-rows @ w), C, g)).sum()
    if criterion == "objective":
        return _objective(rows, C, w)
    labeled = loss(rows @ w).sum() if criterion != "entropy" else 0
    return labeled + (_entropy(U @ w).sum() if criterion != "loss" else 0)
