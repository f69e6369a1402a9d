"""One-click scenes. A test checks what each one says over many seeds."""

from dataclasses import dataclass
from typing import Any

from explorer.app.place import Place


@dataclass(frozen=True)
class Scene:
    title: str
    text: str
    settings: dict[str, Any]

    def seen_from(self, place: Place) -> Place:
        """The scene, with the seed and the theme that the user has."""
        return Place(theme=place.theme).with_(seed=place["seed"], **self.settings)

    def is_at(self, place: Place) -> bool:
        """Whether its sentences are about this place: stepping or zooming does not leave it."""
        looking = {"step", "probe", "tool", "window", "hide", "colour", "resolution"}
        return place.differences(self.seen_from(place)) <= looking


SCENES = {
    "trap": Scene(
        "The trap",
        "Both start from two points in the middle clusters, on a line that gets the far clusters "
        "wrong. Entropy is sure of those, seldom asks there and stays wrong, while random meets "
        "them by chance and ends up ahead.",
        {
            "dataset": "clusters",
            "strategies": "entropy,random",
            "edits": "pos_0.5_-0.5,neg_-0.5_0.5",
            "start": "201,200",
            "budget": 15,
            "step": 15,
        },
    ),
    "eer": Scene(
        "EER or UEER",
        "Both judge a query by the uncertainty that it leaves in the pool. UEER keeps closer to "
        "the boundary between the classes, and EER spreads wider.",
        {"page": "preferences", "strategies": "eer,ueer"},
    ),
    "mli": Scene(
        "MLI or UMLI",
        "MLI asks along the boundary between the classes. UMLI, which weights each label by its "
        "probability, has a dense centre and a wide halo of queries far from the boundary.",
        {"page": "preferences", "strategies": "mli,umli"},
    ),
    "outliers": Scene(
        "Outliers",
        "A few points lie far from all others, with labels that say nothing. MLI spends more of "
        "its queries on them than AAL, which prefers places where the data is dense.",
        {"dataset": "outliers", "strategies": "mli,aal", "step": 20},
    ),
}
