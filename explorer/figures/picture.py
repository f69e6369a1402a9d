"""From settings to a picture. The command line, the app and Python all come this way."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from os import PathLike
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from explorer.figures.files import destination, formats
from explorer.figures.files.recipe import Recipe
from explorer.figures.kinds import KINDS, STILL_FORMATS, kind_name
from explorer.figures.kinds.content import Content, Listener
from explorer.saving import write_whole
from explorer.settings import UserError, View, named
from explorer.spreadsheet import csv_text
from explorer.wording import listed

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from explorer.benchmark import Results
    from explorer.data import Source
    from explorer.maps import Repetitions

# On a screen, text of 8 points wants to be half as large again.
SCREEN_DOTS_PER_INCH = 140


def _silent(*_: object) -> None:
    pass


@dataclass(frozen=True, eq=False, repr=False)
class Picture:
    """A computed figure, which a notebook displays.

    Attributes
    ----------
    caption : str
        What the figure shows, and how it was computed.
    notes : tuple of str
        How a table was read, and whatever is unfinished.
    failures : dict
        The message of each strategy that had to be left out.
    """

    recipe: Recipe
    content: Content
    notes: tuple[str, ...]
    failures: dict[str, str]
    paths: Mapping[str, str | Path]
    format: str
    again: Callable[..., "Picture"]
    progress: Listener = _silent

    @property
    def caption(self) -> str:
        return self.content.caption

    def command(self, output: str = "figure.pdf", plugins: Sequence[str | Path] = ()) -> str:
        """The line for this system's shell that makes the figure, as the file `output`."""
        return self.recipe.command(output, plugins, self.paths)

    def figure(self) -> "Figure":
        """A new matplotlib figure. Of an animation, it is the last frame."""
        return self.content.frames[-1].figure()

    def csv(self) -> str:
        """The numbers behind the figure."""
        return csv_text(self.content.columns, self.content.rows())

    def in_format(self, format: str) -> "Picture":
        """Computed again if one of the two formats moves, and so has other steps."""
        if format == self.format or {format, self.format} <= set(STILL_FORMATS):
            return self
        other = self.again(format=format, progress=self.progress)
        if failed := other.failures.keys() - self.failures.keys():
            raise UserError("\n".join(other.failures[name] for name in sorted(failed)))
        return other

    def to_bytes(self, format: str) -> bytes:
        """The file, with its recipe inside, as pdf, svg, png, gif or html."""
        from explorer.figures.files import rendering

        format = formats.format_name(format)
        picture = self.in_format(format)
        content, recipe = picture.content, picture.recipe.to_json()
        if format == "html":  # by name, as HoloViews stands above this package
            return resolve_name("explorer.plots.page:page")(picture)
        if format == "gif":
            return rendering.animation(content.frames, recipe, self.progress)
        return rendering.still(picture.figure(), format, recipe)

    def save(self, path: str | Path, data_out: str | Path | None = None) -> None:
        """Write the figure. Only an earlier export is ever replaced.

        Parameters
        ----------
        path : str or Path
            Its ending gives the format: .pdf, .svg, .png, .html, or .gif for a run.
        data_out : str or Path, optional
            A .csv file for the numbers behind the figure.

        Examples
        --------
        >>> prefmap.figure("score", strategies=["ueer"]).save("ueer.pdf", data_out="ueer.csv")
        """
        files = {destination.for_figure(path): self.to_bytes(formats.format_of(path))}
        if data_out is not None:
            files[destination.for_numbers(data_out)] = self.csv().encode()
        write_whole(files)

    def __repr__(self) -> str:
        return f"<Picture: {self.caption}>"

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        from explorer.figures.files.rendering import still

        figure = self.figure()
        image = still(figure, "png", self.recipe.to_json(), dpi=2 * SCREEN_DOTS_PER_INCH)
        return image, {"width": round(figure.get_figwidth() * SCREEN_DOTS_PER_INCH)}


def prepare(
    kind: str,
    view: View | None = None,
    *,
    sources: "Mapping[str, Source] | None" = None,
    finished: "Mapping[str, Repetitions] | Results | None" = None,
    results: Any = None,
    paths: Mapping[str, str | Path] | None = None,
    format: str = "pdf",
    progress: Listener = _silent,
    tell: Callable[[str], None] = _silent,
    **settings: Any,
) -> Picture:
    """Compute a figure of `view`, changed by `settings` such as `strategies="eer,ueer"`.

    `sources` and `finished` hand over what is loaded or computed already, and `paths` where such
    a table lies, under the view's names for the data sets. `results` is a benchmark or its file.
    `progress(line, done, total)` hears of long work, and `tell` of each note as it arises.
    """
    kind, format = kind_name(kind), formats.format_name(format)
    _check_arguments(kind, format, results)

    from explorer.figures.drawing.text import unprintable

    notes: list[str] = []

    def note(sentence: str) -> None:
        notes.append(sentence)
        tell(sentence)

    handed: dict[str, Any]
    if results is None:
        import strategies
        from explorer.figures.kinds.request import Request, own_tables, resolved

        sources = sources or {}
        view, loaded, files = resolved(kind, view or View(), settings, sources)
        for table in own_tables(loaded).values():
            note(table.note)
        strategies.warm_up()  # here, so that the workers do not each compile the kernels
        given = finished if isinstance(finished, Mapping) else {}
        runs = {sources[name].name if name in sources else name: given[name] for name in given}
        request = Request(view, loaded, runs, format, progress, note)
        content, failures = KINDS[kind].build(request), request.failures
        recipe = Recipe.of_runs(kind, view.with_(**content.settled), loaded)
        handed = {"view": view, "sources": loaded, "finished": runs}
        paths = {**files, **(paths or {})}
    else:
        from explorer.benchmark import read_results
        from explorer.figures.kinds.stored import from_results, results_hash

        if hasattr(results, "results"):  # what bench returns
            own = {"measure": results.measure, "rename": results.rename}
            settings = {name: value for name, value in own.items() if value} | settings
            results, finished = results.path, results.results
        assert not isinstance(finished, Mapping)
        whole = finished or read_results(Path(results).expanduser())
        content, view, stored = from_results(kind, whole, view, settings, note)
        recipe = Recipe(kind, view, {Path(results).name: results_hash(stored)})
        handed = {"view": recipe.view, "results": results, "finished": stored}
        failures, paths = {}, {Path(results).name: results}
    if missing := unprintable(content.caption):
        note(f"No installed font has the characters {missing}, so the figure shows boxes for them.")
    recipe = replace(recipe, view=recipe.view.with_(width=content.frames[0].width))
    again = partial(prepare, kind, **handed)
    return Picture(recipe, content, tuple(notes), failures, paths, format, again, progress)


def _check_arguments(kind: str, format: str, results: object) -> None:
    if format not in KINDS[kind].formats:
        able = listed(name for name in KINDS if format in KINDS[name].formats)
        raise UserError(f"Only {able} make a .{format} file. Save {kind} as PDF, SVG or PNG.")
    if KINDS[kind].from_results and not (
        isinstance(results, str | PathLike) or hasattr(results, "results")
    ):
        raise UserError(
            f"{kind} needs a benchmark: give its file with {named('results')}."
            + " Or choose mean-curves, which runs the strategies itself." * (kind == "curves")
        )
    if not KINDS[kind].from_results and results is not None:
        raise UserError(f"{kind} runs the strategies itself. Drop {named('results')}.")
