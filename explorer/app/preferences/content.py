"""What the Preferences page shows: repetitions as they arrive, and their maps. No drawing."""

import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from threading import Lock
from typing import Any

from explorer.app.state.link import Correction, Link
from explorer.benchmark import BASELINE
from explorer.data import Source
from explorer.figures.kinds.learning_curves import LearningCurves
from explorer.maps import (
    Grid,
    Repeater,
    Repetitions,
    data_outline,
    difference_map,
    likeness,
    preference_map,
    smoothing_for,
)
from explorer.maps.grid import Floats
from explorer.trial import default_measure, entry, make_trial
from explorer.wording import counted

# Making maps takes at most a fifth of the time, and they change slowly enough to be watched.
PATIENCE = 4
SHORTEST_PAUSE_SECONDS = 0.5


@dataclass(frozen=True, eq=False)
class PreferencesContent:
    """`shades` and `values` lack a strategy that failed, or ended before the rounds that count.

    The colour scale ends at `peak`, and `queries` is how many a run makes.
    """

    link: Link
    source: Source
    repetitions: Repetitions
    queries: int
    grid: Grid
    shades: dict[str, Floats]
    values: dict[str, Floats]
    peak: float
    remarks: dict[str, str]
    outline: dict[int, list[Floats]]
    learning: LearningCurves
    likeness: tuple[list[str], Floats] | None


def shown_strategies(link: Link) -> list[str]:
    """A strategy minus itself is nothing, so it has no panel unless it is alone."""
    others = [name for name in link.panels if name != link["against"]]
    return others if link.maps == "difference" and others else list(link.panels)


class LatestRepetitions:
    """Keeps each strategy's repetitions for as long as the data and the run's settings stay."""

    def __init__(self) -> None:
        self._latest: tuple[object, SetRepetitions] | None = None

    def contents(
        self, source: Source, link: Link, **listeners: Any
    ) -> Iterator[PreferencesContent | Repetitions | Correction]:
        """Between two contents come the bare repetitions, to show the progress."""
        key, latest = (source, link.view.run.unedited(), link["measure"]), self._latest
        if latest is None or latest[0] != key:
            latest = self._latest = key, SetRepetitions(source, link)
        made, (first, last) = link.count_rounds(latest[1].queries), link["rounds"] or (1, 1)
        if last <= made:
            yield from latest[1].contents(link, **listeners)
        else:
            rounds = (first, made) if first <= made else None
            problem = f"A run has {counted(made, 'round')}, so the range that counts was changed."
            yield Correction(link.with_(rounds=rounds), [problem])


class SetRepetitions:
    def __init__(self, source: Source, link: Link) -> None:
        settings, self._source = link.view.run.unedited(), source
        self.queries = make_trial(source, settings).budget
        self._repeater = Repeater(source, settings, link["measure"] or default_measure([source]))
        self._outline: dict[int, list[Floats]] = {}
        # A cancelled request may still be waiting for its last batch.
        self._turn = Lock()

    def contents(self, link: Link, **listeners: Any) -> Iterator[PreferencesContent | Repetitions]:
        subtracted = [link["against"]] * (link.maps == "difference")
        names, due = list(dict.fromkeys([*link.entries, BASELINE, *subtracted])), 0.0
        coming = self._repeater.repeat(names, link["repetitions"], **listeners)
        with self._turn, closing(coming):
            for repetitions in coming:
                began = time.perf_counter()
                if repetitions.done < repetitions.wanted and began < due:
                    yield repetitions
                    continue
                content = self._content(link, repetitions)
                now = time.perf_counter()
                due = now + max(PATIENCE * (now - began), SHORTEST_PAUSE_SECONDS)
                yield content

    def _content(self, link: Link, repetitions: Repetitions) -> PreferencesContent:
        display = link.view.display
        if link.maps == "difference":
            display = replace(display, against=entry(display.against, link.view.run).name)
        wanted = dict.fromkeys([*link.entries, BASELINE])
        compared = [name for name in wanted if name in repetitions.queries]
        first = (link["rounds"] or [1])[0]
        # In larger batches a run has fewer rounds.
        ended = {name for name, counts in repetitions.counts.items() if len(counts) <= first}
        maps = {n: preference_map(repetitions, n, display) for n in compared if n not in ended}
        if link.maps == "difference" and display.against in ended:
            ended = set(compared)
        shown = [name for name in shown_strategies(link) if name in maps.keys() - ended]
        remarks = dict.fromkeys(ended, f"The budget is spent before round {first}.")
        if link.maps == "difference":
            gaps = {name: difference_map(repetitions, name, display) for name in shown}
            peak = max((gap.peak for gap in gaps.values()), default=0)
            remarks |= {name: gap.remark for name, gap in gaps.items()}
            values = {name: gap.difference for name, gap in gaps.items()}
            shades = {name: gap.shades(peak) for name, gap in gaps.items()}
        else:
            values = {name: maps[name].density for name in shown}
            peak = max((maps[name].peak for name in shown), default=0)
            shades = {name: maps[name].shades(peak) for name in shown}
        self._outline = self._outline or data_outline(repetitions)
        return PreferencesContent(
            link=link,
            source=self._source,
            repetitions=repetitions,
            queries=self.queries,
            grid=smoothing_for(repetitions, display).grid,
            shades=shades,
            values=values,
            peak=peak,
            remarks=remarks,
            outline=self._outline,
            learning=LearningCurves.of_runs(link.dataset, repetitions, compared).as_shown(display),
            likeness=likeness(list(maps.values())) if len(maps) > 1 else None,
        )
