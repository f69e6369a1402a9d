"""From figures to bytes, which depend on nothing but the figure and the versions installed."""

import io
from collections.abc import Sequence
from importlib.metadata import version
from math import sqrt

import numpy as np
from matplotlib.figure import Figure
from PIL import Image

from explorer.figures.files.formats import FORMATS
from explorer.figures.kinds.content import Drawing, Listener
from explorer.settings import UserError, named

# In PDF and SVG this is the resolution of the maps alone.
DOTS_PER_INCH = {"pdf": 200, "svg": 200, "png": 600, "gif": 200}
MOST_PIXELS = 40_000_000
MOST_PIXELS_IN_ANIMATION = 250_000_000
FRAME_MILLISECONDS = 700
LAST_FRAME_MILLISECONDS = 2500

# Tighter packing takes several times as long, and gains little on smooth maps.
_OPTIONS = {"png": {"pil_kwargs": {"compress_level": 4}}}
_NO_DATE = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}


def still(figure: Figure, format: str, recipe: str | None = None, dpi: int | None = None) -> bytes:
    metadata: dict[str, str | None] = {"Creator": f"prefmap {version('prefmap')}"}
    metadata |= _NO_DATE.get(format, {}) | ({FORMATS[format]: recipe} if recipe else {})
    file = io.BytesIO()
    options = {"dpi": dpi or _dpi(figure, format, MOST_PIXELS), "metadata": metadata}
    figure.savefig(file, format=format, **options, **_OPTIONS.get(format, {}))
    return file.getvalue()


def animation(frames: Sequence[Drawing], recipe: str, progress: Listener) -> bytes:
    if len(frames) < 2:
        raise UserError(f"A GIF needs at least two steps. Raise {named('step')}.")

    def pixels(frame: Drawing) -> Image.Image:
        figure, file = frame.figure(), io.BytesIO()
        dpi = _dpi(figure, "gif", min(MOST_PIXELS, MOST_PIXELS_IN_ANIMATION // len(frames)))
        figure.savefig(file, format="png", dpi=dpi, pil_kwargs={"compress_level": 0})
        return Image.open(file).convert("RGB")

    # One table of colours for all frames, or the colours would flicker.
    last = pixels(frames[-1])
    colours = _colour_table(last)
    images = []
    for done, frame in enumerate(frames):
        progress(f"Frame {done + 1} of {len(frames)}", done, len(frames))
        image = Image.new("RGB", last.size, "white")
        image.paste(pixels(frame))
        images.append(image.quantize(palette=colours, dither=Image.Dither.NONE))
    file = io.BytesIO()
    images[0].save(
        file,
        "gif",
        save_all=True,
        append_images=images[1:],
        duration=[FRAME_MILLISECONDS] * (len(images) - 1) + [LAST_FRAME_MILLISECONDS],
        loop=0,
        comment=recipe,
    )
    return file.getvalue()


def _colour_table(image: Image.Image) -> Image.Image:
    table = image.quantize(256, Image.Quantize.MAXCOVERAGE)
    colours = np.reshape(table.getpalette() or [], (-1, 3))
    colours[colours.min(axis=1) >= 250] = 255  # the background must match a white slide
    table.putpalette(colours.ravel().tolist())
    return table


def _dpi(figure: Figure, format: str, most_pixels: int) -> int:
    width, height = figure.get_size_inches()
    return min(DOTS_PER_INCH[format], int(sqrt(most_pixels / (width * height))))
