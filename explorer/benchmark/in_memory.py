"""A benchmark of one table for someone who waits for it. It leaves nothing on disk."""

from collections.abc import Generator
from contextlib import closing
from dataclasses import replace
from typing import Any

import strategies
from explorer.benchmark.jobs import Jobs, forecasts
from explorer.benchmark.plan import BENCHMARK_SETTINGS, Plan, make_plan
from explorer.benchmark.progress import FEW_TRIALS, Progress, Tally
from explorer.benchmark.recorder import Recorder
from explorer.benchmark.results import Results
from explorer.benchmark.runner import reports
from explorer.data import Source
from explorer.settings import BENCHMARK_STRATEGIES, RunSettings
from explorer.trial.forecast import Forecast
from strategies.processes import Workers

FIRST_ANSWER_SECONDS = 25


def compare(
    source: Source,
    names: Any = BENCHMARK_STRATEGIES,
    settings: RunSettings = BENCHMARK_SETTINGS,
    trials: int = 20,
) -> Generator[tuple[Progress, Results | None], None, None]:
    """Yield the progress, with results whenever more trials are whole. Closing it stops the work.

    The first results have five trials, or two if the wait grows long. Where five would be slow, the
    candidates are capped, as the results' settings then show.
    """
    plan = make_plan([source], names, settings, trials)
    with closing(Workers()) as pool:
        jobs, tally = Jobs(plan, pool), Tally(plan)
        yield tally.progress(jobs.workers()), None
        strategies.warm_up()
        for forecast in forecasts(jobs, plan.pairs()):
            tally.forecast = forecast
            yield tally.progress(jobs.workers()), None
        tally.plan = plan = _capped(plan, tally.forecast, jobs.workers())
        with closing(Recorder(None, plan)) as recorder:
            shown = 0
            for progress in reports(Jobs(plan, pool), recorder, tally):
                fewest = 2 if progress.seconds > FIRST_ANSWER_SECONDS else FEW_TRIALS
                wanted, results = max(shown + 1, min(fewest, plan.trials)), None
                if progress.done + progress.failed >= wanted * len(plan.strategies):
                    results = recorder.results()
                    whole = _whole_trials(plan, results)
                    results, shown = (results, whole) if whole >= wanted else (None, shown)
                yield progress, results


def _capped(plan: Plan, forecast: Forecast, workers: int) -> Plan:
    candidates = plan.settings.candidates
    seconds = (
        min(FEW_TRIALS, plan.trials) * sum(forecast.run_seconds(candidates).values()) / workers
    )
    if seconds > FIRST_ANSWER_SECONDS:
        candidates = forecast.cap_for(candidates, FIRST_ANSWER_SECONDS / seconds) or candidates
    return replace(plan, settings=replace(plan.settings, candidates=candidates))


def _whole_trials(plan: Plan, results: Results) -> int:
    ended = results.cells.keys() | results.failures.keys()
    return next((key.trial for key in plan.cells() if key not in ended), plan.trials)
