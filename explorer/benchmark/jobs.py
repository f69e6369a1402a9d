"""Sending a plan's cells to workers."""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from importlib.metadata import version
from typing import Any

from explorer.benchmark.plan import Plan
from explorer.benchmark.results import CURVES, Key
from explorer.benchmark.worker import Job, pack, perform
from explorer.trial.forecast import Forecast, Timing, time_run
from explorer.workers import Call, Dispatcher, Parcel, Pool
from strategies.processes import WorkerDied

DIED = "Its worker died each time, by a crash or for lack of memory."
# On a smaller set, the logistic model's first cells end soon enough to tell the time themselves.
MANY_ROWS = 2000


class Jobs:
    def __init__(self, plan: Plan, pool: Pool) -> None:
        self.plan, self._version = plan, version("prefmap")
        self._parcels = {name: Parcel(source) for name, source in plan.sources.items()}
        self._packed = {name: pack(strategy) for name, strategy in plan.strategies.items()}
        self._dispatcher = Dispatcher[Key](pool, plan.need)

    def workers(self) -> int:
        return self._dispatcher.slots()

    def call(self, key: Key, work: Callable[..., Any], *arguments: Any) -> tuple[Key, Call]:
        """The call of `work(trial, strategy, *arguments)` for a cell."""
        strategy = self._packed[key.strategy]
        job = Job(self._version, self.plan.settings, key.trial, strategy)
        return key, Call(perform, self._parcels[key.dataset], (job, work, *arguments))

    def run(self, calls: Iterable[tuple[Key, Call]]) -> Generator[dict[Key, Any], None, None]:
        """What has arrived, every quarter second or sooner. An error arrives as text."""
        with closing(self._dispatcher.run(calls)) as arrivals:
            for arrived in arrivals:
                yield {k: DIED if isinstance(r, WorkerDied) else r for k, r in arrived.items()}


def forecasts(jobs: Jobs, pairs: Iterable[tuple[str, str]]) -> Iterator[Forecast]:
    """Ever more complete ones. A pair that fails has no timing: its cells will say why."""
    slow = (pair for pair in pairs if _may_be_slow(jobs.plan, *pair))
    calls = [jobs.call(Key(*pair, 0), time_run, list(CURVES)) for pair in slow]
    timings: dict[tuple[str, str], Timing] = {}
    for arrived in jobs.run(calls):
        timings |= {
            key[:2]: timing for key, timing in arrived.items() if isinstance(timing, Timing)
        }
        yield Forecast(dict(timings))


def _may_be_slow(plan: Plan, dataset: str, strategy: str) -> bool:
    one, model = plan.datasets[dataset], plan.strategies[strategy].model
    return one.rows * (len(one.classes) - 1) >= MANY_ROWS or not model.has_weights
