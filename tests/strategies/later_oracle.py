"""The later strategies' definitions in docs/methods.md, the slow way."""

import numpy as np
from scipy.integrate import quad
from scipy.spatial.distance import cdist
from scipy.special import entr, expit, ndtr, owens_t
from scipy.stats import norm
from sklearn.decomposition import PCA

from tests.oracle import ManyClassOracle, Oracle, entropy, information

NAMES = ["margin", "bald", "epig", "badge", "mval", "tutor"]


class LaterOracle:
    def __init__(self, X_labeled, y, X_pool, candidates=None, C=100.0):
        kind = Oracle if set(y) <= {-1, 1} else ManyClassOracle
        self.scored, self.pool = (kind(X_labeled, y, X_pool, X, C) for X in (candidates, None))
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

    def _tutor(self):
        (on_pool, _), (values, _) = lessons(self.pool_models), lessons(self.models)
        pool_gaps, gaps = (
            np.diff(np.log(np.sort(o.P, axis=0)[-2:]), axis=0)[0] for o in (self.pool, self.scored)
        )
        edge = np.sort(pool_gaps)[:64].max()
        listed = on_pool[pool_gaps <= edge]
        return np.where(gaps <= edge, values, listed.min() - (1 - edge / gaps) * np.ptp(listed) / 4)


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


def embedding(rows):
    """A function from points to the features of the belief."""
    squares = np.square(rows).sum(axis=1)

    def pulled_in(X):
        return X / np.sqrt(np.square(X).sum(axis=1) + np.median(squares[squares > 0]))[:, None]

    pca = PCA(min(32, len(rows) - 1, rows.shape[1]), whiten=True, svd_solver="full")
    pca.fit(pulled_in(rows))

    def scaled(function, variance):
        factor = np.sqrt(variance / np.square(function(rows)).sum(axis=1).mean())
        return lambda X: factor * function(X)

    taper = (1 + (np.arange(pca.n_components) / 14) ** 2) ** -0.5
    white = scaled(lambda X: pca.transform(pulled_in(X)) * taper, 1)

    def links(X):
        distances = cdist(white(X), white(rows), "sqeuclidean")
        weights = np.array([np.clip(sorted(d)[10] + 1e-5 - d, 0, None) for d in distances])
        return weights / weights.sum(axis=1)[:, None]

    roots = np.sqrt(links(rows).sum(axis=0))
    _, singular, modes = np.linalg.svd(links(rows) / roots)
    linear = scaled(lambda X: white(X) * np.sqrt(pca.singular_values_), 6)
    walk = scaled(lambda X: links(X) / roots @ modes[1:33].T * singular[1:33] ** 24, 4)
    return lambda X: np.column_stack([linear(X), walk(X), np.full(len(X), np.sqrt(3))])


def propagated(K, y, rounds=8):
    """Each label's Gaussian stand-in, as a mean and a variance, for a process with kernel K."""
    tau, nu = np.zeros((2, len(y)))
    for _ in range(rounds):
        covariance = np.linalg.solve(np.eye(len(y)) + K * tau, K)
        rest_tau = 1 / covariance.diagonal() - tau
        rest_nu = covariance @ nu / covariance.diagonal() - nu
        m, v = rest_nu / rest_tau, 1 / rest_tau
        z = y * m / np.sqrt(1 + v)
        ratio = norm.pdf(z) / norm.cdf(z)
        m, v = m + y * v * ratio / np.sqrt(1 + v), v - v**2 * ratio * (z + ratio) / (1 + v)
        tau, nu = 0.2 * tau + 0.8 * (1 / v - rest_tau), 0.2 * nu + 0.8 * (m / v - rest_nu)
    return nu / tau, 1 / tau


def belief(phi, y):
    """z and ρ of all points, of which the first have the labels y, by a Gaussian process."""
    K, n = phi @ phi.T, len(y)
    means, variances = propagated(K[:n, :n], y)
    gain = K[:, :n] @ np.linalg.inv(K[:n, :n] + np.diag(variances))
    covariance = K - gain @ K[:n]
    s = np.sqrt(1 + covariance.diagonal())
    return gain @ means / s, covariance / np.outer(s, s)


def lessons(models):
    """T + 3 I of each candidate, and the belief's π(y|x)."""
    rows = np.vstack([models[0].L, models[0].U])
    phi, u = embedding(rows[:, :-1])(np.vstack([rows, models[0].X])[:, :-1]), np.arange(len(rows))
    beliefs = [belief(phi, model.y) for model in models]
    pi, margins = ndtr([z for z, _ in beliefs]), np.array([rows @ model.w for model in models])
    if len(models) == 1:
        pi, margins = np.vstack([pi, 1 - pi]), np.vstack([margins, 0 * margins])
    pi, values = pi / pi.sum(axis=0), np.zeros(len(models[0].X))

    for k, (model, (z, rho)) in enumerate(zip(models, beliefs, strict=True)):
        rival = np.where(np.arange(len(pi))[:, None] == k, -np.inf, margins).argmax(axis=0)
        g, worth = norm.pdf(z), pi[k, u] - pi[rival, u]
        for i, x in enumerate(range(len(rows), len(z))):
            values[i] -= np.mean(wins(margins[k] - margins[rival, u]) * worth)
            for y, refits in zip((1, -1), model.refitted, strict=True):
                chance, lead = ndtr(y * z[x]), rows @ refits[i][2] - margins[rival, u]
                moved = y * rho[x, u] * g[x] * g[u] / chance
                values[i] += chance * np.mean(wins(lead) * (worth + 2 * moved))
                values[i] += 3 * chance * np.mean(moved**2 / (2 * g[u]))
    return values, pi[:, len(rows) :]


def wins(leads):
    return expit(2 * leads / (0.4 * np.abs(leads).mean()))
