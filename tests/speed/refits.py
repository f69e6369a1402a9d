"""How much faster than the scikit-learn loop? `python -m tests.speed.refits [ROW ...]`

CPU time on one thread, after warm-up. The real sets come from PREFMAP_DATA or are downloaded.
"""

import sys

import numpy as np
from threadpoolctl import threadpool_limits

import strategies
import synthetic
from explorer import data
from explorer.maps import Grid, preference_map, repeat
from explorer.settings import BENCHMARK_BUDGET, Display, RunSettings
from explorer.trial import make_trial, run_strategy
from tests.speed.loop import cpu_seconds, loop_seconds, peer_seconds, run_seconds

PROTOCOL = RunSettings(budget=BENCHMARK_BUDGET)
PUBLISHED = ("random", "eer", "ueer", "mli", "umli")
PAPER_TRIALS = 20


def map_problem(seed, pool=200):
    X, y = synthetic.sample("gaussians", 10 + pool, seed=seed)
    return X[:10], y[:10], X[10:], Grid.around(X, 128).centres()


def score_map():
    def measure(problem):
        return (
            cpu_seconds(lambda: strategies.score("eer", *problem), repeats=9),
            loop_seconds(*problem, sample=100),
            peer_seconds(*problem, sample=40),
        )

    return np.mean([measure(map_problem(seed)) for seed in range(5)], axis=0)


def whole_preference_map(jobs, count=1000):
    *_, runs = repeat(data.load("gaussians"), RunSettings(), ["eer"], count, jobs=jobs)
    return preference_map(runs, "eer", Display())


def preferences():
    ours = cpu_seconds(lambda: whole_preference_map(jobs=1))
    _, loop, peer = timed_runs("gaussians", RunSettings())
    return ours, 1000 * loop, 1000 * peer


def timed_run(trial, strategy):
    traces = []
    return cpu_seconds(lambda: traces.append(run_strategy(trial, strategy))), traces[0].queried


def timed_runs(name, settings=PROTOCOL):
    times = []
    for number in range(3):
        trial = make_trial(data.load(name), settings, number)
        ours, queried = timed_run(trial, "eer")
        loop = run_seconds(loop_seconds, trial, queried, steps=10, sample=12)
        times.append((ours, loop, run_seconds(peer_seconds, trial, queried, steps=4, sample=8)))
    return np.mean(times, axis=0)


def table_two():
    """One trial of each of the 245 cells, times the paper's 20."""
    ours = loop = 0.0
    for name in data.expand(["paper"]):
        trial = make_trial(data.load(name), PROTOCOL)
        for strategy in PUBLISHED:
            seconds, queried = timed_run(trial, strategy)
            ours += seconds
            loop += run_seconds(loop_seconds, trial, queried, 5, 5, strategy=strategy)
    return PAPER_TRIALS * ours, PAPER_TRIALS * loop, None


ROWS = {
    "map": ("128×128 EER map, 10 labelled, pool 200", 1500, score_map),
    "preference": ("Preference map: 1,000 runs of 20 queries", 1000, preferences),
    "wdbc": ("Run on wdbc (30 features)", 100, lambda: timed_runs("wdbc")),
    "letterIJ": ("Run on letterIJ (16 features)", 300, lambda: timed_runs("letterIJ")),
    "3vs5": ("Run on 3vs5 (784 features)", 200, lambda: timed_runs("3vs5")),
    "autos": ("Run on autos (8,014 features, sparse)", 150, lambda: timed_runs("autos")),
    "table": ("All of Table II", 200, table_two),
}


def duration(seconds):
    for unit, length in [("days", 86400), ("h", 3600), ("min", 60), ("s", 1)]:
        if seconds >= 2 * length:
            return f"{seconds / length:.3g} {unit}"
    return f"{1000 * seconds:.3g} ms" if seconds < 1 else f"{seconds:.3g} s"


def main(rows):
    strategies.warm_up()
    print("| Work | prefmap | The loop | Ratio | Target | scikit-activeml | Ratio |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    with strategies.threads(1), threadpool_limits(1):
        loop_seconds(*map_problem(0), sample=4), peer_seconds(*map_problem(0), sample=4)
        for title, target, measure in (ROWS[row] for row in rows):
            ours, loop, peer = measure()
            beside = "not timed |" if peer is None else f"{duration(peer)} | {peer / ours:,.0f}×"
            print(
                f"| {title} | {duration(ours)} | {duration(loop)} | **{loop / ours:,.0f}×** "
                f"| {target:,}× | {beside} |",
                flush=True,
            )


if __name__ == "__main__":
    main(sys.argv[1:] or list(ROWS))
