"""Scores in 80-digit arithmetic, for when prefmap and scikit-learn disagree.

Newton's method goes on until the gradient's norm proves every margin right to 1e-20, so it does
not matter whose weights it starts from.
"""

from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal, localcontext

import numpy as np

from strategies.batches import TIE
from tests.oracle import PAIRS, RULES, extended

DIGITS = Context(prec=80, Emin=MIN_EMIN, Emax=MAX_EMAX)
TAU = Decimal("0.01")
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
    """For any strategy but `random`. `first_guess(X, y)` gives weights."""
    with localcontext(DIGITS):
        on_pool, candidates = candidates is None, pool if candidates is None else candidates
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

        def table(criterion, given):
            V = np.empty((2, len(given)), object)
            for (side, i), _ in np.ndenumerate(V):
                label = 1 - 2 * side
                more = np.vstack([rows, label * exactly(np.append(given[i], 1))])
                guess = first_guess(np.vstack([X, given[i]]), np.append(y, label))
                V[side, i] = _judge(criterion, more, U, C, fit(more, C, guess, reach))
            return V

        if name == "aal":
            errors = (np.array([sigmoid(U @ w), sigmoid(-U @ w)]) * table("error", pool)).sum(0)
            return _adaptive(L, U, None if on_pool else points, w, errors).astype(float)
        criterion, rule = PAIRS.get(name, name).split(":")
        return (-RULES[rule](P, table(criterion, candidates))).astype(float)


def _adaptive(L, U, points, w, expected_errors):
    scale = np.vstack([L, U]).var(axis=0).sum() or Decimal(1)

    def kernel(A, B):
        return np.vectorize(_odds, otypes=[object])(((A[:, None] - B) ** 2).sum(axis=2) / scale)

    def density(x, given):
        k, noise = kernel(given, x[None]), np.diag([TAU] * len(given))
        share = (k * solve(kernel(given, given) + noise, k)).sum() / (1 + TAU)
        return (share if share < 1e-40 else -(1 - share).ln()) / 2

    def mixed(rows, densities, beta):
        return _entropy(rows @ w) ** beta * (densities ** (1 - beta) if beta < 1 else 1)

    of_pool = np.array([density(u, np.delete(U, i, axis=0)) for i, u in enumerate(U)])
    betas = [Decimal(tenths) / 10 for tenths in range(1, 11)]
    nominees = [_first_best(mixed(U, of_pool, beta)) for beta in betas]
    beta = betas[_first_best(-expected_errors[nominees])]
    if points is None:
        return mixed(U, of_pool, beta)
    return mixed(points, np.array([density(x, U) for x in points]), beta)


def _first_best(values):
    best = values.max()
    return next(i for i, value in enumerate(values) if value >= best - Decimal(TIE) * abs(best))


def _entropy(margins):
    return sigmoid(margins) * loss(margins) + sigmoid(-margins) * loss(-margins)


def _judge(criterion, rows, U, C, w):
    if criterion == "variance":
        g = U.T * (sigmoid(U @ w) * sigmoid(-U @ w))
        return (g * over_hessian(rows, sigmoid(rows @ w) * sigmoid(-rows @ w), C, g)).sum()
    if criterion == "error":
        return sigmoid(-np.abs(U @ w)).sum()
    if criterion == "objective":
        return _objective(rows, C, w)
    labeled = loss(rows @ w).sum() if criterion != "entropy" else 0
    return labeled + (_entropy(U @ w).sum() if criterion != "loss" else 0)
