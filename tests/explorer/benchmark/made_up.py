"""Results with chosen figures, for testing what is said about them."""

import numpy as np

from explorer.benchmark import BENCHMARK_SETTINGS, Cell, Dataset, Key, Results


def cell(curve, majority_rate=0.5, cpu_seconds=1.0, halved=True):
    """A cell with this learning curve; a single number is a flat curve of three queries.

    Its balanced accuracy is `halved`, to tell the two apart.
    """
    accuracy = np.full(4, curve, dtype=float) if np.isscalar(curve) else np.array(curve, float)
    queried = np.arange(2, len(accuracy) + 1)
    curves = np.arange(len(accuracy)), accuracy, accuracy / 2 if halved else accuracy
    return Cell(np.array([0, 1]), queried, *curves, majority_rate, cpu_seconds, version="0.1.0")


def results(table, *, kind="catalogue", failures=None, trials=None, majority_rate=0.5):
    """From {set: {strategy: [a curve or an ALC for each trial]}}. None is an unfinished cell."""
    runs = {(name, s): curves for name, row in table.items() for s, curves in row.items()}
    return Results(
        settings=BENCHMARK_SETTINGS,
        datasets={
            name: Dataset(name, kind, "0", 1000, 2, {"no": 500, "yes": 500}) for name in table
        },
        strategies={strategy: "" for _, strategy in runs},
        planned={pair: trials or len(curves) for pair, curves in runs.items()},
        cells={
            Key(*pair, trial): cell(curve, majority_rate, halved=kind != "own")
            for pair, curves in runs.items()
            for trial, curve in enumerate(curves)
            if curve is not None
        },
        failures=failures or {},
        versions={"prefmap": "0.1.0"},
    )


def noisy(sets, means, trials=10, seed=0, **details):
    """Rising curves whose level is each strategy's mean, plus noise."""
    rng, rise = np.random.default_rng(seed), np.linspace(-0.1, 0.1, 11)
    return results(
        {
            name: {s: mean + rise + rng.normal(0, 0.01, (trials, 1)) for s, mean in means.items()}
            for name in sets
        },
        **details,
    )
