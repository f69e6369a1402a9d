"""The strategies of scikit-activeml that run here, and how each is set up. Add another here."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

PREFIX = "skactiveml:"


@dataclass(frozen=True)
class Offer:
    """`options` go to the class, which is `name` unless `of_class` says otherwise.

    `needs` lists what the class or its query must be given, by the names in `borrowing.SUPPLIES`.
    One that is `pairwise` holds a value for every pair of rows.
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


OFFERS = {
    offer.name: offer
    for offer in (
        Offer("RandomSampling", "Asks anywhere, with equal chance.", "a constant", flat=True),
        Offer(
            "UncertaintySampling",
            "Asks where the likelier class is least likely.",
            "1 − max_y P(y|x)",
            ("clf", "fit_clf"),
        ),
        Offer(
            "DensityWeighted",
            "Asks where the model is unsure and the data is dense.",
            "H(x) · mean_u k(x, u)",
            ("clf", "fit_clf", "utility_weight"),
            {"method": "entropy"},
            of_class="UncertaintySampling",
        ),
        Offer(
            "ProbabilisticAL",
            "Asks where one more label should raise accuracy most, given the labels nearby.",
            "expected gain in accuracy at x · mean_u k(x, u)",
            ("clf", "fit_clf", "utility_weight", "metric_dict"),
            {"metric": "rbf"},
        ),
        Offer(
            "QueryByCommittee",
            "Asks where models fitted to resampled labels disagree most.",
            "mean_m KL(P_m(y|x) ‖ mean_m P_m(y|x))",
            ("ensemble", "fit_ensemble"),
        ),
        Offer(
            "CoreSet",
            "Asks as far as it can from every labelled point.",
            "min_L ‖x − l‖",
        ),
        Offer(
            "Quire",
            "Asks at points that are both informative and representative.",
            "−max_y of a kernel model's least loss, with the pool's labels left free",
            ("classes", "metric_dict"),
            pool_only=True,
            pairwise=True,
        ),
        Offer(
            "TypiClust",
            "Asks at the most typical point of the largest cluster that has no label.",
            "1 / mean distance to the 5 nearest points of that cluster",
            pool_only=True,
        ),
        Offer(
            "MaxHerding",
            "Asks where a label would cover the most data that is not yet covered.",
            "mean_u max(k(u, x) − max_L k(u, l), 0)",
            ("metric_dict",),
            {"normalize_samples": False},
            pool_only=True,
            pairwise=True,
        ),
        Offer(
            "ContrastiveAL",
            "Asks where the prediction differs most from that at labelled points nearby.",
            "mean over labelled neighbours l of KL(P(y|l) ‖ P(y|x))",
            ("clf", "fit_clf"),
        ),
    )
}
