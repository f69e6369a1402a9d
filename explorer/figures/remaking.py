"""Making a figure again from the recipe in its file."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from explorer.figures.files.recipe import Recipe, read_recipe
from explorer.figures.kinds import KINDS, kind_name
from explorer.figures.picture import Picture, prepare
from explorer.settings import UserError
from explorer.settings.errors import quote

if TYPE_CHECKING:
    from explorer.data import Table


def remake(
    path: str | Path,
    kind: str | None = None,
    *,
    tell: Callable[[str], None] = lambda _: None,
    **changes: Any,
) -> Picture:
    """The figure in the file `path`, with `changes` to the arguments of `prepare`.

    A file that the recipe names must be as it was. One that the caller names need not be, and a
    note then says that it changed.
    """
    recipe = read_recipe(path)
    kind = kind_name(kind or recipe.kind)
    if KINDS[kind].from_results != KINDS[recipe.kind].from_results:
        raise UserError(f"The recipe is for {recipe.kind}, and cannot make {kind}. Drop --from.")
    _check_plugins(recipe, kind, changes)
    arguments: dict[str, Any] = {"balanced": recipe.balanced}
    if KINDS[kind].from_results:
        if "results" not in changes:
            arguments["results"] = _unchanged_results(recipe, Path(path))
    elif "dataset" not in changes:
        arguments["sources"] = recipe_sources(recipe, path)
        if changes.keys() & {"label", "positive"}:  # the same files, read in another way
            found = {name: str(_find(name, Path(path), "--dataset")) for name in recipe.files}
            arguments = {"dataset": [found.get(name, name) for name in recipe.view["dataset"]]}

    picture = prepare(kind, recipe.view, tell=tell, **arguments | changes)
    notes = _changes(recipe, picture.recipe)
    for sentence in notes:
        tell(sentence)
    return replace(picture, notes=(*picture.notes, *notes))


def recipe_sources(recipe: Recipe, figure: str | Path) -> "dict[str, Table]":
    """The user's own tables behind a map. A missing or changed file is an error."""
    from explorer import data
    from explorer.figures.kinds.request import table_hash

    if KINDS[recipe.kind].from_results:
        return {}
    chosen, tables = recipe.view.selection, {}
    for name in chosen.dataset:
        if name in recipe.files:
            file = _find(name, Path(figure), "--dataset")
            tables[name] = data.read_table(file, label=chosen.label, positive=chosen.positive)
            if table_hash(tables[name]) != recipe.files[name]:
                raise _changed(name, "--dataset")
        elif not data.is_named(name):  # a recipe never gets to choose a path
            raise UserError(f"The recipe names an unknown data set, {quote(name)}. Give --dataset.")
    return tables


def _unchanged_results(recipe: Recipe, figure: Path) -> Path:
    from explorer.benchmark import narrowed, read_results
    from explorer.benchmark.cache import cache_folder
    from explorer.figures.kinds.stored import results_hash

    [(name, expected)] = recipe.files.items()
    file = _find(name, figure, "--results", cache_folder())
    if results_hash(narrowed(read_results(file), recipe.view, {})) != expected:
        raise _changed(name, "--results")
    return file


def _find(name: str, figure: Path, flag: str, *elsewhere: Path) -> Path:
    for folder in (figure.expanduser().parent, Path(), *elsewhere):
        if (folder / name).is_file():
            return (folder / name).absolute()
    raise UserError(
        f"The figure was made from {quote(name)}, which is neither beside it nor in this folder. "
        f"Give its path with {flag}."
    )


def _changed(name: str, flag: str) -> UserError:
    return UserError(
        f"{quote(name)} has changed since the figure was made. "
        f"To draw it as it is now, name it with {flag}."
    )


def _check_plugins(recipe: Recipe, kind: str, changes: dict[str, Any]) -> None:
    import strategies

    view = recipe.view.with_(
        **{name: changes[name] for name in changes.keys() & KINDS[kind].settings}
    )
    for name in recipe.plugins:
        if name in (*view.selection.strategies, view.display.against):
            try:
                strategies.get(name)
            except strategies.InputError:
                raise UserError(
                    f"The figure uses the plug-in strategy {quote(name)}, and a recipe holds no "
                    "code. Load its file with --plugin."
                ) from None


def _changes(old: Recipe, new: Recipe) -> list[str]:
    reading = ["label", "positive"]
    if KINDS[old.kind].from_results:
        reading = ["dataset", "strategies", "trials"]
    read_alike = all(old.view[name] == new.view[name] for name in reading)
    pairs = [(old.plugins, new.plugins), *([(old.files, new.files)] if read_alike else [])]
    return [
        f"{quote(name)} has changed since the figure was made."
        for before, after in pairs
        for name in before
        if after.get(name, before[name]) != before[name]
    ]
