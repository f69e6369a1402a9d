"""Real runs in which no claim of a win or a saving can be true."""

import numpy as np

import strategies
from explorer.benchmark import Results, make_plan, summarise
from explorer.benchmark.worker import run_cell
from explorer.data import Table
from explorer.trial import make_trial


def summary_of(table, names, settings, trials):
    """As the benchmark gives it, but in this process."""
    plan, cells, made = make_plan([table], names, settings, trials), {}, {}
    with strategies.threads(1):
        for key in plan.cells():
            made = {key.trial: made.get(key.trial) or make_trial(table, settings, key.trial)}
            cells[key] = run_cell(made[key.trial], plan.strategies[key.strategy])
    planned = dict.fromkeys(plan.pairs(), trials)
    names = dict.fromkeys(plan.strategies, "")
    return summarise(Results(settings, plan.datasets, names, planned, cells, {}, {}))


def noise_table(seed, rows=(60, 100, 200)):
    """Labels that have nothing to do with the features, in tables of many shapes."""
    rng = np.random.default_rng(seed)
    count, share = rng.choice(rows), rng.choice([0.5, 0.35, 0.2])
    y = np.where(np.arange(count) < share * count, 1, -1)
    return Table("noise", rng.normal(size=(count, rng.choice([2, 5, 20]))), y, own=True)


def copies_of_random(count):
    """Random and its copies. A strategy's name seeds it, so each draws other rows."""
    copies = {
        f"copy{number}": lambda state, candidates: state.rng.random(len(candidates))
        for number in range(count)
    }
    return ["random", *strategies.expand(copies)]
