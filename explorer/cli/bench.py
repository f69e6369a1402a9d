import click


@click.command()
def bench() -> None:
    raise NotImplementedError
