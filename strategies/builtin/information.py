"""What a label would tell of the weights (BALD) or of other labels (EPIG).

Both take the Laplace posterior N(w, F⁻¹), under which margins are jointly Gaussian.
"""

import numpy as np
from numpy.polynomial.hermite_e import hermegauss
from numpy.polynomial.legendre import leggauss
from scipy.special import entr, expit, ndtr

from strategies.arrays import Floats, blocks, table_blocks
from strategies.builtin.sampling import sample
from strategies.registry import strategy
from strategies.scoring import Terms
from strategies.state import Candidates, State

# σ(m) is close to Φ(m / √NOISE): a label is the sign of the margin plus noise of this variance.
NOISE = 8 / np.pi
MOST_TARGETS = 256
# Tables of this many numbers stay in the processor's cache through a quadrature.
CACHED = 16_384

_HERMITE = hermegauss(24)
_LEGENDRE = leggauss(7)
_PANEL = 1.5
_STEP = 0.75
_MARGINS = _STEP * np.arange(-40, 41)


def _entropy(p: Floats) -> Floats:
    return entr(p) + entr(1 - p)


def _gaussian_means(mean: Floats, spread: Floats) -> Floats:
    """E σ(m) and E H(m), for m ~ N(mean, spread²).

    The nodes must follow whichever is narrower: the Gaussian, or the step in σ.
    """
    means, narrow = np.empty((2, len(mean))), spread < 1
    nodes, weights = _HERMITE
    p = expit(mean[narrow, None] + spread[narrow, None] * nodes)
    means[:, narrow] = np.array([p, _entropy(p)]) @ weights / weights.sum()

    z, p = (mean[~narrow, None] - _MARGINS) / spread[~narrow, None], expit(-np.abs(_MARGINS))
    means[0, ~narrow] = ndtr(z) @ (_STEP * p * (1 - p))  # by parts
    weights = _STEP * _entropy(p) / np.sqrt(2 * np.pi)
    means[1, ~narrow] = np.exp(-z * z / 2) @ weights / spread[~narrow]
    return means


def _entropies(candidates: Candidates) -> Floats:
    """H(E p) and E H(p), summed over the two-class models."""
    total = np.zeros((2, len(candidates)))
    for x in candidates.binary:
        mean, spread = -np.abs(x.margin), np.sqrt(x.margin_variance)
        for part in blocks(len(x), CACHED // len(_MARGINS)):
            p, left = _gaussian_means(mean[part], spread[part])
            total[:, part] += _entropy(p), left
    return total


def _bald_terms(state: State, candidates: Candidates) -> Terms:
    whole, left = _entropies(candidates)
    return {"H(y|x)": whole, "E_w H(y|x, w)": left}


@strategy(
    family="information gain",
    formula="H(y|x) − E_w H(y|x, w),  w ~ N(ŵ, F⁻¹)",
    parts=_bald_terms,
    needs_weights=True,
)
def bald(state: State, candidates: Candidates) -> Floats:
    """Asks where the answer would tell most about the weights.

    After Houlsby and others.
    """
    whole, left = _entropies(candidates)
    return whole - left


def _dependence(together: Floats, apart: Floats, end: Floats, start: float = 0) -> Floats:
    """Φ₂(a, b; ρ) − Φ(a) Φ(b) for ρ = tanh(end) ≥ 0, given −(a + b)²/8 and −(a − b)²/8.

    It is the integral of the joint density over ρ, which in t = artanh ρ stays smooth as ρ nears 1.
    """
    length, total = np.minimum(end - start, _PANEL), np.zeros(end.shape)
    for node, weight in zip(*_LEGENDRE, strict=True):
        t = start + length * ((node + 1) / 2)
        odds = np.exp(2 * t)
        total += weight * np.exp(together / odds + apart * odds + t) / (1 + odds)
    total *= np.exp(together + apart) * length / (2 * np.pi)
    if (more := end > start + _PANEL).any():
        total[more] += _dependence(together[more], apart[more], end[more], start + _PANEL)
    return total


def _label_information(a: Floats, b: Floats, correlation: Floats) -> Floats:
    """The mutual information of two signs, which are + with the chances Φ(a) and Φ(b)."""
    sign, total = np.sign(correlation), np.zeros(correlation.shape)
    squares = (a + sign * b) ** 2 / -8, (a - sign * b) ** 2 / -8
    dependence = sign * _dependence(*squares, np.arctanh(np.abs(correlation)))
    for first in (1, -1):
        for second in (1, -1):
            independent = np.maximum(ndtr(first * a) * ndtr(second * b), 1e-300)
            joint = np.maximum(independent + first * second * dependence, 1e-300)
            total += joint * np.log(joint / independent)
    return total


def _standardised(points: Candidates) -> tuple[Floats, Floats]:
    """The mean of each noisy margin in standard deviations, and one such deviation."""
    spread = np.sqrt(points.margin_variance + NOISE)
    return points.margin / spread, spread


def _mean_information(candidates: Candidates) -> Floats:
    pool = candidates.state.candidates()
    targets = pool[sample(len(pool), MOST_TARGETS)]
    (a, own_spread), (b, spread) = _standardised(candidates), _standardised(targets)
    means = []
    for part in table_blocks(len(candidates), len(targets)):
        table = candidates[part].margin_covariance(targets) / np.outer(own_spread[part], spread)
        table = table.clip(-1 + 1e-12, 1 - 1e-12)
        for some in blocks(len(table), CACHED // len(targets)):
            means.append(_label_information(a[part][some, None], b, table[some]).mean(axis=1))
    return np.concatenate(means)


def _epig_terms(state: State, candidates: Candidates) -> Terms:
    whole = np.sum([_entropy(ndtr(_standardised(x)[0])) for x in candidates.binary], axis=0)
    return {"H(y|x)": whole, "mean_U H(y|x, y_u)": whole - epig(state, candidates)}


@strategy(
    family="information gain",
    formula="H(y|x) − mean_U H(y|x, y_u),  w ~ N(ŵ, F⁻¹)",
    parts=_epig_terms,
    needs_weights=True,
)
def epig(state: State, candidates: Candidates) -> Floats:
    """Asks where the answer would tell most about the labels of the pool.

    After Bickford Smith and others.
    """
    return np.sum([_mean_information(x) for x in candidates.binary], axis=0)
