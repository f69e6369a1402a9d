"""The lines on a map, as plain values."""

from collections.abc import Iterable
from dataclasses import dataclass

from explorer.figures import palette
from explorer.maps.grid import Floats


@dataclass(frozen=True)
class MapLine:
    points: Floats
    colour: str = palette.INK
    width: float = 1.5
    alpha: float = 1.0
    dash: str = "solid"


def haloed(
    paths: Iterable[Floats], colour: str, width: float, dash: str = "solid"
) -> list[MapLine]:
    """Lines with a pale edge, which keeps them visible on the deep end of a map."""
    paths = list(paths)
    halos = [MapLine(path, palette.PAPER, width + 2, 0.7) for path in paths]
    return halos + [MapLine(path, colour, width, 1, dash) for path in paths]
