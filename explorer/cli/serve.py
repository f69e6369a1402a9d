import click


@click.command()
def serve() -> None:
    raise NotImplementedError
