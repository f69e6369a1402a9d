"""What a kind of figure gives back."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from explorer.figures.kinds.density_panel import DensityPanel
    from explorer.figures.kinds.learning_curves import LearningCurves
    from explorer.figures.kinds.run_panel import RunPanel

# Hears a line of words, and how much of the whole work is done out of how much.
Listener = Callable[[str, float, int], None]
# Every table of a figure's numbers starts with these, by which we know it again.
FIRST_COLUMNS = ("layer", "dataset", "strategy")


class Drawing(Protocol):
    @property
    def width(self) -> str: ...

    def figure(self) -> "Figure": ...


@dataclass(frozen=True, eq=False)
class ScreenContent:
    """A figure's results for a screen, where a slider called `slider` steps through them.

    `maps` has each panel, under its title, at each of the `stops`, which are given in words.
    """

    maps: "Mapping[str, Mapping[int, RunPanel | DensityPanel]]" = field(default_factory=dict)
    curves: "Sequence[LearningCurves]" = ()
    slider: str = "step"
    stops: Mapping[int, str] = field(default_factory=lambda: {0: ""})
    opening: int = 0


@dataclass(frozen=True, eq=False)
class Content:
    """Everything is computed; nothing is drawn yet. Only an animation has several `frames`.

    `rows` yields the numbers behind the figure, under the headings `columns`. `settled` holds the
    values that automatic settings took, for the recipe.
    """

    frames: Sequence[Drawing]
    caption: str
    columns: tuple[str, ...]
    rows: Callable[[], Iterable[Sequence[object]]]
    settled: dict[str, Any] = field(default_factory=dict)
    screen: ScreenContent = field(default_factory=ScreenContent)

    def __post_init__(self) -> None:
        assert self.columns[:3] == FIRST_COLUMNS, f"columns must start with {FIRST_COLUMNS}"
