"""Maps as plain results. The app and the figures only draw them."""

from explorer.maps.boundaries import reference_boundary
from explorer.maps.difference import DifferenceMap, difference_map
from explorer.maps.explanation import Explanation, explain
from explorer.maps.grid import Grid
from explorer.maps.preference import (
    PreferenceMap,
    data_outline,
    likeness,
    preference_map,
    round_weights,
    sample_runs,
    smoothing_for,
)
from explorer.maps.repetitions import Repeater, Repetitions, repeat
from explorer.maps.score import YOU, ScoreMap, model_map, score_map, score_maps

__all__ = [
    "YOU",
    "DifferenceMap",
    "Explanation",
    "Grid",
    "PreferenceMap",
    "Repeater",
    "Repetitions",
    "ScoreMap",
    "data_outline",
    "difference_map",
    "explain",
    "likeness",
    "model_map",
    "preference_map",
    "reference_boundary",
    "repeat",
    "round_weights",
    "sample_runs",
    "score_map",
    "score_maps",
    "smoothing_for",
]
