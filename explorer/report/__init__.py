"""A benchmark's summary as text, Markdown, LaTeX, CSV or one HTML page."""

from explorer.report.answer import answer
from explorer.report.formats import brief, render

__all__ = ["answer", "brief", "render"]
