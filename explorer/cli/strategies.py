import click


@click.command("strategies")
def list_strategies() -> None:
    raise NotImplementedError
