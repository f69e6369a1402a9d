"""The server under load, on loopback: `python -m tests.stress.server [BUSY [CLOSED [CHANGES]]]`."""

import random
import sys
import time
from urllib.parse import urlencode

import numpy as np

from explorer.app.server import CHECK_MILLISECONDS, UNUSED_MILLISECONDS
from explorer.data import load
from explorer.maps import Grid, score_map
from explorer.settings import RunSettings
from explorer.trial import make_trial, run_strategy
from tests.explorer.app.harness import BrowserTab, Server, chromium
from tests.speed.clicks import timed

SETS = (("gaussians", 2), ("clusters", 3), ("tilted-u", 2), ("moons", 2), ("spiral", 4))


def busy_tabs(context, server, count, changes):
    """Each tab has a seed of its own, and must end on the picture of its own last change."""
    rng, tabs = (
        random.Random(0),
        [BrowserTab(context, server, f"seed={seed}") for seed in range(count)],
    )
    last = {}
    for _ in range(changes):
        for seed, tab in enumerate(tabs):
            (dataset, classes), batch = rng.choice(SETS), rng.choice([1, 1, 4])
            last[seed] = {"seed": seed, "classes": classes, "batch": batch}
            last[seed] |= {"dataset": dataset, "step": rng.randrange(20 // batch)}
            tab.page.evaluate("query => travel(query)", urlencode(last[seed]))
    server.wait_until_idle()
    for seed, tab in enumerate(tabs):
        wanted = {"page": "explore", "step": str(last[seed]["step"])}.items()
        tab.wait_until(lambda tab=tab, wanted=wanted: wanted <= tab.link.items())
        tab.settle()
        dataset, step = last[seed].pop("dataset"), last[seed].pop("step")
        trial = make_trial(load(dataset), RunSettings(**last[seed]))
        queried = run_strategy(trial, "eer").queried[: step * last[seed]["batch"]]
        expected = score_map(trial, "eer", queried, Grid.around(trial.points, 128)).values
        np.testing.assert_allclose(tab.image(), expected, rtol=1e-5, atol=1e-30)
        assert not tab.faults, tab.faults
    return tabs


def pictures_in_quick_succession(tab, count):
    """A link that needs mending draws thrice in a moment, and the last must not be lost."""
    for _ in range(count):
        tab.visit("size=30&resolution=32&strategies=eer,ueer&dataset=circles")
        tab.visit("size=30&strategies=mmc&edits=drop_999,drop_2")


def beside_a_long_job(worker, other):
    """The seconds from click to paint in one tab, alone and while another computes."""

    def step():
        return timed(other.page, other.button("Forward")) / 1000

    other.visit("step=0")
    alone = np.median([step() for _ in range(5)])
    worker.visit("page=preferences&repetitions=20000", progress=["working"])
    beside = np.median([step() for _ in range(5)])
    assert worker.page.evaluate("document.documentElement.dataset.progress") == "working"
    return alone, beside


def close(tabs, server):
    for tab in tabs:
        tab.page.close()
    time.sleep((UNUSED_MILLISECONDS + 2 * CHECK_MILLISECONDS) / 1000)
    server.wait_until_idle()
    return server.megabytes(workers=False)


def main(busy=10, closed=100, changes=30):
    with Server() as server, chromium() as browser:
        context = browser.new_context()
        tabs = [BrowserTab(context, server, f"seed={seed}") for seed in range(busy // 2)]
        print(f"{len(tabs)} tabs: {server.megabytes():.0f} MB")
        for tab in tabs:
            tab.page.close()
        tabs = busy_tabs(context, server, busy, changes)
        print(f"{busy} tabs × {changes} changes: each shows its own; {server.megabytes():.0f} MB")
        pictures_in_quick_succession(tabs[0], changes)
        alone, beside = beside_a_long_job(*tabs[:2])
        print(f"A step takes {alone:.2f} s alone and {beside:.2f} s beside another tab's long job")
        print(f"With {busy} tabs and that job's workers: {server.megabytes():.0f} MB")
        level = close(tabs, server)
        for number in range(closed):
            BrowserTab(context, server, f"seed={number}&strategies=eer,mli").page.close()
        after = close([], server)
        print(f"Before and after {closed} tabs opened and closed: {level:.0f} and {after:.0f} MB")
        assert "Traceback" not in server.log, server.log
        return level, after


if __name__ == "__main__":
    before, after = main(*map(int, sys.argv[1:]))
    sys.exit(after > 1.1 * before)
