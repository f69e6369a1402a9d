"""Making a figure again from the recipe in its file."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from explorer.figures.files.recipe import Recipe, read_recipe
from explorer.figures.kinds import KINDS, READING, kind_name, strategies_of
from explorer.figures.picture import Picture, prepare
from explorer.settings import UserError, named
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
        raise UserError(f"The recipe is for {recipe.kind}, and cannot make {kind}.")
    arguments: dict[str, Any] = {}
    if KINDS[kind].from_results:
        arguments["budget"] = recipe.view.run.budget
        if "results" not in changes:
            arguments["results"] = _unchanged_results(recipe, Path(path))
    else:
        _check_plugins(recipe, kind, changes)
        if "dataset" not in changes:
            found = {name: str(_find(name, Path(path), "dataset")) for name in recipe.files}
            arguments = {"sources": recipe_sources(recipe, path), "paths": found}
            if changes.keys() & READING:  # the same files, read in another way
                arguments = {"dataset": [found.get(name, name) for name in recipe.view["dataset"]]}

    picture = prepare(kind, recipe.view, tell=tell, **arguments | changes)
    notes = _changes(recipe, picture.recipe)
    for sentence in notes:
        tell(sentence)
    return replace(picture, notes=(*picture.notes, *notes))


def recipe_sources(recipe: Recipe, figure: str | Path) -> "dict[str, Table]":
    """The user's own tables behind a map. A missing or changed file is an error."""
    from explorer import data

    if KINDS[recipe.kind].from_results:
        return {}
    tables = {}
    for name in recipe.view.selection.dataset:
        if name in recipe.files:
            tables[name] = _unchanged_table(recipe, name, _find(name, Path(figure), "dataset"))
        elif not data.is_named(name):  # a recipe never gets to choose a path
            raise UserError(
                f"The recipe names an unknown data set, {quote(name)}. Give {named('dataset')}."
            )
    return tables


def _unchanged_table(recipe: Recipe, name: str, file: Path) -> "Table":
    from explorer import data
    from explorer.figures.kinds.request import table_hash

    roles = recipe.roles.get(name)
    reading = roles.reading if roles else recipe.view.reading
    try:
        tables = [data.read_table(file, reading)]
    except data.TableError as error:
        if not error.candidates:
            raise
        # A recipe of format 1 does not name a label that was guessed. Its hash tells.
        tables = []
        for label in error.candidates:
            with suppress(data.TableError):
                tables.append(data.read_table(file, replace(reading, label=label)))
    for table in tables:
        if table_hash(table) == recipe.files[name]:
            return replace(table, roles=roles or table.roles)  # with the first reasons
    if roles is None and len(tables) == 1:  # its hash is of the table as it was read then
        return tables[0]
    raise _changed(name, "dataset")


def _unchanged_results(recipe: Recipe, figure: Path) -> Path:
    from explorer.benchmark import narrowed, read_results
    from explorer.benchmark.cache import cache_folder
    from explorer.figures.kinds.stored import results_hash

    [(name, expected)] = recipe.files.items()
    file = _find(name, figure, "results", cache_folder())
    shown = narrowed(read_results(file), recipe.view, {"budget": recipe.view.run.budget})
    if results_hash(shown) != expected:
        raise _changed(name, "results")
    return file


def _find(name: str, figure: Path, setting: str, *elsewhere: Path) -> Path:
    for folder in (figure.expanduser().parent, Path(), *elsewhere):
        if (folder / name).is_file():
            return (folder / name).absolute()
    raise UserError(
        f"The figure was made from {quote(name)}, which is neither beside it nor in this folder. "
        f"Give its path with {named(setting)}."
    )


def _changed(name: str, setting: str) -> UserError:
    return UserError(
        f"{quote(name)} has changed since the figure was made. "
        f"To draw it as it is now, name it with {named(setting)}."
    )


def _check_plugins(recipe: Recipe, kind: str, changes: dict[str, Any]) -> None:
    import strategies
    from explorer.trial import entry

    if changes.keys() & {"strategies", "model"}:
        return
    for name in recipe.plugins.keys() & strategies_of(kind, recipe.view):
        try:
            entry(name, recipe.view.run)
        except strategies.InputError:
            raise UserError(
                f"The figure uses a plug-in for {quote(name)}, and a recipe holds no code. "
                f"Load its file with {named('plugin')}."
            ) from None


def _changes(old: Recipe, new: Recipe) -> list[str]:
    stored = KINDS[old.kind].from_results
    reading = {"dataset", "strategies", "trials", "budget"} if stored else READING
    read_alike = all(old.view[name] == new.view[name] for name in reading)
    pairs = [(old.plugins, new.plugins)] * (old.view["model"] == new.view["model"])
    unsure = old.files.keys() & new.roles.keys() - old.roles.keys()
    return [
        f"{quote(name)} has changed since the figure was made"
        + (", or is read with other roles now." if name in unsure else ".")
        for before, after in pairs + [(old.files, new.files)] * read_alike
        for name, known in before.items()
        if known and after.get(name, known) != known
    ]
