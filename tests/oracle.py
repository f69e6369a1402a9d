"""The definitions in docs/methods.md, the slow way: a scikit-learn fit per candidate and label."""

import warnings

import numpy as np
from scipy.optimize import minimize
from scipy.special import entr, expit
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier

PAIRS = {
    "eer": "entropy:expected",
    "ueer": "entropy:weighted",
    "mli": "objective:worst",
    "umli": "loss:weighted",
    "maxer": "entropy:best",
    "ceer": "combined:best",
    "evr": "variance:expected",
    "eer-worst": "entropy:worst",
    "mli-expected": "objective:expected",
}
CRITERIA = ("entropy", "loss", "objective", "combined", "variance")
RULES = {
    "expected": lambda P, V: (P * V).sum(axis=0),
    "worst": lambda P, V: V.max(axis=0),
    "best": lambda P, V: V.min(axis=0),
    "weighted": lambda P, V: (P * V).max(axis=0),
}
_TAKES_ALPHA = "alpha" in LogisticRegression().get_params()


def tolerance(scores):
    return 1e-5 * np.ptp(scores) + 1e-12 * np.abs(scores).max()


def assert_exact(ours, expected):
    np.testing.assert_allclose(ours, expected, rtol=0, atol=tolerance(expected))


def extended(X):
    return np.column_stack([X, np.ones(len(X))])


def liblinear(C=100, **options):
    """The papers' model. Only this solver penalises the intercept; scikit-learn 1.12 drops it."""
    penalty = {"alpha": 1 / C} if _TAKES_ALPHA else {"C": C}
    return LogisticRegression(solver="liblinear", **penalty, **options)


def fit(X, y, C):
    """The weights for rows that already have their constant feature.

    The libraries stop once the objective no longer changes in double precision, which can leave
    the weights 1e-8 off. Newton's steps then go on for as long as the gradient shrinks.
    """
    w = _library_fit(X, y, C)
    for _ in range(3):
        gradient = _gradient(X, y, C, w)
        closer = w - np.linalg.lstsq(information(X, w, C), gradient)[0]
        if np.linalg.norm(_gradient(X, y, C, closer)) < np.linalg.norm(gradient):
            w = closer
    return w


def _gradient(X, y, C, w):
    return w / C - (y * expit(-y * (X @ w))) @ X


def _library_fit(X, y, C):
    if len(set(y)) == 2:
        model = liblinear(C, fit_intercept=False, tol=1e-13)
        with warnings.catch_warnings(action="ignore"):
            return model.set_params(max_iter=300).fit(X, y).coef_[0]
    return minimize(
        lambda w: w @ w / (2 * C) + np.logaddexp(0, -y * (X @ w)).sum(),
        np.zeros(X.shape[1]),
        jac=lambda w: _gradient(X, y, C, w),
        hess=lambda w: information(X, w, C),
        method="Newton-CG",
        options={"xtol": 1e-14, "maxiter": 300},
    ).x


def curvature(X, w):
    return expit(X @ w) * expit(-X @ w)


def information(X, w, C):
    return (X.T * curvature(X, w)) @ X + np.eye(len(w)) / C


def entropy(margins):
    return sum(expit(m) * np.logaddexp(0, -m) for m in (margins, -margins))


