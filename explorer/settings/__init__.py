"""One description of a view. Widgets, links, flags and recipes are spellings of these fields."""

from explorer.settings.edits import Edit
from explorer.settings.errors import UserError, unknown_name
from explorer.settings.view import (
    BENCHMARK_BUDGET,
    BENCHMARK_STRATEGIES,
    LAYERS,
    OPTIONS,
    USUAL_STEP,
    Display,
    RunSettings,
    Selection,
    View,
    spell,
)

__all__ = [
    "BENCHMARK_BUDGET",
    "BENCHMARK_STRATEGIES",
    "LAYERS",
    "OPTIONS",
    "USUAL_STEP",
    "Display",
    "Edit",
    "RunSettings",
    "Selection",
    "UserError",
    "View",
    "spell",
    "unknown_name",
]
