"""Measuring, wrapping and placing text. Nothing in a user's name is ever taken for markup."""

import re
from functools import lru_cache
from typing import Any

from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.text import Text
from matplotlib.textpath import TextToPath

from explorer.figures.drawing.style import FONT_SIZE, FONTS, LINE, box
from explorer.settings.errors import printable

ELLIPSIS = "…"
MISSING = "□"
# The axes of a synthetic set, which the text font cannot set with its own subscripts.
_SYMBOLS = {"x₁": "$x_1$", "x₂": "$x_2$"}
_WORDS = re.compile(r".+?(?:[ _:/-]+|$)")


@lru_cache(10_000)
def width_of(text: str, bold: bool = False) -> float:
    """Of the longest line, in points."""
    font = FontProperties(family=FONTS, size=FONT_SIZE, weight="bold" if bold else "normal")
    measure = TextToPath().get_text_width_height_descent
    return max(measure(line, font, ismath=False)[0] if line else 0.0 for line in text.split("\n"))


def height_of(text: str) -> float:
    return LINE * len(text.splitlines())


def unprintable(text: str) -> str:
    """The characters that no font has."""
    return "".join(letter for letter in dict.fromkeys(printable(text)) if not _has_glyph(letter))


@lru_cache(1000)
def fitted(text: str, room: float, most_lines: int, bold: bool = False) -> str:
    """The text in lines no wider than `room`. If it needs too many, its middle is left out."""
    text = "".join(letter if _has_glyph(letter) else MISSING for letter in printable(text))
    lines = _wrapped(text, room, bold)
    if len(lines) > most_lines:
        # Long names tend to differ at their ends, so the last line shows the end.
        *lines, start = lines[:most_lines]
        start = start[: len(start) // 2] if not lines else ""
        end = text[-int(room) :]
        while end and width_of(start + ELLIPSIS + end, bold) > room:
            end = end[1:]
        lines.append(start + ELLIPSIS + end)
    return "\n".join(lines)


def as_markup(text: str) -> tuple[str, dict[str, Any]]:
    return _SYMBOLS.get(text, text), {"parse_math": text in _SYMBOLS}


def write(figure: Figure, x: float, y: float, text: str, **style: Any) -> Text:
    """Put text at a place measured from the figure's top left corner."""
    markup, parsing = as_markup(text)
    return figure.text(*box(figure, x, y, 0, 0)[:2], markup, **parsing, **style)


def space_lines(figure: Figure) -> None:
    """Give every text the pitch that `height_of` counts on, whatever the font's own is."""
    in_axes = (text for ax in figure.axes for text in (ax.title, *ax.texts))
    in_legends = (text for legend in figure.legends for text in legend.get_texts())
    for text in (*figure.texts, *in_axes, *in_legends):
        if "\n" in text.get_text():
            text.set_linespacing(LINE / FONT_SIZE)


def _wrapped(text: str, room: float, bold: bool) -> list[str]:
    if width_of(text, bold) <= room:
        return [text]
    lines = [""]
    for word in _WORDS.findall(text):
        for piece in [word] if width_of(word.rstrip(), bold) <= room else word:
            if lines[-1] and width_of((lines[-1] + piece).rstrip(), bold) > room:
                lines.append("")
            lines[-1] += piece
    return [line.strip() for line in lines]


@lru_cache(10_000)
def _has_glyph(letter: str) -> bool:
    files = (findfont(FontProperties(family=[name])) for name in FONTS)
    return any(get_font(file).get_char_index(ord(letter)) for file in files)
