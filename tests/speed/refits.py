"""How much faster than the scikit-learn loop? `python -m tests.speed.refits [ROW ...]`

CPU time on one thread, after warm-up. The real sets come from PREFMAP_DATA or are downloaded.
"""

import sys
from functools import partial
from itertools import count, islice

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


def map_problem(seed, pool=200, classes=2):
    X, y = synthetic.sample("gaussians", 10 + pool, seed=seed, classes=classes)
    return X[:10], y[:10], X[10:], Grid.around(X, 128).centres()


def score_map(classes):
    def measure(problem):
        return (
            cpu_seconds(lambda: strategies.score("eer", *problem), repeats=9),
            loop_seconds(*problem, sample=200 // classes),
            peer_seconds(*problem, sample=80 // classes),
        )

    problems = (map_problem(seed, classes=classes) for seed in count())
    with_every_class = (one for one in problems if len(set(one[1])) == classes)
    return np.mean([measure(problem) for problem in islice(with_every_class, 5)], axis=0)


def whole_preference_map(jobs, repetitions=1000):
    source = data.load("gaussians")
    *_, runs = repeat(source, RunSettings(), ["eer"], repetitions, jobs=jobs)
    return preference_map(runs, "eer", Display())


def preferences():
    ours = cpu_seconds(lambda: whole_preference_map(jobs=1))
    _, loop, peer = timed_runs("gaussians", RunSettings())
    return ours, 1000 * loop, 1000 * peer


def timed_run(trial, strategy):
    traces = []
    return cpu_seconds(lambda: traces.append(run_strategy(trial, strategy))), traces[0].queried


def timed_runs(name, settings=PROTOCOL, trials=3, sample=12):
    times = []
    for number in range(trials):
        trial = make_trial(data.load(name), settings, number)
        ours, queried = timed_run(trial, "eer")
        loop = run_seconds(loop_seconds, trial, queried, 10, sample)
        times.append((ours, loop, run_seconds(peer_seconds, trial, queried, 4, 1 + sample // 2)))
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


def _run(name, details, **options):
    return f"Run on {name} ({details})", partial(timed_runs, name, **options)


ROWS = {
    "map": ("128×128 EER map, 10 labelled, pool 200", partial(score_map, 2)),
    "map3": ("The same with three classes", partial(score_map, 3)),
    "preference": ("Preference map: 1,000 runs of 20 queries", preferences),
    "wdbc": _run("wdbc", "30 features"),
    "letterIJ": _run("letterIJ", "16 features"),
    "letterEF": _run("letterEF", "16 features"),
    "3vs5": _run("3vs5", "784 features"),
    "7vs9": _run("7vs9", "784 features"),
    "autos": _run("autos", "8,014 features, sparse"),
    "digits": _run("digits", "64 features, 10 classes", trials=1, sample=4),
    "table": ("All of Table II", table_two),
}


def duration(seconds):
    for unit, length in [("days", 86400), ("h", 3600), ("min", 60), ("s", 1)]:
        if seconds >= 2 * length:
            return f"{seconds / length:.3g} {unit}"
    return f"{1000 * seconds:.3g} ms" if seconds < 1 else f"{seconds:.3g} s"


def main(rows):
    strategies.warm_up()
    print("| Work | prefmap | The loop | Ratio | scikit-activeml | Ratio |")
    print("|---|--:|--:|--:|--:|--:|")
    with strategies.threads(1), threadpool_limits(1):
        loop_seconds(*map_problem(0), sample=4), peer_seconds(*map_problem(0), sample=4)
        for title, measure in (ROWS[row] for row in rows):
            ours, loop, peer = measure()
            beside = "not timed |" if peer is None else f"{duration(peer)} | {peer / ours:,.0f}×"
            print(
                f"| {title} | {duration(ours)} | {duration(loop)} | **{loop / ours:,.0f}×** "
                f"| {beside} |",
                flush=True,
            )


if __name__ == "__main__":
    main(sys.argv[1:] or list(ROWS))
