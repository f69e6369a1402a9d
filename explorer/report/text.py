"""A report for the terminal, and in Markdown."""

import re
import textwrap
from collections.abc import Callable, Sequence

from rich.cells import cell_len

from explorer.report.document import Bold, Row, Section, Tabular
from explorer.settings.errors import printable

LINE_WIDTH = 100

# Markup anywhere; what would become a link; and what would open a list at the start of a line.
_MARKDOWN_SIGNS = re.compile(r"[\\`*_\[\]<>|&~$#@]|:(?=\S)|(?<=www)\.|^[-+](?!\d)")
_LIST_NUMBER = re.compile(r"^(\d+)([.)] )")


def as_text(sections: Sequence[Section]) -> str:
    blocks = []
    for section in sections:
        title = printable(section.title)
        blocks.append(f"{title}\n{'=' * cell_len(title)}")
        blocks += [
            textwrap.fill(printable(text), LINE_WIDTH, break_on_hyphens=False)
            for text in section.paragraphs
        ]
        if section.tabular:
            blocks.append(_text_table(section.tabular))
    return "\n\n".join(blocks) + "\n"


def as_markdown(sections: Sequence[Section]) -> str:
    blocks = []
    for section in sections:
        blocks += [f"## {_escape(section.title)}", *map(_escape, section.paragraphs)]
        if section.tabular:
            blocks.append(_markdown_table(section.tabular))
    return "\n\n".join(blocks) + "\n"


def _text_table(tabular: Tabular) -> str:
    rows = _aligned(
        tabular, lambda entry: printable(entry) + ("*" if isinstance(entry, Bold) else " ")
    )
    lines = [" ".join(row) for row in rows]
    rule = "-" * cell_len(lines[0])
    if tabular.footer:
        lines.insert(1 + len(tabular.body), rule)
    lines.insert(1, rule)
    return "\n".join(line.rstrip() for line in lines)


def _markdown_table(tabular: Tabular) -> str:
    rows = _aligned(tabular, lambda e: f"**{_escape(e)}**" if isinstance(e, Bold) else _escape(e))
    first, *others = ("-" * max(cell_len(entry) - 1, 1) for entry in rows[0])
    rows.insert(1, (f":{first}", *(f"{dashes}:" for dashes in others)))
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _aligned(tabular: Tabular, spell: Callable[[str], str]) -> list[Row]:
    rows = [list(map(spell, row)) for row in (tabular.header, *tabular.body, *tabular.footer)]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]

    def pad(column: int, entry: str) -> str:
        space = " " * (widths[column] - cell_len(entry))
        return space + entry if column else entry + space

    return [tuple(pad(column, entry) for column, entry in enumerate(row)) for row in rows]


def _escape(text: str) -> str:
    escaped = _MARKDOWN_SIGNS.sub(r"\\\g<0>", printable(text).strip())
    return _LIST_NUMBER.sub(r"\1\\\2", escaped)
