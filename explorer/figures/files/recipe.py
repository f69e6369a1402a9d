"""The recipe that travels in an export. It is data: names, settings and hashes."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from explorer.figures.files.formats import stored_text
from explorer.figures.files.shell import command_line
from explorer.figures.kinds import KINDS, kind_name, strategies_of
from explorer.settings import OPTIONS, UserError, View
from explorer.settings.errors import quote

if TYPE_CHECKING:
    from explorer.data import Roles, Source

FORMAT = 2
MARK = "prefmap_recipe"


@dataclass(frozen=True)
class Recipe:
    """`files` gives the hash of each user's file, by base name, and `roles` what its columns are.

    `plugins` has each strategy that runs a user's code, with the hash of that code if it is known.
    """

    kind: str
    view: View
    files: dict[str, str]
    plugins: dict[str, str] = field(default_factory=dict)
    roles: "dict[str, Roles]" = field(default_factory=dict)

    @classmethod
    def of_runs(cls, kind: str, view: View, sources: "Mapping[str, Source]") -> "Recipe":
        from explorer.figures.kinds.request import own_tables, table_hash
        from explorer.trial import entry

        tables = own_tables(sources)
        used = (entry(name, view.run) for name in strategies_of(kind, view))
        return cls(
            kind,
            view,
            {name: table_hash(table) for name, table in tables.items()},
            {one.name: one.fingerprint for one in used if one.fingerprint},
            {name: table.roles for name, table in tables.items() if table.roles},
        )

    def to_json(self) -> str:
        """Defaults are spelt out too, so that a recipe outlives a change of default."""
        roles = {name: one.to_json() for name, one in self.roles.items()}
        parts = {"files": self.files, "plugins": self.plugins, "roles": roles}
        return json.dumps({MARK: FORMAT, "kind": self.kind, "settings": self.view.spell(), **parts})

    def command(
        self, output: str, plugins: Sequence[str | Path], paths: Mapping[str, str | Path]
    ) -> str:
        """`paths` says where the files lie, which the recipe itself never tells."""
        kind, words = KINDS[self.kind], ["prefmap", "figure", self.kind]
        view, stated = self.view, {"dataset", "strategies", *self.view.spell(defaults=False)}
        files = {name: _as_path(paths.get(name, name)) for name in self.files}
        if kind.from_results:
            words += ["--results", *files.values()]
            stated |= {"trials", "budget"}
        else:
            view = view.with_(dataset=[files.get(name, name) for name in view.selection.dataset])
        spelt = view.spell()
        for name in sorted(spelt, key=lambda name: OPTIONS[name].group != "selection"):
            if name in stated & kind.settings:
                value = spelt[name]
                words += [f"--{value}"] if name == "measure" else [OPTIONS[name].flag, value]
        for plugin in plugins if self.plugins else ():
            words += ["--plugin", str(plugin)]
        return command_line([*words, "-o", output])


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


def _as_path(file: str | Path) -> str:
    """A file such as `wine` or `~x.csv` must not be taken for a named set or a home folder."""
    path = Path(file)
    mistakable = path.name == str(path) and (not path.suffix or path.name.startswith("~"))
    return f"./{path}" if mistakable else str(path)


def _parse(stored: dict[str, Any]) -> Recipe:
    from explorer.data import Roles

    if stored[MARK] > FORMAT:
        raise UserError("It comes from a newer prefmap. Upgrade to read it.")
    if stored[MARK] == 1:
        stored = _from_format_1(stored)
    kind, files = kind_name(stored["kind"]), {**stored["files"]}
    if any(Path(name).name != name for name in files):
        raise UserError("It names a file in another folder, which a recipe may not do.")
    if KINDS[kind].from_results and len(files) != 1:
        raise ValueError
    view = View().with_(**stored["settings"])
    roles = {name: Roles.from_json(one) for name, one in stored["roles"].items()}
    return Recipe(kind, view, files, {**stored["plugins"]}, roles)


def _from_format_1(stored: dict[str, Any]) -> dict[str, Any]:
    """Its figures had no reference layer, judged by accuracy, and set our names in capitals.

    Its hashes of plug-ins were of another kind, so they can tell of no change.
    """
    view = View().with_(**stored["settings"])
    names = strategies_of(stored["kind"], view)
    ours = [name for name in names if name not in stored["plugins"] and name in _NAMES_IN_FORMAT_1]
    view = view.with_(
        hide=[*view.display.hide, "reference"],
        measure="balanced" if stored["balanced"] else "accuracy",
        rename={name: name.upper() for name in ours},
    )
    plugins = dict.fromkeys(stored["plugins"], "")
    return stored | {"settings": view.spell(), "plugins": plugins, "roles": {}}


_NAMES_IN_FORMAT_1 = (
    *("random", "entropy", "mmc", "fivr", "aal", "eer", "ueer", "mli", "umli", "maxer", "ceer"),
    *("evr", "eer-worst", "mli-expected"),
)
