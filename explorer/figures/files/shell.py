"""A command line to paste into the shell of this system."""

import os
import re
import shlex
from collections.abc import Iterable


def command_line(words: Iterable[str], *, windows: bool = os.name == "nt") -> str:
    return " ".join(map(_for_windows if windows else _for_posix, words))


def _for_posix(word: str) -> str:
    quoted = shlex.quote(word)
    return f"'{word}'" if quoted.startswith("=") else quoted  # zsh expands a leading =


def _for_windows(word: str) -> str:
    """Double quotes suit cmd and PowerShell alike. What either expands in them needs the latter."""
    if re.fullmatch(r"--?[\w-]+|\w[\w./\\:-]*", word, re.ASCII):
        return word
    if re.search(r'[$`"“”„]|%.*%', word):
        return "'" + re.sub("(['‘’‚‛])", r"\1\1", word) + "'"
    return f'"{word}"'
