"""The repetitions behind a figure of many runs."""

from collections import deque
from collections.abc import Sequence
from contextlib import closing

from explorer import maps
from explorer.figures.kinds.request import Request
from explorer.maps import Repetitions
from explorer.wording import counted, listed

BySet = dict[str, Repetitions]


def repeated(request: Request, names: Sequence[str], measure: str | None = None) -> BySet:
    """Those that were handed over are taken as far as they have got. Curves need a `measure`."""
    done = {}
    for index, dataset in enumerate(request.sources):
        alive, runs = request.surviving(list(names)), request.repetitions.get(dataset)
        if runs is None or not _serves(runs, alive, measure):
            runs = _repeat(request.part(index, len(request.sources)), dataset, alive, measure)
        elif runs.done < runs.wanted:
            request.tell(f"Only {runs.done:,} of {runs.wanted:,} repetitions had finished.")
        request.failures.update({n: runs.failures[n] for n in alive if n in runs.failures})
        done[dataset] = request.repetitions[dataset] = runs
    return done


def settled(done: BySet, names: Sequence[str]) -> dict[str, object]:
    """Synthetic and real sets have different defaults, which one number cannot stand for."""
    counts = {runs.done for runs in done.values()}
    return {"strategies": names} | ({"repetitions": counts.pop()} if len(counts) == 1 else {})


def sizes_in_words(done: BySet) -> str:
    sets_by_size: dict[str, list[str]] = {}
    for dataset, runs in done.items():
        queries = next(iter(runs.queries.values())).shape[1]
        size = f"{counted(runs.done, 'repetition')} of {counted(queries, 'query', 'queries')}"
        sets_by_size.setdefault(size, []).append(dataset)
    several = len(sets_by_size) > 1
    return listed(size + f" on {listed(sets)}" * several for size, sets in sets_by_size.items())


def _serves(runs: Repetitions, names: Sequence[str], measure: str | None) -> bool:
    return set(names) <= {*runs.queries, *runs.failures} and measure in (None, runs.measure)


def _repeat(request: Request, dataset: str, names: list[str], measure: str | None) -> Repetitions:
    def progress(done: float, wanted: int) -> None:
        request.progress(f"{dataset}: {int(done):,} of {wanted:,} repetitions", done, wanted)

    source, view = request.sources[dataset], request.view
    count = view.selection.repetitions
    coming = maps.repeat(
        source, view.run, names, count, measure=measure, progress=progress, tell=request.tell
    )
    with closing(coming):
        return deque(coming, maxlen=1).pop()
