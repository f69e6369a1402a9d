"""From settings to a picture. The command line, the app and Python all come this way."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from explorer.figures.files import destination, formats
from explorer.figures.files.recipe import Recipe
from explorer.figures.kinds import KINDS, kind_name
from explorer.figures.kinds.content import Content, Progress
from explorer.settings import OPTIONS, UserError, View
from explorer.spreadsheet import csv_text

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from explorer.data import Source
    from explorer.maps import Repetitions


def _silent(*_: object) -> None:
    pass


@dataclass(frozen=True, eq=False)
class Picture:
    """A computed figure. `failures` has the message of each strategy that had to be left out."""

    recipe: Recipe
    content: Content
    notes: tuple[str, ...]
    failures: dict[str, str]
    progress: Progress

    @property
    def caption(self) -> str:
        return self.content.caption

    def command(self, output: str = "figure.pdf", plugins: Sequence[str | Path] = ()) -> str:
        """The line for a POSIX shell that makes this figure."""
        return self.recipe.command(output, plugins)

    def figure(self) -> "Figure":
        """A new matplotlib figure. Of an animation, it is the last frame."""
        return self.content.frames[-1].figure()

    def csv(self) -> str:
        return csv_text(self.content.columns, self.content.rows())

    def to_bytes(self, format: str) -> bytes:
        """The file, with its recipe inside."""
        from explorer.figures.files import rendering

        if formats.format_name(format) == "gif":
            return rendering.animation(self.content.frames, self.recipe.to_json(), self.progress)
        return rendering.still(self.figure(), formats.format_name(format), self.recipe.to_json())

    def save(self, path: str | Path, data_out: str | Path | None = None) -> None:
        """Write the figure, and its numbers. Only an earlier export is ever replaced."""
        files = {destination.for_figure(path): self.to_bytes(formats.format_of(path))}
        if data_out is not None:
            files[destination.for_numbers(data_out)] = self.csv().encode()
        destination.write_whole(files)


def prepare(
    kind: str,
    view: View | None = None,
    *,
    sources: "Mapping[str, Source] | None" = None,
    finished: "Mapping[str, Repetitions] | None" = None,
    results: str | Path | None = None,
    balanced: bool = False,
    animated: bool = False,
    progress: Progress = _silent,
    tell: Callable[[str], None] = _silent,
    **settings: Any,
) -> Picture:
    """Compute a figure of `view`, changed by `settings` such as `strategies="eer,ueer"`.

    `sources` and `finished` hand over what is loaded or computed already, under the view's
    names for the data sets. `results` is the benchmark file behind curves, ranks and cost.
    `progress(what, done, total)` hears of long work, and `tell` of each note as it arises.
    """
    kind, changed = kind_name(kind), (view or View()).with_(**settings)
    if animated and not KINDS[kind].animates:
        moving = " and ".join(name for name in KINDS if KINDS[name].animates)
        raise UserError(f"Only {moving} make a GIF. Save {kind} as PDF, SVG or PNG.")
    if KINDS[kind].from_results and results is None:
        raise UserError(f"{kind} needs --results FILE, which 'prefmap bench --out FILE' makes.")
    if not KINDS[kind].from_results and (results is not None or balanced):
        raise UserError(f"{kind} runs the strategies itself. Drop --results and --balanced.")

    from explorer.figures.drawing.text import unprintable

    notes: list[str] = []

    def note(sentence: str) -> None:
        notes.append(sentence)
        tell(sentence)

    failures: dict[str, str] = {}
    if results is None:
        from explorer.data import NO_OWN_FILE
        from explorer.figures.kinds.request import make_request

        used = View().with_(
            **{name: changed[name] for name in OPTIONS if name in KINDS[kind].settings}
        )
        request = make_request(used, sources or {}, finished or {}, animated, progress, note)
        if any(settings.get(name) and not request.view[name] for name in ("label", "positive")):
            raise UserError(NO_OWN_FILE)
        content, failures = KINDS[kind].build(request), request.failures
        recipe = Recipe.of_maps(kind, request.view.with_(**content.settled), request.sources)
    else:
        from explorer.benchmark import narrowed, read_results, summarise
        from explorer.figures.kinds.stored import results_hash, view_of

        file = Path(results).expanduser()
        stored = narrowed(read_results(file), view, settings)
        summary = summarise(stored, balanced=balanced)
        if not summary.sets:
            raise UserError(" ".join(["There is nothing to draw yet.", *summary.notes]))
        content = KINDS[kind].build(summary, changed.display.width)
        recipe = Recipe(kind, view_of(stored), {file.name: results_hash(stored)}, {}, balanced)
        for sentence in summary.notes:
            note(sentence)
    if missing := unprintable(content.caption):
        note(f"No installed font has the characters {missing}, so the figure shows boxes for them.")
    recipe = replace(recipe, view=recipe.view.with_(width=content.frames[0].width))
    return Picture(recipe, content, tuple(notes), failures, progress)


def draw(kind: str, view: View | None = None, *, ax: "Axes | None" = None, **more: Any) -> "Figure":
    """The matplotlib figure for the arguments of `prepare`. A single panel can go into `ax`."""
    import warnings

    from explorer.figures.drawing.plate import Plate

    picture = prepare(kind, view, **more)
    for message in picture.failures.values():
        warnings.warn(f"{message} It is left out of the figure.", stacklevel=2)
    if ax is None:
        return picture.figure()
    plate = picture.content.frames[-1]
    if not isinstance(plate, Plate) or len(plate.panels) > 1:
        raise UserError("One Axes holds one map. Choose one data set, one strategy and one step.")
    return plate.draw_into(ax)
