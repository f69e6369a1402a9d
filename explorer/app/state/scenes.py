"""One-click scenes. Each has a seed of its own, and a test checks its words on what it shows."""

from dataclasses import dataclass
from typing import Any

from explorer.app.state.actions import LOOKING
from explorer.app.state.link import Link


@dataclass(frozen=True)
class Scene:
    """`text` is about whole runs, so that it stays true while they are played."""

    title: str
    text: str
    settings: dict[str, Any]

    def seen_from(self, link: Link) -> Link:
        return Link(theme=link.theme, focus=link.focus, sort=link.sort).with_(**self.settings)

    def is_at(self, link: Link) -> bool:
        """Whether its sentences are about this link: playing or zooming does not leave it."""
        harmless = LOOKING - {"page"} | {"hide", "colour", "resolution"}
        return link.differences(self.seen_from(link)) <= harmless


SCENES = {
    "trap": Scene(
        "The trap",
        "Entropy is sure of the far clusters, never asks there and ends up wrong about them. Its "
        "boundary stays far from the dashed one that all the labels would give: that gap is "
        "sampling bias. Random meets those clusters by chance, and ends up ahead.",
        {
            "dataset": "clusters",
            "strategies": "entropy,random",
            "edits": "pos_0.5_-0.5,neg_-0.5_0.5",
            "start": "201,200",
            "budget": 15,
            "step": 15,
        },
    ),
    "tutor": Scene(
        "Tutor",
        "Entropy trusts its model, which is sure of the far clusters and wrong. "
        "Tutor keeps a belief of its own, which doubts what lies far from the labels. So it asks "
        "there, and is ahead after these 15 queries.",
        {"dataset": "clusters", "strategies": "entropy,tutor", "seed": 1, "budget": 15, "step": 15},
    ),
    "eer": Scene(
        "EER or UEER",
        "Both judge a query by the uncertainty that it leaves in the pool. Over a whole run, UEER "
        "keeps closer to the boundary between the classes, and EER spreads wider.",
        {"page": "preferences", "strategies": "eer,ueer"},
    ),
    "mli": Scene(
        "MLI or UMLI",
        "Over a whole run, MLI asks along the boundary between the classes. UMLI, which weights "
        "each label by its probability, has a dense centre and a wide halo of queries far from it.",
        {"page": "preferences", "strategies": "mli,umli"},
    ),
    "models": Scene(
        "Three classifiers",
        "One strategy asks where its classifier is least sure, so each classifier draws another "
        "map. Logistic regression can only cut the moons with a line. The SVM and the forest bend "
        "around them, and end up ahead.",
        {
            "dataset": "moons",
            "strategies": "entropy,entropy[model=svm],entropy[model=forest]",
            "seed": 1,
            "step": 20,
        },
    ),
    "batches": Scene(
        "Batches",
        "Both ask for ten labels at a time. On the left they are the ten best, which crowd "
        "together and tell nearly the same. On the right the batch is spread over the fifty best, "
        "and the run learns faster.",
        {
            "dataset": "tilted-u",
            "strategies": "entropy[spread=1],entropy",
            "size": 500,
            "batch": 10,
            "budget": 30,
            "step": 1,
        },
    ),
    "outliers": Scene(
        "Outliers",
        "A few points lie far from all others, with labels that say nothing. By the end MLI has "
        "spent more of its queries on them than AAL, which prefers places where the data is dense.",
        {"dataset": "outliers", "strategies": "mli,aal", "step": 20, "seed": 6},
    ),
}


def scene_at(link: Link) -> Scene | None:
    return next((scene for scene in SCENES.values() if scene.is_at(link)), None)
