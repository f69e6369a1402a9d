"""What a label would tell of the weights (BALD) or of other labels (EPIG).

Both take the Laplace posterior N(w, F⁻¹), under which margins are jointly Gaussian.
"""

import numpy as np
from numpy.polynomial.hermite_e import hermegauss
from scipy.special import entr, expit, ndtr

from strategies.arrays import Floats, blocks
from strategies.builtin.sampling import sample
from strategies.kernels.label_information import mean_information
from strategies.registry import strategy
from strategies.scoring import Terms
from strategies.state import Candidates, State

# σ(m) is close to Φ(m / √NOISE): a label is the sign of the margin plus noise of this variance.
NOISE = 8 / np.pi
MOST_TARGETS = 256
# Tables of this many numbers stay in the processor's cache through a quadrature.
CACHED = 16_384
CANDIDATES_AT_ONCE = 512

_HERMITE = hermegauss(24)
_STEP = 0.75
_MARGINS = _STEP * np.arange(-40, 41)


def _entropy(p: Floats) -> Floats:
    return entr(p) + entr(1 - p)


# σ(m) − Φ(m / _PROBIT) and H(m) both die out in the tails, and Φ's own mean has a formula.
_PROBIT = 2.0
_WEIGHTS = np.array(
    [expit(_MARGINS) - ndtr(_MARGINS / _PROBIT), _entropy(expit(-np.abs(_MARGINS)))]
) * (_STEP / np.sqrt(2 * np.pi))


def _gaussian_means(mean: Floats, spread: Floats) -> Floats:
    """E σ(m) and E H(m), for m ~ N(mean, spread²).

    The nodes must follow whichever is narrower: the Gaussian, or the step in σ.
    """
    means, narrow = np.empty((2, len(mean))), spread < 1
    nodes, weights = _HERMITE
    p = expit(mean[narrow, None] + spread[narrow, None] * nodes)
    means[:, narrow] = np.array([p, _entropy(p)]) @ weights / weights.sum()

    mean, spread = mean[~narrow], spread[~narrow]
    z = (mean[:, None] - _MARGINS) / spread[:, None]
    density = np.exp(np.maximum(-0.5 * z * z, -600))
    means[:, ~narrow] = _WEIGHTS @ density.T / spread
    means[0, ~narrow] += ndtr(mean / np.hypot(spread, _PROBIT))
    return means.clip(min=0)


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


def _labels(points: Candidates) -> tuple[Floats, Floats]:
    """Each noisy margin's mean a in standard deviations, with Φ(±a); and one such deviation."""
    spread = np.sqrt(points.margin_variance + NOISE)
    a = points.margin / spread
    return np.column_stack([a, ndtr(a), ndtr(-a)]), spread


def _mean_information(candidates: Candidates) -> Floats:
    pool = candidates.state.candidates()
    targets = pool[sample(len(pool), MOST_TARGETS)]
    (own, own_spread), (others, spread) = _labels(candidates), _labels(targets)
    means = np.empty(len(candidates))
    for part in blocks(len(candidates), CANDIDATES_AT_ONCE):
        table = candidates[part].margin_covariance(targets)
        table /= own_spread[part, None] * spread
        mean_information(own[part], others, table, np.arange(len(table)), means[part])
    return means


def _epig_terms(state: State, candidates: Candidates) -> Terms:
    whole = np.sum([_entropy(_labels(x)[0][:, 1]) for x in candidates.binary], axis=0)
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
