"""Two cores, large pools and the cap on candidates: `python -m tests.speed.scale [SHRINK_BY]`."""

import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from multiprocessing import get_context

import numpy as np
from threadpoolctl import threadpool_limits

import strategies
from explorer.maps import Grid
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


def score_maps(problems, cores):
    with strategies.threads(cores):
        for problem in problems:
            strategies.score("eer", *problem)


def matrix_products(cores):
    """Work that shares nothing, which shows what a second core is worth on this machine."""
    with threadpool_limits(1), ThreadPoolExecutor(cores) as pool:
        list(pool.map(lambda A: [A @ A for _ in range(20)], np.ones((2, 400, 400))))


def gain_from_two_cores(work, repeats):
    work(2)  # starts the workers
    runs = [partial(one, cores) for one in (work, matrix_products) for cores in (1, 2)]
    times = np.array([list(map(wall_seconds, runs)) for _ in range(repeats)])
    ours, best = np.median(times[:, ::2] / times[:, 1::2], axis=0)
    return f"{ours:.2f}×, where independent matrix products gain {best:.2f}×"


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


def map_seconds(classes, shrink):
    """CPU seconds on one thread for a score map, with 30 labelled rows whatever the classes."""
    X = np.random.default_rng(0).normal(size=(230, 2))
    y = np.arctan2(*X[:30].T).argsort().argsort() * classes // 30
    grid = Grid.around(X, 128).centres()[: 128 * 128 // shrink]
    with strategies.threads(1), threadpool_limits(1):
        return cpu_seconds(lambda: strategies.score("eer", X[:30], y, X[30:], grid), 3)


def main(shrink=1):
    print("| One query, 20 features | Pool | Time | Memory | Ten times the pool | Time | Memory |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as fresh:
        for name, cap, rows in QUERIES:
            cells = [f"`{name}`" + (f", `--candidates {cap}`" if cap else "")]
            for size in (rows // shrink, 10 * rows // shrink):
                seconds, megabytes = fresh.submit(one_query, name, cap, size).result()
                cells += [f"{size:,}", f"{1000 * seconds:,.0f} ms", f"{megabytes:.0f} MB"]
            print("|", " | ".join(cells), "|", flush=True)
    strategies.warm_up()
    each = (
        f"{1000 * map_seconds(classes, shrink):.0f} ms with {classes}" for classes in (3, 10, 30)
    )
    print("Score map by the number of classes:", ", ".join(each))
    for pool in (200, 2000):
        maps = partial(score_maps, [map_problem(seed, pool) for seed in range(5)])
        gain = gain_from_two_cores(maps, 21 // shrink or 1)
        print(f"Score map of a pool of {pool:,} on two cores: {gain}")
    preferences = partial(whole_preference_map, repetitions=3000 // shrink)
    print(f"Preference map on two cores: {gain_from_two_cores(preferences, 3 // shrink or 1)}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
