from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from explorer.cli.flags import load_plugins, plugin_flag
from explorer.cli.listing import print_columns
from strategies.spelling import join_name


@click.command("strategies")
@plugin_flag
def list_strategies(plugins: Sequence[Path]) -> None:
    """List the strategies, the criteria and rules that compose more, and the models."""
    import strategies
    from strategies import from_skactiveml

    load_plugins(plugins)
    named = map(strategies.get, strategies.names())
    print_columns([(one.name, one.family, _about(one)) for one in named])
    click.echo('A name takes settings, as in "ceer[alpha=2]" or "entropy[model=knn,batch=[1,10]]".')

    click.echo("\nAny criterion:rule is a strategy too, such as variance:weighted.")
    parts: dict[str, Any] = {"criterion": strategies.criteria(), "rule": strategies.rules()}
    print_columns(
        [(name, kind, part.summary) for kind in parts for name, part in parts[kind].items()]
    )

    click.echo("\nModels, for --model:")
    print_columns([(name, _about(kind)) for name, kind in strategies.models().items()])

    if from_skactiveml.is_installed():
        click.echo("\nFrom scikit-activeml:")
        print_columns(list(from_skactiveml.summaries().items()))
    else:
        click.echo(f"\nscikit-activeml adds more. {from_skactiveml.HOW_TO_INSTALL}")


def _about(entry: Any) -> str:
    return f"{entry.summary} {join_name('', entry.parameters)}"
