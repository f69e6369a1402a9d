"""Two cores, large pools and the cap on candidates: `python -m tests.speed.scale`."""

import resource
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
from threadpoolctl import threadpool_limits

import strategies
from tests.speed.loop import cpu_seconds
from tests.speed.refits import map_problem, whole_preference_map

QUERIES = [
    ("entropy", None, 10_000),
    ("umli", None, 10_000),
    ("eer", None, 2_000),
    ("eer", 200, 10_000),
]


def wall_seconds(work):
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def score_maps(cores):
    with strategies.threads(cores):
        for problem in map(map_problem, range(5)):
            strategies.score("eer", *problem)


def gain_from_two_cores(work, repeats):
    work(2)  # starts the workers
    times = [[wall_seconds(lambda n=n: work(n)) for n in (1, 2)] for _ in range(repeats)]
    one, two = np.median(times, axis=0)
    return one / two


def one_query(name, cap, rows):
    """CPU seconds on one thread, and the peak memory of the whole process in megabytes."""
    strategies.warm_up()
    X = np.random.default_rng(0).normal(size=(rows + 30, 20))
    y = X[:, 0] + X[:, 1] * X[:, 2] > 0
    with strategies.threads(1), threadpool_limits(1):
        seconds = cpu_seconds(
            lambda: strategies.run(name, X, y, range(30), 1, max_candidates=cap), 3
        )
    return seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000


def main():
    print("| One query, 20 features | Pool | Time | Memory | Ten times the pool | Time | Memory |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as fresh:
        for name, cap, rows in QUERIES:
            cells = [f"`{name}`" + (f", `--candidates {cap}`" if cap else "")]
            for size in (rows, 10 * rows):
                seconds, megabytes = fresh.submit(one_query, name, cap, size).result()
                cells += [f"{size:,}", f"{1000 * seconds:,.0f} ms", f"{megabytes:.0f} MB"]
            print("|", " | ".join(cells), "|", flush=True)
    strategies.warm_up()
    print(f"Score map on two cores: {gain_from_two_cores(score_maps, 21):.2f}×")
    print(f"Preference map on two cores: {gain_from_two_cores(whole_preference_map, 5):.2f}×")


if __name__ == "__main__":
    main()
