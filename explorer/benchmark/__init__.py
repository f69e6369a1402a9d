"""The benchmark: sets × strategies × trials, kept in one resumable file, and their summary."""

from explorer.benchmark.narrowing import narrowed
from explorer.benchmark.plan import BENCHMARK_SETTINGS, Plan, make_plan
from explorer.benchmark.progress import Progress
from explorer.benchmark.results import Cell, Dataset, Key, Results
from explorer.benchmark.results_file import load_results, read_results
from explorer.benchmark.runner import run_plan
from explorer.benchmark.statistics import SIGNIFICANCE, Difference, Ranking
from explorer.benchmark.summary import (
    BASELINE,
    ORIGINALS,
    Curve,
    Record,
    SetSummary,
    Summary,
    summarise,
)

__all__ = [
    "BASELINE",
    "BENCHMARK_SETTINGS",
    "ORIGINALS",
    "SIGNIFICANCE",
    "Cell",
    "Curve",
    "Dataset",
    "Difference",
    "Key",
    "Plan",
    "Progress",
    "Ranking",
    "Record",
    "Results",
    "SetSummary",
    "Summary",
    "load_results",
    "make_plan",
    "narrowed",
    "read_results",
    "run_plan",
    "summarise",
]
