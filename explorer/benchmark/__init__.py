"""The benchmark: sets × strategies × trials, kept in one resumable file, and their summary."""

from explorer.benchmark.in_memory import compare
from explorer.benchmark.narrowing import narrowed
from explorer.benchmark.plan import BASELINE, BENCHMARK_SETTINGS, Plan, make_plan
from explorer.benchmark.progress import Progress
from explorer.benchmark.results import Cell, Dataset, Key, Results
from explorer.benchmark.results_file import load_results, read_results
from explorer.benchmark.runner import run_plan
from explorer.benchmark.set_summary import Curve, SetSummary
from explorer.benchmark.statistics import SIGNIFICANCE, Difference, Ranking
from explorer.benchmark.summary import ORIGINALS, Record, Summary, summarise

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
    "compare",
    "load_results",
    "make_plan",
    "narrowed",
    "read_results",
    "run_plan",
    "summarise",
]
