"""Running a plan's missing cells and storing each as it finishes."""

import pickle
import time
from collections import Counter, deque
from collections.abc import Generator, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import closing
from importlib.metadata import version
from os import PathLike
from pathlib import Path

from joblib import cpu_count

import strategies
from explorer.benchmark.cluster import ClusterWorkers
from explorer.benchmark.local import LocalWorkers
from explorer.benchmark.plan import Plan
from explorer.benchmark.progress import Progress, Tally
from explorer.benchmark.recorder import Recorder
from explorer.benchmark.results import Cell, Key
from explorer.benchmark.worker import Job, Outcome, pack
from explorer.workers import WorkerDied

REPORT_SECONDS = 0.25
# A first death may be someone else's doing. A second is put down to the cell.
MOST_DEATHS = 2


def run_plan(
    plan: Plan, path: str | PathLike[str], *, jobs: int | None = None, scheduler: str | None = None
) -> Generator[Progress, None, None]:
    """Run what the file lacks, failed cells included, and yield the progress every quarter second.

    The file exists from the first yield. Closing the generator stops the workers at once.
    """
    workers = LocalWorkers(jobs or cpu_count()) if scheduler is None else ClusterWorkers(scheduler)
    with closing(workers), closing(Recorder(Path(path), plan)) as recorder:
        stored = recorder.finished()
        tally = Tally(plan, stored, recorder.notes)
        yield (start := tally.progress(workers.slots()))
        if scheduler is None and start.done < start.total:
            strategies.warm_up()  # here, so that the workers do not each compile the kernels

        def missing() -> Iterator[Key]:
            for key in plan.cells():
                if key in stored:
                    continue
                if recorder.holds(key):  # by another run on the same file
                    tally.skip(key)
                else:
                    yield key

        dispatcher = _Dispatcher(plan, workers, missing())
        reported = time.monotonic()
        while dispatcher.has_work():
            if outcomes := dispatcher.collect():
                recorder.store(outcomes)
            for key, outcome in outcomes.items():
                tally.add(key, outcome.cpu_seconds if isinstance(outcome, Cell) else None)
            if time.monotonic() - reported >= REPORT_SECONDS:
                yield tally.progress(workers.slots())
                reported = time.monotonic()
        yield tally.progress(workers.slots())


class _Dispatcher:
    """Keeps every worker busy, and sends again the jobs that come back undone."""

    def __init__(
        self, plan: Plan, workers: LocalWorkers | ClusterWorkers, keys: Iterator[Key]
    ) -> None:
        self._plan, self._workers, self._keys = plan, workers, keys
        self._version = version("prefmap")
        self._strategies = {name: pack(s) for name, s in plan.strategies.items()}
        self._running: dict[Future[Outcome], Key] = {}
        self._again: deque[Key] = deque()
        self._deaths: Counter[Key] = Counter()
        self._next = next(keys, None)

    def has_work(self) -> bool:
        return bool(self._next or self._again or self._running)

    def collect(self) -> dict[Key, Cell | str]:
        """Wait a moment for cells. Their workers have new jobs by the time this returns."""
        self._fill()
        if not self._running:  # a cluster without workers, so far
            time.sleep(REPORT_SECONDS)
        outcomes: dict[Key, Cell | str] = {}
        for future in wait(self._running, REPORT_SECONDS, FIRST_COMPLETED).done:
            key = self._running.pop(future)
            try:
                outcome = self._workers.outcome(future)
            except WorkerDied:
                self._deaths[key] += 1
                died = "Its worker died each time, by a crash or for lack of memory."
                outcome = died if self._deaths[key] >= MOST_DEATHS else None
            if outcome is None:
                self._again.append(key)
            else:
                outcomes[key] = outcome
        self._fill()
        return outcomes

    def _fill(self) -> None:
        while len(self._running) < self._workers.slots():
            if self._again:
                self._submit(self._again.popleft(), with_source=True)
            elif self._next:
                self._submit(self._next, with_source=False)
                self._next = next(self._keys, None)
            else:
                return

    def _submit(self, key: Key, *, with_source: bool) -> None:
        plan, dataset = self._plan, self._plan.datasets[key.dataset]
        job = Job(
            version=self._version,
            settings=plan.settings,
            trial=key.trial,
            strategy=self._strategies[key.strategy],
            source_key=f"{dataset.kind}/{dataset.name}/{dataset.digest}",
            source=pickle.dumps(plan.sources[key.dataset]) if with_source else None,
        )
        self._running[self._workers.submit(job)] = key
