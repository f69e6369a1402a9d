"""Reading 100,000 × 50, and `suggest` on it, against `pandas.read_csv`.

`python -m tests.speed.reading [ROWS]`
"""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from explorer.data import own, read_table
from explorer.settings import Reading
from explorer.suggest import suggest

COLUMNS, REPEATS = 50, 5


def cases(rows):
    """Each as a name, a table, and the options with which pandas writes and reads it."""
    rng = np.random.default_rng(0)
    floats = pd.DataFrame(rng.normal(size=(rows, COLUMNS))).add_prefix("x")
    short = floats.round(4)
    words = {f"x{i}": rng.choice(["north", "south", "east"], rows) for i in range(5)}
    amounts = (floats.x0.abs() * 1e4).map("${:,.2f}".format)
    tables = [
        ("17 digits", floats, {}),
        ("4 decimals", short, {}),
        ("whole numbers", (floats * 100).astype(int), {}),
        ("decimal commas", short, {"sep": ";", "decimal": ","}),
        ("5 text columns, 2% empty", short.assign(**words).mask(floats > 2.05), {}),
        ("1 column of amounts", short.assign(x0=amounts), {}),
        ("UTF-16", short, {"encoding": "utf-16"}),
    ]
    label = rng.choice(["yes", "no"], rows)
    return [(name, table.assign(label=label), options) for name, table, options in tables]


def read(path):
    return own.read(path, Reading(), unfinished=True)


def cpu_seconds(read, path, **options):
    start = time.process_time()
    read(path, **options)
    return time.process_time() - start


def main(rows=100_000):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        for name, table, options in cases(rows):
            table.to_csv(path, index=False, **options)
            times = [
                (cpu_seconds(read_table, path), cpu_seconds(pd.read_csv, path, **options))
                for _ in range(REPEATS)
            ]
            ours, theirs = np.min(times, axis=0)
            print(f"{name:26} {ours:5.2f} s   pandas {theirs:5.2f} s   {ours / theirs:.1f}×")
        table = cases(rows)[1][1]
        table.assign(label=table.label[:200]).to_csv(path, index=False)
        times = [[cpu_seconds(one, path) for one in (suggest, read, pd.read_csv)] for _ in range(3)]
        whole, ours, theirs = np.min(times, axis=0)
        print(
            f"suggest {whole:.2f} s: {whole / ours:.1f}× our reading, {whole / theirs:.1f}× pandas'"
        )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
