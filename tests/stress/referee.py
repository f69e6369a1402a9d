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


def scores(name, X, y, pool, candidates, C, first_guess, classes=2):
    """For the papers' strategies but `random`. `first_guess(X, y)` gives two-class weights."""
    with localcontext(DIGITS):
        on_pool, candidates = candidates is None, pool if candidates is None else candidates
        L, U, points = (exactly(extended(part)) for part in (X, pool, candidates))
        C, squares = Decimal(C), (points * points).sum(axis=1)
        reach = max(*squares, *(U * U).sum(axis=1), *(L * L).sum(axis=1)).sqrt()
        # A row for each two-class model, and a column for each label.
        sign_of = np.array([[1, -1]]) if classes == 2 else 2 * np.eye(classes, dtype=int) - 1
        signs = [y] if classes == 2 else sign_of[:, y]
        rows = [L * exactly(own)[:, None] for own in signs]
        W = [fit(r, C, first_guess(X, own), reach) for r, own in zip(rows, signs, strict=True)]
        P = _probabilities(points, W)
        if name == "entropy":
            return _entropy(points, W).astype(float)
        if name == "mmc":
            return (2 * sum(_curvature(points, w) for w in W) * np.sqrt(squares)).astype(float)
        if name == "fivr":
            return sum(_fisher(points, squares, U, C, w) for w in W).astype(float)

        def refits(k, point):
            for sign in (1, -1):
                more = np.vstack([rows[k], sign * exactly(np.append(point, 1))])
                guess = first_guess(np.vstack([X, point]), np.append(signs[k], sign))
                yield sign, (more, fit(more, C, guess, reach))

        def table(criterion, given):
            V = np.empty((classes, len(given)), object)
            for i, point in enumerate(given):
                both = [dict(refits(k, point)) for k in range(len(W))]
                for label in range(classes):
                    fits = [own[sign] for own, sign in zip(both, sign_of[:, label], strict=True)]
                    V[label, i] = _judge(criterion, fits, U, C)
            return V

        if name == "aal":
            errors = (_probabilities(U, W) * table("error", pool)).sum(0)
            return _adaptive(L, U, None if on_pool else points, W, errors).astype(float)
        criterion, rule = PAIRS.get(name, name).split(":")
        return (-RULES[rule](P, table(criterion, candidates))).astype(float)


def _curvature(rows, w):
    return sigmoid(rows @ w) * sigmoid(-rows @ w)


def _fisher(points, squares, U, C, w):
    shares, v = _curvature(U, w) / len(U), _curvature(points, w)
    trace = shares @ (U * U).sum(axis=1) + len(w) / C
    covered = (points @ U.T) ** 2 @ shares + squares / C
    return -C * (trace - C * v * covered / (1 + C * v * squares))


def _adaptive(L, U, points, W, expected_errors):
    scale = np.vstack([L, U]).var(axis=0).sum() or Decimal(1)

    def kernel(A, B):
        return np.vectorize(_odds, otypes=[object])(((A[:, None] - B) ** 2).sum(axis=2) / scale)

    def density(x, given):
        k, noise = kernel(given, x[None]), np.diag([TAU] * len(given))
        share = (k * solve(kernel(given, given) + noise, k)).sum() / (1 + TAU)
        return (share if share < 1e-40 else -(1 - share).ln()) / 2

    def mixed(rows, densities, beta):
        return _entropy(rows, W) ** beta * (densities ** (1 - beta) if beta < 1 else 1)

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


def _odds_against(rows, W):
    """(1 − P) / P for each label."""
    margins = np.array([rows @ w for w in W])
    if len(W) == 1:
        q = sigmoid(np.array([margins[0], -margins[0]]))
    else:
        logs = -loss(margins)
        q = np.vectorize(_odds, otypes=[object])(logs - logs.max(axis=0))
    return np.array([np.delete(q, k, axis=0).sum(axis=0) / q[k] for k in range(len(q))])


def _probabilities(rows, W):
    return 1 / (1 + _odds_against(rows, W))


def _entropy(rows, W):
    term = np.vectorize(lambda r: (r if r < 1e-40 else (1 + r).ln()) / (1 + r), otypes=[object])
    return term(_odds_against(rows, W)).sum(axis=0)


def _judge(criterion, fits, U, C):
    W = [w for _, w in fits]
    if criterion == "variance":
        terms = ((U.T * _curvature(U, w), rows, _curvature(rows, w)) for rows, w in fits)
        return sum((g * over_hessian(rows, v, C, g)).sum() for g, rows, v in terms)
    if criterion == "error":
        least = _odds_against(U, W).min(axis=0)
        return (least / (1 + least)).sum()
    if criterion == "objective":
        return sum(_objective(rows, C, w) for rows, w in fits)
    labeled = sum(loss(rows @ w).sum() for rows, w in fits) if criterion != "entropy" else 0
    return labeled + (_entropy(U, W).sum() if criterion != "loss" else 0)
