"""What a map is asked to show: a view with its data loaded and its names checked."""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import strategies
from explorer import data
from explorer.data import Source, Table
from explorer.figures.drawing.arrangement import check_panel_count
from explorer.figures.kinds.content import Progress
from explorer.maps import Repetitions
from explorer.settings import UserError, View
from explorer.settings.errors import quote

MOST_CELLS = 40_000_000


@dataclass(frozen=True, eq=False)
class Request:
    """`sources` and `repetitions` go by the names in the view, which hold no folder.

    A strategy that fails is entered in `failures` and left out, and the others carry on.
    """

    view: View
    sources: dict[str, Source]
    repetitions: dict[str, Repetitions]
    animated: bool
    progress: Progress
    failures: dict[str, str] = field(default_factory=dict)

    def surviving(self, names: list[str]) -> list[str]:
        alive = [name for name in names if name not in self.failures]
        if not alive:
            raise UserError("\n".join(self.failures.values()))
        return alive

    def check_size(self, panels: int, frames: int = 1) -> None:
        check_panel_count(panels)
        cells = panels * frames * self.view.display.resolution**2
        if cells > MOST_CELLS:
            raise UserError(
                f"These maps would have {cells:,} cells together, and the limit is {MOST_CELLS:,}. "
                "Lower the resolution, or ask for fewer maps."
            )


def make_request(
    view: View,
    given: Mapping[str, Source],
    repetitions: Mapping[str, Repetitions],
    animated: bool,
    progress: Progress,
    tell: Callable[[str], None],
) -> Request:
    chosen = view.selection
    view = view.with_(
        strategies=[strategies.get(name).name for name in chosen.strategies],
        against=strategies.get(view.display.against).name,
    )
    items = [
        name
        for item in chosen.dataset
        for name in ([item] if item in given else data.expand([item]))
    ]
    sources: dict[str, Source] = {}
    done = {}
    for item in dict.fromkeys(items):
        source = given.get(item) or data.load(item, label=chosen.label, positive=chosen.positive)
        if source.name in sources:
            raise UserError(f"Two data sets are called {quote(source.name)}. Rename one file.")
        sources[source.name] = source
        if item in repetitions:
            done[source.name] = repetitions[item]
    for table in own_tables(sources).values():
        tell(table.note)
    if not own_tables(sources):
        view = view.with_(label=None, positive=None)
    strategies.warm_up()  # here, so that the workers do not each compile the kernels
    return Request(view.with_(dataset=list(sources)), sources, done, animated, progress)


def own_tables(sources: Mapping[str, Source]) -> dict[str, Table]:
    return {name: one for name, one in sources.items() if isinstance(one, Table) and one.own}


def table_hash(table: Table) -> str:
    """Covers all that a figure can show of a file, and nothing of how the file was saved."""
    return hashlib.sha256(ascii((table.digest, table.columns, table.classes)).encode()).hexdigest()
