"""Figures for print, which carry the recipe that remakes them.

`kinds` computes and describes each kind of figure, `drawing` lays it out and `files` writes and
reads it. The numerical libraries load only when a figure is asked for.
"""

from explorer.figures.files.formats import FORMATS
from explorer.figures.files.recipe import Recipe, read_recipe
from explorer.figures.keywords import draw, figure
from explorer.figures.kinds import KINDS
from explorer.figures.picture import Picture, prepare
from explorer.figures.remaking import recipe_sources, remake

__all__ = [
    "FORMATS",
    "KINDS",
    "Picture",
    "Recipe",
    "draw",
    "figure",
    "prepare",
    "read_recipe",
    "recipe_sources",
    "remake",
]
