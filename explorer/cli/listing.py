"""Aligned lists that never wrap, so that `grep` finds a whole entry."""

from collections.abc import Container, Sequence

import click


def print_columns(lines: Sequence[Sequence[str]], right: Container[int] = ()) -> None:
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        cells = (
            cell.rjust(widths[index]) if index in right else cell.ljust(widths[index])
            for index, cell in enumerate(line)
        )
        click.echo("  ".join(cells).rstrip())
