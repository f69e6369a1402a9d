"""Each feature from Python and as a command: `python -m tests.speed.features [WORDS OF A TITLE]`.

Wall time from a CSV file to the result, beside `by_hand`, on tables that nothing was tuned to.
"""

import io
import json
import subprocess
import sys
import tempfile
from contextlib import redirect_stderr
from pathlib import Path
from typing import NamedTuple

import pandas as pd
from sklearn.datasets import make_classification

import prefmap
from tests.command import PREFMAP, ROOT
from tests.speed import by_hand
from tests.speed.scale import wall_seconds


class Feature(NamedTuple):
    title: str
    job: str
    rows: int
    classes: int
    settings: dict


def _bench(title, strategy, classes=2, **settings):
    settings = {"strategies": strategy, "trials": 10, "budget": 100, "jobs": 1} | settings
    return Feature(f"`bench`, {title}", "bench", 1000, classes, settings)


FEATURES = [
    _bench("`entropy`", "entropy"),
    _bench("`margin`, 5 classes", "margin", 5),
    _bench("`badge`, 5 classes, batches of 10", "badge", 5, batch=10),
    _bench("`entropy` with a forest, 2 trials", "entropy", model="forest", trials=2),
    *(
        _bench(f"`{name}` *, 2 trials", name, trials=2)
        for name in ("bald", "epig", "mval", "tutor")
    ),
    Feature("`suggest`, `margin`", "suggest", 10_000, 3, {"n": 10, "strategy": "margin"}),
    Feature("`suggest`, `tutor` *", "suggest", 10_000, 3, {"n": 10, "strategy": "tutor"}),
    Feature("`figure score`", "score", 400, 2, {"strategies": "entropy"}),
    Feature("The same as a page", "page", 400, 2, {"strategies": "entropy", "budget": 20}),
    Feature(
        "`figure preference`", "preference", 400, 2, {"strategies": "entropy", "repetitions": 100}
    ),
]


def write_table(file, feature, rows):
    width = 20 if feature.job in ("bench", "suggest") else 2
    X, y = make_classification(
        rows,
        width,
        n_informative=min(width, 8),
        n_redundant=0,
        n_classes=feature.classes,
        random_state=rows,
    )
    table = pd.DataFrame(X.round(5)).add_prefix("x").assign(label=y)
    if feature.job == "suggest":
        table["label"] = table.label[:50].astype("Int64")
    table.to_csv(file, index=False)


def ways(feature, file):
    """The call from Python, and the command's arguments."""
    job, settings = feature.job, feature.settings
    flags = [f"-n{v}" if k == "n" else f"--{k}={v}" for k, v in settings.items()]
    if job == "bench":
        line = [job, file, *flags, f"-o{file}.2.sqlite"]
        return lambda: prefmap.bench(file, out=f"{file}.1.sqlite", **settings).report(), line
    if job == "suggest":
        return lambda: prefmap.suggest(file, **settings), [job, file, *flags]
    kind, out = ("score", f"{file}.html") if job == "page" else (job, f"{file}.pdf")
    call = lambda: prefmap.figure(kind, dataset=file, **settings).save(out)  # noqa: E731
    return call, ["figure", kind, f"--dataset={file}", *flags, f"-o{out}"]


def program(*line):
    return lambda: subprocess.run(line, cwd=ROOT, check=True, capture_output=True)


def cells(feature, rows, folder):
    file = str(Path(tempfile.mkdtemp(dir=folder), "table.csv"))
    write_table(file, feature, rows)
    call, arguments = ways(feature, file)
    theirs = feature.job, file, feature.settings
    pairs = [
        (call, lambda: by_hand.run(*theirs)),
        (
            program(PREFMAP, *arguments),
            program(sys.executable, "-m", by_hand.__name__, *theirs[:2], json.dumps(theirs[2])),
        ),
    ]
    with redirect_stderr(io.StringIO()):
        if feature.job == "bench":  # a worker is resting, as after any earlier call in a notebook
            prefmap.bench(file, ["random"], 1, f"{file}.0.sqlite", budget=1, jobs=1)
        times = [[wall_seconds(work) for work in pair] for pair in pairs]
    return [f"{ours:.2f} s, {other / ours:.1f}×" for ours, other in times]


def main(words=""):
    print("| Feature | Rows | Python | Command | Ten times: Python | Command |")
    print("|---|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        loaded = set()
        for feature in (one for one in FEATURES if words in one.title):
            if feature.job not in loaded:  # both sides' libraries
                loaded.add(feature.job)
                write_table(file := str(Path(folder, "first.csv")), feature, 300)
                with redirect_stderr(io.StringIO()):
                    ways(feature, file)[0](), by_hand.run(feature.job, file, feature.settings)
            sizes = (cells(feature, rows, folder) for rows in (feature.rows, 10 * feature.rows))
            row = [feature.title, f"{feature.rows:,}", *(cell for two in sizes for cell in two)]
            print("|", " | ".join(row), "|", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
