"""What the server opens on: settings, an exported figure's view, or a results file."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from explorer import data
from explorer.app.state.link import read_link
from explorer.app.state.tab import Launch
from explorer.benchmark import read_results
from explorer.figures import KINDS, read_recipe, recipe_sources
from explorer.settings import Reading, UserError, View, named

_PAGES = {
    "preference": {"page": "preferences"},
    "mean-curves": {"page": "preferences"},
    "likeness": {"page": "preferences"},
    "difference": {"page": "preferences", "maps": "difference"},
}


def launch_for(
    figure: Path | None,
    results: str | Path | None,
    settings: Mapping[str, Any],
    plugins: Sequence[Path],
) -> Launch:
    """Files are read here, once, so a mistake ends the command before the server starts."""
    link: dict[str, str] = {}
    tables: dict[str, data.Table] = {}
    if results is not None:
        read_results(results := Path(results))
        link = {"page": "benchmark"}
    if figure is not None:
        recipe = read_recipe(figure)
        shown = recipe.view.spell(defaults=False)
        if not KINDS[recipe.kind].from_results:
            link = shown | _PAGES.get(recipe.kind, {"page": "explore"})
            if recipe.kind in ("trajectory", "corners"):  # without a step they show the whole run
                link.setdefault("step", str(recipe.view["budget"]))
            tables = {} if "dataset" in settings else recipe_sources(recipe, figure)
        elif results is None:
            raise UserError(f"{figure.name} shows a benchmark. Name its file with --results.")
        else:
            link |= {name: shown[name] for name in ("measure", "rename", "hide") if name in shown}
            link["focus"] = recipe.view["dataset"][0]

    given, own, paths = _spelled(settings)
    tables |= own
    if problems := read_link(urlencode(given), tables)[1]:
        raise UserError(problems[0])
    return Launch(urlencode(link | given), tables, results, plugins, paths)


def _spelled(
    settings: Mapping[str, Any],
) -> tuple[dict[str, str], dict[str, data.Table], dict[str, Path]]:
    """The settings as a link spells them, which is never by a path, and the user's own table."""
    settings = dict(settings)
    own = {name: str(settings.pop(name)) for name in ("page", "theme") if name in settings}
    in_memory = not isinstance(settings.get("dataset", ""), str | Path | list)
    wanted = settings.pop("dataset") if in_memory else None
    if isinstance(settings.get("dataset"), Path):
        settings["dataset"] = [settings["dataset"]]
    view = View().with_(**settings)
    paths = [name for name in data.expand(view["dataset"]) if not data.is_named(name)]
    tables: dict[str, data.Table] = {}
    if paths and len(view["dataset"]) > 1:
        raise UserError(f"The explorer shows one data set at a time. Give {named('dataset')} one.")
    if paths or in_memory:
        table = data.load(paths[0] if paths else wanted, view.reading)
        assert isinstance(table, data.Table)
        tables, view = {table.name: table}, view.with_(dataset=[table.name])
    elif view.reading != Reading():
        raise UserError(data.NO_OWN_FILE)
    names = {*settings, *["dataset"] * in_memory}
    spelled = {name: text for name, text in view.spell().items() if name in names}
    return spelled | own, tables, dict(zip(tables, map(Path, paths), strict=False))
