"""Rules remove the unknown label. P is P(y|x) and V is V(x, y), each with a row for each label."""

from strategies.arrays import Floats
from strategies.registry import rule


@rule(formula="Σ_y P(y|x) V(x, y)", settled_by="likely")
def expected(P: Floats, V: Floats) -> Floats:
    """Averages over the labels, by their probabilities."""
    return (P * V).sum(axis=0)


@rule(formula="max_y V(x, y)", settled_by="unlikely", uses_P=False)
def worst(P: Floats, V: Floats) -> Floats:
    """Assumes the label that turns out worse."""
    return V.max(axis=0)


@rule(formula="min_y V(x, y)", settled_by="likely", uses_P=False)
def best(P: Floats, V: Floats) -> Floats:
    """Assumes the label that turns out better."""
    return V.min(axis=0)


@rule(formula="max_y P(y|x) V(x, y)", settled_by="likely")
def weighted(P: Floats, V: Floats) -> Floats:
    """Assumes the worse label after weighting each by its probability."""
    return (P * V).max(axis=0)
