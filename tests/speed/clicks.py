"""Click to paint in Chromium, as a ratio to a bare Panel page that swaps four images.

Run as `python -m tests.speed.clicks [ROUNDS [VIEWS]]`. The pages take turns, to meet the same load.
The time runs from the click until all four maps have painted new images and the frame is over.
"""

import re
import statistics
import sys
from collections import defaultdict
from itertools import cycle
from pathlib import Path

from tests.explorer.app.harness import BrowserTab, Server, chromium

PAUSE_MILLISECONDS = 550  # that of the play button
VIEWPORT = {"width": 1440, "height": 900}
VIEWS = {
    "The opening one": "page=explore",
    "Ten times the pool": "size=2000",
    "Five classes": "classes=5",
    "Batches of four": "batch=4&budget=80",
    "`bald`, `epig`, `mval`, `tutor`": "strategies=bald,epig,mval,tutor",
    "Four other models": "strategies=entropy[model=[svm,forest,knn,mlp]]",
}
TIMER = (Path(__file__).parent / "click_timer.js").read_text(encoding="utf-8")


def timed(page, target, **click):
    page.bring_to_front()
    target.hover(**click)
    page.wait_for_timeout(PAUSE_MILLISECONDS)
    page.evaluate(TIMER)
    target.click(**click)
    return page.evaluate("painted")


def row(tab, bare, query, rounds):
    """Each click's median time, and its ratio to the bare page's."""
    page, times = tab.page, defaultdict(list)
    slider = page.get_by_role("slider", name=re.compile("Query|Round")).first
    datasets = cycle(["clusters", "spiral"])

    def measure(name, target, **click):
        times["bare"].append(timed(bare, bare.get_by_role("button")))
        times[name].append(timed(page, target, **click))
        tab.settle()
        page.wait_for_timeout(PAUSE_MILLISECONDS)

    for seed in range(rounds):
        # A new seed, so that nothing is left from the round before.
        tab.visit(f"{query}&seed={seed}&step={2 + seed % 6}")
        measure("step", tab.button("Forward"))
        far = {"x": slider.bounding_box()["width"] * (0.7 + 0.05 * (seed % 6)), "y": 8}
        measure("jump", slider, position=far)
        measure("data", tab.button(next(datasets)))
    assert not tab.faults, tab.faults
    base, *medians = map(statistics.median, times.values())
    return " | ".join(f"{median:.0f} ms, {median / base:.1f}×" for median in medians)


def main(rounds=7, views=None):
    bare_command = [sys.executable, Path(__file__).with_name("bare_page.py")]
    print("| View | Step during play | Jump to a new step | Change of data set |")
    print("|---|--:|--:|--:|")
    with Server() as server, Server(command=bare_command) as bare_server, chromium() as browser:
        bare = browser.new_page(viewport=VIEWPORT)
        bare.goto(bare_server.url)
        tab = BrowserTab(browser.new_context(viewport=VIEWPORT), server)
        for title, query in list(VIEWS.items())[:views]:
            print(f"| {title} | {row(tab, bare, query, rounds)} |", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
