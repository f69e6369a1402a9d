"""One description of a view. Widgets, links, flags and recipes are spellings of these fields."""

from explorer.settings.edits import Edit
from explorer.settings.errors import UserError, unknown_name
from explorer.settings.mentions import as_flag, named, respelt
from explorer.settings.view import (
    BENCHMARK_BUDGET,
    BENCHMARK_STRATEGIES,
    LAYERS,
    MEASURES,
    OPTIONS,
    USUAL_STEP,
    Display,
    Reading,
    RunSettings,
    Selection,
    View,
    spell,
)

__all__ = [
    "BENCHMARK_BUDGET",
    "BENCHMARK_STRATEGIES",
    "LAYERS",
    "MEASURES",
    "OPTIONS",
    "USUAL_STEP",
    "Display",
    "Edit",
    "Reading",
    "RunSettings",
    "Selection",
    "UserError",
    "View",
    "as_flag",
    "named",
    "respelt",
    "spell",
    "unknown_name",
]
