"""What the server opens on: an exported figure's view, a results file, or the default scene."""

from pathlib import Path
from urllib.parse import urlencode

from explorer.app.tab import Launch
from explorer.benchmark import read_results
from explorer.figures import KINDS, read_recipe, recipe_sources
from explorer.settings import UserError

_PLACES = {
    "preference": {"page": "preferences"},
    "difference": {"page": "preferences", "maps": "difference"},
}


def launch_for(figure: Path | None, results: Path | None) -> Launch:
    """Files are read here, once, so a mistake ends the command before the server starts."""
    if results is not None:
        read_results(results)
    if figure is None:
        return Launch("" if results is None else "page=benchmark", results=results)
    recipe = read_recipe(figure)
    if not KINDS[recipe.kind].from_results:
        settings = recipe.view.spell(defaults=False) | _PLACES.get(recipe.kind, {"page": "explore"})
        return Launch(urlencode(settings), recipe_sources(recipe, figure), results)
    if results is None:
        raise UserError(f"{figure.name} shows a benchmark. Name its file with --results.")
    focus = {"focus": recipe.view["dataset"][0]} if recipe.kind == "curves" else {}
    return Launch(urlencode({"page": "benchmark"} | focus), results=results)
