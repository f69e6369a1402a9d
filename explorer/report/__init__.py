"""A benchmark's summary as text, Markdown, LaTeX, CSV or one HTML page."""

from explorer.report.answer import Answer, answer
from explorer.report.formats import brief, render

__all__ = ["Answer", "answer", "brief", "render"]
