import click


@click.command()
def figure() -> None:
    raise NotImplementedError