class Oracle:
    def __init__(self, X_labeled, y_labeled, X_pool, candidates=None, C=100.0, alpha=1.0):
        self.L, self.y, self.U = extended(X_labeled), np.asarray(y_labeled), extended(X_pool)
        self.on_pool = candidates is None
        self.X = self.U if self.on_pool else extended(candidates)
        self.C, self.alpha = C, alpha
        self.w = fit(self.L, self.y, C)
        self.P = expit(np.outer([1, -1], self.X @ self.w))
        self.refitted = [[self._refit(x, label) for x in self.X] for label in (1, -1)]

    def scores(self, name):
        if name in ("entropy", "mmc", "fivr", "aal"):
            return getattr(self, f"_{name}")()
        criterion, rule = PAIRS.get(name, name).split(":")
        return -RULES[rule](self.P, self.table(criterion))

    def table(self, criterion):
        return np.array([[self._judge(criterion, *fit) for fit in row] for row in self.refitted])

    def _refit(self, x, label):
        L, y = np.vstack([self.L, x]), np.append(self.y, label)
        return L, y, fit(L, y, self.C)

    def _judge(self, criterion, L, y, w):
        if criterion == "variance":
            g = self.U * curvature(self.U, w)[:, None]
            return np.sum(g.T * np.linalg.solve(information(L, w, self.C), g.T))
        loss, left = np.logaddexp(0, -y * (L @ w)).sum(), entropy(self.U @ w).sum()
        objective, combined = loss + w @ w / (2 * self.C), loss + self.alpha * left
        return {"entropy": left, "loss": loss, "objective": objective, "combined": combined}[
            criterion
        ]

    def _entropy(self):
        return entropy(self.X @ self.w)

    def _mmc(self):
        return 2 * curvature(self.X, self.w) * np.linalg.norm(self.X, axis=1)

    def _fivr(self):
        penalty = np.eye(len(self.w)) / self.C
        pool = (self.U.T * curvature(self.U, self.w)) @ self.U / len(self.U) + penalty
        own = (information(x[None], self.w, self.C) for x in self.X)
        return np.array([-np.trace(np.linalg.solve(matrix, pool)) for matrix in own])

    def _aal(self):
        def expected_error(x):
            errors = [expit(-np.abs(self.U @ self._refit(x, y)[2])).sum() for y in (1, -1)]
            return expit(np.array([1, -1]) * (x @ self.w)) @ errors

        beta = self.beta(entropy(self.U @ self.w), expected_error)
        return self._entropy() ** beta * self.density ** (1 - beta)

    def beta(self, pool_entropy, expected_error):
        betas, density = np.arange(1, 11) / 10, self.pool_density
        nominees = [np.argmax(pool_entropy**b * density ** (1 - b)) for b in betas]
        errors = {i: expected_error(self.U[i]) for i in set(nominees)}
        return betas[np.argmin([errors[i] for i in nominees])]

    @property
    def pool_density(self):
        return np.array([self._density(u, np.delete(self.U, i, 0)) for i, u in enumerate(self.U)])

    @property
    def density(self):
        if self.on_pool:
            return self.pool_density
        return np.array([self._density(x, self.U) for x in self.X])

    def _density(self, x, given):
        scale = np.vstack([self.L, self.U]).var(axis=0).sum()

        def kernel(A, B):
            return np.exp(-((A[:, None] - B) ** 2).sum(axis=2) / scale)

        k = kernel(x[None], given)[0]
        left = 1.01 - k @ np.linalg.solve(kernel(given, given) + 0.01 * np.eye(len(given)), k)
        return 0.5 * np.log(1.01 / left)


class ManyClassOracle:
    """One against the rest, from two-class fits that `OneVsRestClassifier` confirms."""

    def __init__(self, X_labeled, y, X_pool, candidates=None, C=100.0, classes=None, confirm=True):
        self.classes = range(classes or max(y) + 1)
        self.parts = [
            Oracle(X_labeled, np.where(y == k, 1, -1), X_pool, candidates, C) for k in self.classes
        ]
        first = self.parts[0]
        self.U, self.X, self.w = first.U, first.X, np.array([part.w for part in self.parts])
        self.P = self.probabilities(self.w, self.X)
        if confirm and set(y) == set(self.classes):
            theirs = OneVsRestClassifier(liblinear(C, tol=1e-12)).fit(X_labeled, y)
            np.testing.assert_allclose(theirs.predict_proba(self.X[:, :-1]).T, self.P, atol=1e-4)

    @staticmethod
    def probabilities(weights, X):
        q = expit(weights @ X.T)
        return q / q.sum(axis=0)

    def pool_P(self, label, candidate):
        fits = (part.refitted[k != label][candidate] for k, part in enumerate(self.parts))
        return self.probabilities(np.array([w for _, _, w in fits]), self.U)

    def table(self, criterion):
        if criterion == "combined":
            return self.table("loss") + self.table("entropy")
        if criterion == "entropy":
            each = range(len(self.X))
            return np.array([[entr(self.pool_P(y, i)).sum() for i in each] for y in self.classes])
        tables = [part.table(criterion) for part in self.parts]
        return np.array([sum(t[int(k != y)] for k, t in enumerate(tables)) for y in self.classes])

    def scores(self, name):
        if name == "entropy":
            return entr(self.P).sum(axis=0)
        if name in ("mmc", "fivr"):
            return sum(part.scores(name) for part in self.parts)
        if name == "aal":
            first, H = self.parts[0], entr(self.probabilities(self.w, self.U)).sum(axis=0)
            beta = first.beta(H, self._error)
            return self.scores("entropy") ** beta * first.density ** (1 - beta)
        criterion, rule = PAIRS.get(name, name).split(":")
        return -RULES[rule](self.P, self.table(criterion))

    def _error(self, x):
        fits = [{y: part._refit(x, y)[2] for y in (1, -1)} for part in self.parts]
        weights = ([w[1 if k == y else -1] for k, w in enumerate(fits)] for y in self.classes)
        errors = [np.sum(1 - self.probabilities(np.array(w), self.U).max(axis=0)) for w in weights]
        return self.probabilities(self.w, x[None])[:, 0] @ errors
