"""Flags made from the settings, so that each has one name and one meaning in every command."""

import os
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any, TypeVar

import click

from explorer.settings import MEASURES, OPTIONS, View, as_flag, respelt
from explorer.settings.kinds import Choice, Integer, Many, Names, Number, Renaming

Command = TypeVar("Command", bound=Callable[..., Any])

_GROUPS = ("selection", "display", "run")
FLAG_ORDER = sorted(OPTIONS, key=lambda name: _GROUPS.index(OPTIONS[name].group))
_PLACEHOLDERS = {Integer: "N", Number: "X", Many: "A,B", Names: "A,B", Renaming: "OLD=NEW"}


def setting_flags(*names: str, defaults: View | None = None) -> Callable[[Command], Command]:
    """Give a command a flag for each named setting. It receives text, or None if not given."""
    shown = (defaults or View()).spell()

    def decorate(command: Command) -> Command:
        for name in reversed(names):
            setting, kind = OPTIONS[name], OPTIONS[name].kind
            if name == "measure":
                command = _measure_flags(command)
                continue
            choices = "|".join(kind.choices) if isinstance(kind, Choice) else None
            default = f"  [default: {shown[name]}]" if shown.get(name) else ""
            command = click.option(
                setting.flag,
                name,
                metavar=choices or _PLACEHOLDERS.get(type(kind), "VALUE"),
                help=setting.about + default,
                multiple=name == "rename",
                callback=_CALLBACKS.get(name),
            )(command)
        return command

    return decorate


def _measure_flags(command: Command) -> Command:
    for measure, words in reversed(MEASURES.items()):
        about = f"Judge by {words}" + " (the default for your own table)" * (measure == "balanced")
        flag = click.option(f"--{measure}", "measure", flag_value=measure, help=f"{about}.")
        command = flag(command)
    return command


_CALLBACKS = {
    "dataset": lambda context, flag, text: as_list(text),
    "rename": lambda context, flag, texts: ",".join(texts) or None,
}


def as_list(text: str | None) -> str | None:
    """A file's name is one item, even if it holds a comma."""
    is_file = text is not None and os.path.isfile(os.path.expanduser(text))
    return OPTIONS["dataset"].kind.spell([text]) if is_file else text


def given(flags: Mapping[str, Any]) -> dict[str, Any]:
    return {name: text for name, text in flags.items() if text is not None}


plugin_flag = click.option(
    "--plugin",
    "plugins",
    multiple=True,
    metavar="FILE.py",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Load your own strategies, criteria, rules or models from this file. May be repeated.",
)


def load_plugins(paths: Sequence[Path]) -> None:
    import strategies

    with redirect_stdout(sys.stderr):  # what a plug-in prints must not mix with the results
        for path in paths:
            strategies.load_plugin(path)


def note(message: str) -> None:
    """Tell the user something, on standard error: standard output is for results."""
    click.echo(respelt(message, as_flag), err=True)
