"""What a kind of figure gives back."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Progress = Callable[[str, int, int], None]
# Every table of a figure's numbers starts with these, by which we know it again.
FIRST_COLUMNS = ("layer", "dataset", "strategy")


class Drawing(Protocol):
    @property
    def width(self) -> str: ...

    def figure(self) -> "Figure": ...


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

    def __post_init__(self) -> None:
        assert self.columns[:3] == FIRST_COLUMNS, f"columns must start with {FIRST_COLUMNS}"
