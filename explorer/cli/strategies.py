from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from explorer.cli.flags import load_plugins, plugin_flag
from explorer.cli.listing import print_columns


@click.command("strategies")
@plugin_flag
def list_strategies(plugins: Sequence[Path]) -> None:
    """List the strategies, and the criteria and rules that more can be composed from."""
    import strategies
    from strategies import skactiveml

    load_plugins(plugins)
    named = map(strategies.get, strategies.names())
    print_columns([(strategy.name, strategy.family, strategy.summary) for strategy in named])

    click.echo("\nAny criterion:rule is a strategy too, such as variance:weighted.")
    parts: dict[str, Any] = {"criterion": strategies.criteria(), "rule": strategies.rules()}
    print_columns(
        [(name, kind, part.summary) for kind in parts for name, part in parts[kind].items()]
    )

    if skactiveml.is_installed():
        click.echo("\nFrom scikit-activeml:")
        print_columns(list(skactiveml.summaries().items()))
    else:
        click.echo(f"\nscikit-activeml adds more. {skactiveml.HOW_TO_INSTALL}")
