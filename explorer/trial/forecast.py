"""Timing slow runs with few candidates, to say early how long many will take."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import strategies
from explorer.progress import duration
from explorer.settings import named
from explorer.trial.curve import steps, trace_of
from explorer.trial.trial import Trial

# Work that takes longer is announced, with what would shorten it.
LONG_SECONDS = 600
CAPS = (2000, 1000, 500, 200, 100, 50, 20)
# A run that takes this long is not timed with more candidates, and one of twice that is cut short.
ENOUGH_SECONDS = 0.6


@dataclass(frozen=True)
class Timing:
    """The seconds that a run takes, for some numbers of candidates from its pool."""

    pool: int
    seconds: dict[int, float]

    def run_seconds(self, candidates: int | None) -> float:
        """On the line through the two nearest timings."""
        wanted, timed = min(candidates or self.pool, self.pool), list(self.seconds.items())
        reach = max(2, 1 + sum(count < wanted for count, _ in timed))
        nearest = timed[:reach][-2:]
        (few, quick), (many, slow) = nearest[0] if len(nearest) > 1 else (0, 0.0), nearest[-1]
        slope = max(slow - quick, 0) / (many - few)
        return max(slow + slope * (wanted - many), quick)


@dataclass(frozen=True)
class Forecast:
    """`timings` go by data set and strategy."""

    timings: dict[tuple[str, str], Timing]

    def run_seconds(self, candidates: int | None) -> dict[tuple[str, str], float]:
        return {pair: timing.run_seconds(candidates) for pair, timing in self.timings.items()}

    def share_left(self, candidates: int | None, cap: int) -> float:
        """The share of the work that remains with `cap` candidates."""
        now, capped = (sum(self.run_seconds(count).values()) for count in (candidates, cap))
        return min(capped / now, 1.0) if now else 1.0

    def cap_for(self, candidates: int | None, share: float) -> int | None:
        """The most candidates that cut the work to this share, or to near the least that any do.

        None if no cap would take off a third.
        """
        shares = {cap: self.share_left(candidates, cap) for cap in CAPS}
        enough = min(max(share, 1.2 * min(shares.values())), 2 / 3)
        return next((cap for cap in CAPS if shares[cap] <= enough), None)

    def notice(self, seconds: float, candidates: int | None, fewer: str, share: float) -> str:
        """Advises a cap, or else the setting `fewer`, which leaves this `share` of the work."""
        words, cure = f"This will take about {duration(seconds)}.", fewer
        if cap := self.cap_for(candidates, LONG_SECONDS / seconds):
            cure, share = named("candidates", cap), self.share_left(candidates, cap)
        return words + f" {cure} would cut that to about {duration(share * seconds)}." * bool(cure)


def time_run(trial: Trial, strategy: strategies.Strategy, measures: Sequence[str]) -> Timing:
    """In a worker. Whole runs are timed where possible, since rounds differ tenfold in cost."""
    pool = len(trial.y) - len(trial.start)
    most = min(trial.settings.candidates or pool, pool)
    timed: dict[int, float] = {}
    count, growth = (2, 4) if strategy.is_slow else (32, 8)
    count = min(max(count, strategy.batch), most)
    wall, cpu = time.perf_counter(), time.thread_time()
    while most not in timed:
        capped = replace(trial, settings=replace(trial.settings, candidates=count))
        timed[count], count = _cpu_seconds(capped, strategy, measures), min(growth * count, most)
        # It takes two timings to tell the cost of the fits from that of the candidates.
        is_quick = Timing(pool, timed).run_seconds(most) < 4 * ENOUGH_SECONDS
        if len(timed) > 1 and (is_quick or max(timed.values()) > ENOUGH_SECONDS):
            break
    crowding = (time.perf_counter() - wall) / max(time.thread_time() - cpu, 1e-3)
    return Timing(pool, {count: crowding * seconds for count, seconds in timed.items()})


def _cpu_seconds(trial: Trial, strategy: strategies.Strategy, measures: Sequence[str]) -> float:
    marks = [time.thread_time()]

    def states() -> Iterable[strategies.State]:
        for state in steps(trial, strategy):
            yield state
            marks.append(time.thread_time())
            if len(marks) > 2 and marks[-1] - marks[0] > 2 * ENOUGH_SECONDS:
                return

    trace_of(trial, states(), measures)
    # The start's fit may include importing the model.
    return (marks[-1] - marks[1]) * trial.rounds(strategy) / (len(marks) - 2)
