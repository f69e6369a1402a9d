"""How far repetitions have come, where one run may take minutes and another a moment."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from statistics import fmean
from time import monotonic

from explorer.settings import RunSettings, named
from explorer.trial.forecast import LONG_SECONDS, Forecast

FEW_REPETITIONS = 10


class Clock:
    """Unless it is started, it counts all runs alike."""

    def __init__(self, settings: RunSettings, count: int, tell: Callable[[str], None]) -> None:
        self._candidates, self._count, self._tell = settings.candidates, count, tell
        self._forecast, self._workers, self._told = Forecast({}), 0, False
        self._measured: dict[str, list[float]] = defaultdict(list)
        self._done, self._then = 0.0, monotonic()

    def start(self, forecast: Forecast, workers: int) -> None:
        self._forecast, self._workers = forecast, workers

    def record(self, names: Iterable[str], seconds: float) -> None:
        for name in names:
            self._measured[name].append(seconds)

    def done(self, finished: Mapping[str, int]) -> float:
        """In repetitions, given each strategy's finished runs. It moves on between two of them."""
        timed = self._forecast.run_seconds(self._candidates)
        costs = {name: cost for (_, name), cost in timed.items()}
        costs |= {name: fmean(seconds) for name, seconds in self._measured.items()}
        unfinished = {name for name, runs in finished.items() if runs < self._count}
        whole = sum(costs.get(name, 0) for name in finished)
        if not (self._workers and unfinished):
            return fmean(finished.values() or [self._count])
        if not whole or unfinished - costs.keys():
            return min(finished.values())
        ended = sum(costs.get(name, 0) * runs for name, runs in finished.items()) / whole
        passed, self._then = monotonic() - self._then, monotonic()
        # Each worker may be near the end of the dearest run, but no further.
        most = min(ended + self._workers * max(costs.values()) / whole, self._count - 0.01)
        self._done = min(max(self._done + passed * self._workers / whole, ended), most)
        self._announce((self._count - self._done) * whole / self._workers)
        return self._done

    def _announce(self, seconds: float) -> None:
        if seconds > LONG_SECONDS and not self._told:
            self._told, fewer = True, max(self._count // 10, FEW_REPETITIONS)
            cure = named("repetitions", fewer) if 2 * fewer <= self._count else ""
            self._tell(self._forecast.notice(seconds, self._candidates, cure, fewer / self._count))
