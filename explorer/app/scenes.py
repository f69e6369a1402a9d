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
        "The trap", "", {"dataset": "clusters", "strategies": "entropy,random", "step": 20}
    ),
}
