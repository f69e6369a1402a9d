"""How often a report claims a win or a saving that cannot be true, and finds one that is.

    python -m tests.stress.claims [tables] [trials]

It fails if more than 5 in 100 claims of any kind are false.
"""

import sys
from dataclasses import replace

from threadpoolctl import threadpool_limits

from explorer.benchmark import BENCHMARK_SETTINGS
from explorer.data import load_named
from tests.explorer.benchmark.false_claims import copies_of_random, noise_table, summary_of

COPIES = 5
# Beyond those of the runs that set the tests' constants.
FIRST_SEED = 10_000


def main(tables=1000, trials=20):
    def only_set(table, names, seed):
        return summary_of(table, names, replace(BENCHMARK_SETTINGS, seed=seed), trials).sets[0]

    def rate(what, claims):
        print(f"{what}: {sum(claims):,} of {len(claims):,}", flush=True)
        return sum(claims) / len(claims)

    rivals = ["entropy", "mmc", "umli"]
    noise = [
        only_set(noise_table(n, (60, 100, 200, 600)), ["random", *rivals], n)
        for n in range(FIRST_SEED, FIRST_SEED + tables)
    ]
    false = [
        rate("Noise tables said to hold a winner", [bool(one.winners) for one in noise]),
        rate("Noise tables said to be learnt", [bool(one.above_chance) for one in noise]),
        rate("Noise tables with a saving", [any(map(one.saving, rivals)) for one in noise]),
    ]
    wdbc = replace(load_named("wdbc"), own=True)
    seeds = range(FIRST_SEED, FIRST_SEED + max(tables // COPIES, 1))
    copied = [only_set(wdbc, copies_of_random(COPIES), seed) for seed in seeds]
    savings = [bool(one.saving(name)) for one in copied for name in one.baselines]
    false += [
        rate(f"wdbc, a win among {COPIES} copies of random", [bool(one.winners) for one in copied]),
        rate("wdbc, copies of random with a saving", savings),
    ]
    real = [only_set(wdbc, ["random", "entropy"], seed) for seed in seeds]
    rate("wdbc, entropy wins", [bool(one.winners) for one in real])
    rate("wdbc, entropy has a saving", [bool(one.saving("entropy")) for one in real])
    print(f"At most {max(false):.1%} of the claims of any kind were false.")
    return max(false) > 0.05


if __name__ == "__main__":
    threadpool_limits(1)
    sys.exit(main(*map(int, sys.argv[1:])))
