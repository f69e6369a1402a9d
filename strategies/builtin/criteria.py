"""Criteria judge a refitted model. Smaller is better."""

from strategies.arrays import Floats
from strategies.builtin import bounds
from strategies.fitting import Refit
from strategies.registry import criterion


@criterion(formula="Σ_U H⁺(u)", lower_bound=bounds.entropy)
def entropy(refit: Refit) -> Floats:
    """The uncertainty left in the pool."""
    return refit.pool_entropy


@criterion(formula="Σ_L⁺ log(1 + exp(−y w⁺·x))", lower_bound=bounds.loss)
def loss(refit: Refit) -> Floats:
    """The loss on the labelled rows and the new one."""
    return refit.labeled_loss


@criterion(
    formula="Σ_L⁺ log(1 + exp(−y w⁺·x)) + ‖w⁺‖²/2C",
    lower_bound=bounds.objective,
    rough=1.0,
    needs_weights=True,
)
def objective(refit: Refit) -> Floats:
    """The loss on the labelled rows and the new one, plus the penalty."""
    return refit.labeled_loss + refit.squared_norm / (2 * refit.C)


@criterion(
    formula="Σ_L⁺ log(1 + exp(−y w⁺·x)) + α Σ_U H⁺(u)",
    lower_bound=bounds.combined,
    limits={"alpha": (0.0, 1e6)},
)
def combined(refit: Refit, alpha: float = 1.0) -> Floats:
    """The labelled loss plus the uncertainty left in the pool."""
    return refit.labeled_loss + alpha * refit.pool_entropy


@criterion(
    formula="Σ_U gᵀF⁻¹g,  g = v⁺(u) u,  F = Σ_L⁺ v⁺xxᵀ + I/C",
    lower_bound=bounds.variance,
    needs_weights=True,
)
def variance(refit: Refit) -> Floats:
    """The variance of the predicted probabilities over the pool."""
    return refit.pool_variance
