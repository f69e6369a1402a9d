"""The recipe that travels in an export. It is data: names, settings and hashes."""

import json
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from explorer.figures.files.formats import stored_text
from explorer.figures.kinds import KINDS, kind_name
from explorer.settings import OPTIONS, UserError, View
from explorer.settings.errors import quote

if TYPE_CHECKING:
    from explorer.data import Source

FORMAT = 1
MARK = "prefmap_recipe"


@dataclass(frozen=True)
class Recipe:
    """`files` and `plugins` give the hash of each user's file, by base name, and strategy."""

    kind: str
    view: View
    files: dict[str, str]
    plugins: dict[str, str]
    balanced: bool = False

    @classmethod
    def of_maps(cls, kind: str, view: View, sources: "Mapping[str, Source]") -> "Recipe":
        import strategies
        from explorer.figures.kinds.request import own_tables, table_hash

        files = {name: table_hash(table) for name, table in own_tables(sources).items()}
        used = map(strategies.get, (*view.selection.strategies, view.display.against))
        return cls(
            kind, view, files, {one.name: one.fingerprint for one in used if one.fingerprint}
        )

    def to_json(self) -> str:
        """Defaults are spelt out too, so that a recipe outlives a change of default."""
        parts = {"files": self.files, "plugins": self.plugins, "balanced": self.balanced}
        return json.dumps({MARK: FORMAT, "kind": self.kind, "settings": self.view.spell(), **parts})

    def command(self, output: str, plugins: Sequence[str | Path] = ()) -> str:
        kind, words = KINDS[self.kind], ["prefmap", "figure", self.kind]
        view, stated = self.view, {"dataset", "strategies", *self.view.spell(defaults=False)}
        if kind.from_results:
            words += ["--results", *self.files, *["--balanced"] * self.balanced]
            stated.add("trials")
        else:
            view = view.with_(dataset=[self._as_path(name) for name in view.selection.dataset])
        spelt = view.spell()
        for name in sorted(spelt, key=lambda name: OPTIONS[name].group != "selection"):
            if name in stated & kind.settings:
                words += [OPTIONS[name].flag, spelt[name]]
        for plugin in plugins if self.plugins else ():
            words += ["--plugin", Path(plugin).name]
        return shlex.join([*words, "-o", output])

    def _as_path(self, name: str) -> str:
        """A file such as `wine` or `~x.csv` must not be taken for a named set or a home folder."""
        mistakable = "." not in name or name.startswith("~")
        return f"./{name}" if name in self.files and mistakable else name


def has_recipe(path: Path) -> bool:
    return stored_text(path).startswith(f'{{"{MARK}"')


def read_recipe(path: str | Path) -> Recipe:
    file, name = Path(path).expanduser(), quote(str(path))
    if not file.is_file():
        raise UserError(f"There is no figure {name}. Check the path.")
    if not has_recipe(file):
        raise UserError(
            f"{name} holds no recipe. Only a figure that prefmap exported has one, "
            "and converting or editing the file can remove it."
        )
    try:
        return _parse(json.loads(stored_text(file)))
    except UserError as problem:
        raise UserError(f"The recipe in {name} cannot be used. {problem}") from None
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        raise UserError(f"The recipe in {name} is damaged. Export the figure again.") from None


def _parse(stored: dict[str, Any]) -> Recipe:
    if stored[MARK] > FORMAT:
        raise UserError("It comes from a newer prefmap. Upgrade to read it.")
    kind, files = kind_name(stored["kind"]), {**stored["files"]}
    if any(Path(name).name != name for name in files):
        raise UserError("It names a file in another folder, which a recipe may not do.")
    if KINDS[kind].from_results and len(files) != 1:
        raise ValueError
    view = View().with_(**stored["settings"])
    return Recipe(kind, view, files, {**stored["plugins"]}, bool(stored["balanced"]))
