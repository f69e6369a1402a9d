"""Timing a few rounds of the cells that may be slow, to say early how long a run will take."""

from collections.abc import Generator, Iterable
from dataclasses import dataclass, replace

from explorer.benchmark.jobs import Jobs
from explorer.benchmark.plan import Plan
from explorer.benchmark.results import Key
from explorer.benchmark.worker import Timing, time_cell
from explorer.trial import make_trial

# On a smaller set, the logistic model's first cells end soon enough to tell the time themselves.
MANY_ROWS = 2000
CAPS = (2000, 1000, 500, 200, 100, 50, 20)


@dataclass(frozen=True)
class Forecast:
    timings: dict[tuple[str, str], Timing]

    def cell_seconds(self, candidates: int | None) -> dict[tuple[str, str], float]:
        return {pair: timing.cell_seconds(candidates) for pair, timing in self.timings.items()}

    def share_left(self, candidates: int | None, cap: int) -> float:
        """The share of the work that remains with `cap` candidates."""
        now, capped = (sum(self.cell_seconds(count).values()) for count in (candidates, cap))
        return min(capped / now, 1.0) if now else 1.0

    def cap_for(self, candidates: int | None, share: float) -> int | None:
        """The most candidates that cut the work to this share, or to near the least that any do.

        None if no cap would take off a third.
        """
        shares = {cap: self.share_left(candidates, cap) for cap in CAPS}
        enough = min(max(share, 1.5 * min(shares.values())), 2 / 3)
        return next((cap for cap in CAPS if shares[cap] <= enough), None)


def make_forecast(jobs: Jobs, pairs: Iterable[tuple[str, str]]) -> Generator[None, None, Forecast]:
    """A pair that fails has no timing: its cells will say why."""
    plan, calls = jobs.plan, []
    slow = [pair for pair in pairs if _may_be_slow(plan, *pair)]
    for dataset in dict.fromkeys(dataset for dataset, _ in slow):
        trial = make_trial(plan.sources[dataset], plan.settings)
        halfway = replace(plan.settings, initial=len(trial.start) + trial.budget // 2)
        calls += [
            jobs.call(Key(dataset, name, 0), time_cell, trial.rounds(entry), settings=halfway)
            for name, entry in plan.strategies.items()
            if (dataset, name) in slow
        ]
    timings: dict[tuple[str, str], Timing] = {}
    for arrived in jobs.run(calls):
        timings |= {
            key[:2]: timing for key, timing in arrived.items() if isinstance(timing, Timing)
        }
        yield
    return Forecast(timings)


def _may_be_slow(plan: Plan, dataset: str, strategy: str) -> bool:
    one, model = plan.datasets[dataset], plan.strategies[strategy].model
    return one.rows * (len(one.classes) - 1) >= MANY_ROWS or not model.has_weights
