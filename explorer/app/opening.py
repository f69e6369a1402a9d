"""What the server opens on: settings, an exported figure's view, or a results file."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from urllib.parse import urlencode

from explorer import data
from explorer.app.place import read_query
from explorer.app.tab import Launch
from explorer.benchmark import read_results
from explorer.figures import KINDS, read_recipe, recipe_sources
from explorer.settings import UserError, View

_PLACES = {
    "preference": {"page": "preferences"},
    "difference": {"page": "preferences", "maps": "difference"},
}


def launch_for(
    figure: Path | None, results: Path | None, flags: Mapping[str, str], plugins: Sequence[Path]
) -> Launch:
    """Files are read here, once, so a mistake ends the command before the server starts."""
    link: dict[str, str] = {}
    tables: dict[str, data.Table] = {}
    if results is not None:
        read_results(results)
        link = {"page": "benchmark"}
    if figure is not None:
        recipe = read_recipe(figure)
        if not KINDS[recipe.kind].from_results:
            link = recipe.view.spell(defaults=False) | _PLACES.get(recipe.kind, {"page": "explore"})
            tables = {} if "dataset" in flags else recipe_sources(recipe, figure)
        elif results is None:
            raise UserError(f"{figure.name} shows a benchmark. Name its file with --results.")
        elif recipe.kind == "curves":
            link["focus"] = recipe.view["dataset"][0]

    flags, own = _with_data_read(flags)
    tables |= own
    if own:
        link = {name: text for name, text in link.items() if name not in ("label", "positive")}
    if problems := read_query(urlencode(flags), tables)[1]:
        raise UserError(problems[0])
    return Launch(urlencode(link | flags), tables, results, plugins)


def _with_data_read(flags: Mapping[str, str]) -> tuple[dict[str, str], dict[str, data.Table]]:
    """The flags as a link spells them, which is never by a path, and the user's own tables."""
    view = View().with_(**flags)
    chosen = view.selection
    files = [name for name in data.expand(chosen.dataset) if not data.is_named(name)]
    if not files:
        if chosen.label or chosen.positive:
            raise UserError(data.NO_OWN_FILE)
        return dict(flags), {}
    if len(chosen.dataset) > 1:
        raise UserError("The explorer shows one data set at a time. Give --dataset one.")
    table = data.read_table(files[0], label=chosen.label, positive=chosen.positive)
    name = view.with_(dataset=[table.name]).spell()["dataset"]
    return {**flags, "dataset": name}, {table.name: table}
