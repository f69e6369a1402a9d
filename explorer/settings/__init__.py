"""One description of a view. Widgets, links, flags and recipes are spellings of these fields."""

from explorer.settings.edits import Edit
from explorer.settings.errors import UserError, check_keywords, quote, unknown_name
from explorer.settings.mentions import as_flag, named, respelt
from explorer.settings.view import (
    BENCHMARK_BUDGET,
    BENCHMARK_STRATEGIES,
    LAYERS,
    MEASURES,
    OPTIONS,
    TABLE_SETTINGS,
    TRIAL_SETTINGS,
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
    "TABLE_SETTINGS",
    "TRIAL_SETTINGS",
    "USUAL_STEP",
    "Display",
    "Edit",
    "Reading",
    "RunSettings",
    "Selection",
    "UserError",
    "View",
    "as_flag",
    "check_keywords",
    "named",
    "quote",
    "respelt",
    "spell",
    "unknown_name",
]
