"""Figures for a screen, as HoloViews objects: in a notebook, or as a page that needs no server."""

from explorer.plots.notebook import plot

__all__ = ["plot"]
