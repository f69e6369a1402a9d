"""The strategies of scikit-activeml that run here, and how each is set up. Add another here."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

PREFIX = "skactiveml:"


@dataclass(frozen=True)
class Setup:
    """`options` go to the class, which is `name` unless `of_class` says otherwise.

    `needs` lists what the class or its query must be given, by the names in `adapter.SUPPLIES`.
    One that is `pairwise` holds a value for every pair of rows, and the utilities of one with
    `shares` sum to 1. One with an `own_batch` chooses it, at random if it `draws`.
    """

    name: str
    summary: str
    formula: str
    needs: tuple[str, ...] = ()
    options: Mapping[str, Any] = field(default_factory=dict)
    of_class: str = ""
    pool_only: bool = False
    pairwise: bool = False
    flat: bool = False
    by_density: bool = False
    shares: bool = False
    own_batch: bool = False
    draws: bool = False


SETUPS = {
    setup.name: setup
    for setup in (
        Setup(
            "RandomSampling",
            "Asks anywhere, with equal chance.",
            "a constant",
            flat=True,
            own_batch=True,
            draws=True,
        ),
        Setup(
            "UncertaintySampling",
            "Asks where the likelier class is least likely.",
            "1 − max_y P(y|x)",
            ("clf",),
        ),
        Setup(
            "DensityWeighted",
            "Asks where the model is unsure and the data is dense.",
            "H(x) · mean_u k(x, u)",
            ("clf",),
            {"method": "entropy"},
            of_class="UncertaintySampling",
            by_density=True,
        ),
        Setup(
            "ProbabilisticAL",
            "Asks where one more label should raise accuracy most, given the labels nearby.",
            "expected gain in accuracy at x · mean_u k(x, u)",
            ("clf", "metric_dict"),
            {"metric": "rbf"},
            by_density=True,
        ),
        Setup(
            "QueryByCommittee",
            "Asks where models fitted to resampled labels disagree most.",
            "mean_m KL(P_m(y|x) ‖ mean_m P_m(y|x))",
            ("ensemble",),
        ),
        Setup(
            "CoreSet",
            "Asks as far as it can from every labelled point.",
            "min_L ‖x − l‖",
            own_batch=True,
        ),
        Setup(
            "Quire",
            "Asks at points that are both informative and representative.",
            "−max_y of a kernel model's least loss, with the pool's labels left free",
            ("classes", "metric_dict"),
            pool_only=True,
            pairwise=True,
        ),
        Setup(
            "TypiClust",
            "Asks at the most typical point of the largest cluster that has no label.",
            "1 / mean distance to the 5 nearest points of that cluster",
            own_batch=True,
            pool_only=True,
        ),
        Setup(
            "MaxHerding",
            "Asks where a label would cover the most data that is not yet covered.",
            "mean_u max(k(u, x) − max_L k(u, l), 0)",
            ("metric_dict",),
            {"normalize_samples": False},
            own_batch=True,
            pool_only=True,
            pairwise=True,
        ),
        Setup(
            "ContrastiveAL",
            "Asks where the prediction differs most from that at labelled points nearby.",
            "mean over labelled neighbours l of KL(P(y|l) ‖ P(y|x))",
            ("clf",),
        ),
        Setup(
            "Badge",
            "Asks where the loss gradients are long and unlike each other.",
            "share of ‖(P(y|x) − the predicted label) ⊗ x‖²",
            ("clf",),
            shares=True,
            own_batch=True,
        ),
        Setup(
            "Falcun",
            "Draws points that are unsure and whose probabilities differ.",
            "share of (1 − the gap between the two largest P(y|x))¹⁰",
            ("clf",),
            shares=True,
            own_batch=True,
            draws=True,
        ),
        Setup(
            "ProbCover",
            "Asks where a ball covers the most points that no label covers.",
            "the points within δ of x, and not within δ of a labelled one",
            ("n_classes", "deltas"),
            pool_only=True,
            pairwise=True,
            own_batch=True,
        ),
        Setup(
            "Clue",
            "Asks at the centres of clusters that are weighted by doubt.",
            "−‖x − the pool's mean, weighted by H‖",
            ("estimator", "cluster_algo_dict"),
            pool_only=True,
            own_batch=True,
        ),
        Setup(
            "BatchBALD",
            "Asks for labels that together tell the most about a committee.",
            "H(mean_m P_m(y|x)) − mean_m H(P_m(y|x))",
            ("ensemble",),
            {"n_MC_samples": 100},
            own_batch=True,
        ),
    )
}
