"""The file formats, and where each keeps the recipe."""

import html
import logging
import re
from pathlib import Path

from explorer.settings import UserError, unknown_name
from explorer.settings.errors import quote

# The metadata field of each format that holds the recipe.
FORMATS = {
    "pdf": "Keywords",
    "svg": "Description",
    "png": "Description",
    "gif": "comment",
    "html": "prefmap-recipe",
}
MOST_BYTES = 500_000_000

_ENDINGS = f"End the name with .{', .'.join(FORMATS)}."
_SVG_DESCRIPTION = "{http://purl.org/dc/elements/1.1/}description"
_HTML_META = f'<meta name="{FORMATS["html"]}" content="([^"]*)">'

# A damaged PDF gets our one line, without the reader's account of its repairs.
logging.getLogger("pypdf").addHandler(logging.NullHandler())


def format_name(name: str) -> str:
    if name.lower() not in FORMATS:
        raise unknown_name("format", name, FORMATS, _ENDINGS)
    return name.lower()


def format_of(path: str | Path) -> str:
    if not Path(path).suffix:
        raise UserError(f"{quote(str(path))} names no format. {_ENDINGS}")
    return format_name(Path(path).suffix[1:])


def stored_text(path: Path) -> str:
    """What the file has in the recipe's place: nothing, if it is damaged or not of its format."""
    format = format_of(path)
    if path.stat().st_size > MOST_BYTES:
        return ""
    with path.open("rb") as file:
        try:
            if format == "pdf":
                from pypdf import PdfReader

                return str(dict(PdfReader(file).metadata or {})[f"/{FORMATS[format]}"])
            if format == "html":
                [recipe] = re.findall(_HTML_META, file.read().decode())
                return html.unescape(recipe)
            if format == "svg":
                from xml.etree.ElementTree import iterparse

                return next(
                    tag.text or "" for _, tag in iterparse(file) if tag.tag == _SVG_DESCRIPTION
                )
            from PIL import Image

            text = Image.open(file, formats=[format]).info[FORMATS[format]]
            return text.decode() if isinstance(text, bytes) else str(text)
        except Exception:  # the readers raise errors of a dozen types on a damaged file
            return ""
