"""The later strategies' definitions in docs/methods.md, the slow way."""

import numpy as np
from scipy.integrate import quad
from scipy.special import entr, expit, ndtr, owens_t

from tests.oracle import ManyClassOracle, Oracle, entropy, information

NAMES = ["margin", "bald", "epig", "badge", "mval"]


class LaterOracle:
    def __init__(self, X_labeled, y, X_pool, candidates=None, C=100.0):
        kind = Oracle if set(y) <= {-1, 1} else ManyClassOracle
        self.given = X_labeled, y, X_pool
        self.scored, self.pool = (kind(*self.given, points, C) for points in (candidates, None))
        self.models, self.pool_models = (getattr(o, "parts", [o]) for o in (self.scored, self.pool))

    def scores(self, name):
        return getattr(self, f"_{name}")()

    def _margin(self):
        return np.array([sorted(P)[-2] - max(P) for P in self.scored.P.T])

    def gradients(self):
        pairs = zip(self.scored.P.T, self.scored.X, strict=True)
        return np.array([np.kron(P - np.eye(len(P))[P.argmax()], x) for P, x in pairs])

    def _badge(self):
        return np.linalg.norm(self.gradients(), axis=1)

    def _bald(self):
        return sum(np.array([bald(model, x) for x in model.X]) for model in self.models)

    def _epig(self):
        return sum(
            np.array([np.mean([epig(model, x, u) for u in model.U]) for x in model.X])
            for model in self.models
        )

    def _mval(self):
        V1 = V2 = 0
        for model, on_pool in zip(self.models, self.pool_models, strict=True):
            others = [expit(model.X @ w) for row in on_pool.refitted for _, _, w in row]
            V1 += np.var(entropy(model.X @ model.w) * others, axis=0)
            plus, minus = ([expit(model.U @ w) for _, _, w in row] for row in model.refitted)
            V2 += np.var(entropy(model.U @ model.w) * np.subtract(plus, minus), axis=1)
        return V1 * V2


def posterior(model):
    return np.linalg.inv(information(model.L, model.w, model.C))


def gaussian_mean(function, mean, variance, step=0.0):
    """E function(m) for a Gaussian m, where the function changes fastest about `step`."""
    spread = np.sqrt(variance)

    def integrand(z):
        return np.exp(-z * z / 2) * function(mean + spread * z)

    points = np.clip((step + np.array([-30, -3, 0, 3, 30]) - mean) / spread, -8, 8)
    return quad(integrand, -9, 9, points=points, epsabs=1e-11)[0] / np.sqrt(2 * np.pi)


def bald(model, x):
    margin = x @ model.w, x @ posterior(model) @ x
    p = gaussian_mean(expit, *margin)
    return entr(p) + entr(1 - p) - gaussian_mean(entropy, *margin)


def epig(model, x, u):
    """By Owen's T function, for the signs of the two margins plus noise."""
    pair = np.array([x, u])
    covariance = pair @ posterior(model) @ pair.T + np.eye(2) * 8 / np.pi
    spread = np.sqrt(covariance.diagonal())
    (a, b), rho = pair @ model.w / spread, covariance[0, 1] / spread.prod()
    p, q, root = ndtr(a), ndtr(b), np.sqrt(1 - rho**2)
    both = (p + q - (a * b < 0)) / 2
    both -= owens_t(a, (b - rho * a) / (a * root)) + owens_t(b, (a - rho * b) / (b * root))
    joint = np.clip([both, p - both, q - both, 1 - p - q + both], 0, 1)
    return entr([p, 1 - p, q, 1 - q]).sum() - entr(joint).sum()
