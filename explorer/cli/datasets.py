import click

from explorer.cli.flags import note
from explorer.cli.listing import print_columns


@click.command()
def datasets() -> None:
    """List the data sets: size, classes, credit, and whether each is on this machine."""
    from explorer.data import catalogue, data_folder, suites

    lines = [
        (
            entry.name,
            entry.suite,
            f"{entry.rows:,}",
            f"{entry.features:,}",
            str(entry.classes),
            f"{entry.majority:.0%}",
            "yes" if entry.cached else "no",
            f"{entry.summary} ({entry.credit})" if entry.credit else entry.summary,
        )
        for entry in catalogue()
    ]
    header = ["name", "suite", "rows", "features", "classes", "majority", "cached", "about"]
    print_columns([header, *lines], right={2, 3, 4, 5})
    note("\nSuites: " + ", ".join(f"{name} ({len(sets)})" for name, sets in suites().items()) + ".")
    note(f"Sets are downloaded on first use to {data_folder()}; PREFMAP_DATA changes that.")
