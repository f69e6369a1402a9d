"""The look of print. Lengths are in points, and all text has one size."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from threading import RLock
from typing import Any

import matplotlib.style
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager, get_font_names

from explorer.figures.palette import INK, PAPER

MILLIMETRE = 72 / 25.4
WIDTHS = {"column": 85, "page": 175}
FONT_SIZE = 8
LINE = 9.5
MARGIN = 1.5
TICK = 2.0
PAD = 1.5
HAIRLINE = 0.5

# The first two come with matplotlib, so that a figure is the same on every machine. The others
# are TrueType fonts for names in scripts that those lack.
_WIDE_FONTS = ["Microsoft YaHei", "Malgun Gothic", "Arial Unicode MS", "Droid Sans Fallback"]
FONTS = ["STIXGeneral", "DejaVu Sans", *(font for font in _WIDE_FONTS if font in get_font_names())]
# Such a font may have no bold face, of which matplotlib would warn at every title.
fontManager.ttflist += [
    replace(face, weight=700) for face in fontManager.ttflist if face.name in _WIDE_FONTS
]

_STYLE: dict[Any, Any] = {
    "font.family": FONTS,
    "font.size": FONT_SIZE,
    "mathtext.fontset": "stix",
    "text.parse_math": False,
    "text.hinting": "no_hinting",
    "text.color": INK,
    "axes.edgecolor": INK,
    "axes.labelcolor": INK,
    "axes.linewidth": HAIRLINE,
    "hatch.color": PAPER,
    "hatch.linewidth": HAIRLINE,
    "lines.solid_capstyle": "round",
    "pdf.fonttype": 42,
    "svg.hashsalt": "prefmap",
    "image.composite_image": False,
    **{
        f"{axis}tick.{key}": value
        for axis in "xy"
        for key, value in {
            "color": INK,
            "major.size": TICK,
            "major.pad": PAD,
            "major.width": HAIRLINE,
            "minor.size": TICK / 2,
            "minor.width": HAIRLINE / 1.5,
        }.items()
    },
    "ytick.alignment": "center",
}
_turn = RLock()


@contextmanager
def print_style() -> Iterator[None]:
    """Matplotlib's settings belong to the whole process, so threads take turns."""
    with _turn, matplotlib.style.context(["default", _STYLE]):
        yield


class PrintFigure(Figure):
    """Keeps its embedded fonts and its size when its owner saves it, whatever their settings."""

    def savefig(self, *arguments: Any, **options: Any) -> None:
        with print_style():
            super().savefig(*arguments, **options)

    def _repr_png_(self) -> bytes:
        file = io.BytesIO()
        self.savefig(file, format="png")
        return file.getvalue()


def blank_figure(width: float, height: float) -> Figure:
    return PrintFigure(figsize=(width / 72, height / 72), dpi=200)


def points(width: str) -> float:
    return float(WIDTHS.get(width, width)) * MILLIMETRE


def box(
    figure: Figure, left: float, top: float, width: float, height: float
) -> tuple[float, float, float, float]:
    """A rectangle measured from the top left corner, as the fractions that matplotlib wants."""
    across, down = figure.get_size_inches() * 72
    return left / across, 1 - (top + height) / down, width / across, height / down
