"""Workers on this machine."""

from concurrent.futures import Future

from explorer.benchmark.worker import Job, Outcome, run_job
from explorer.workers import Workers


class LocalWorkers:
    def __init__(self, jobs: int) -> None:
        self._jobs, self._workers = jobs, Workers(jobs)

    def slots(self) -> int:
        return self._jobs

    def submit(self, job: Job) -> Future[Outcome]:
        return self._workers.submit(run_job, job)

    def outcome(self, future: Future[Outcome]) -> Outcome:
        return future.result()

    def close(self) -> None:
        self._workers.close()
