"""Click to paint in Chromium, as a ratio to a bare Panel page that swaps four images.

Run as `python -m tests.speed.clicks [ROUNDS]`. The pages take turns, so both meet the same load.
The time runs from the click until all four maps have painted new images and the frame is over.
"""

import statistics
import sys
from collections import defaultdict
from itertools import cycle
from pathlib import Path

from tests.explorer.app.harness import BrowserTab, Server, chromium

PAUSE_MILLISECONDS = 550  # that of the play button
VIEWPORT = {"width": 1440, "height": 900}
TIMER = (Path(__file__).parent / "click_timer.js").read_text(encoding="utf-8")


def timed(page, target, **click):
    page.bring_to_front()
    target.hover(**click)
    page.wait_for_timeout(PAUSE_MILLISECONDS)
    page.evaluate(TIMER)
    target.click(**click)
    return page.evaluate("painted")


def main(rounds=15):
    bare_command = [sys.executable, Path(__file__).with_name("bare_page.py")]
    with Server() as server, Server(command=bare_command) as bare_server, chromium() as browser:
        bare = browser.new_page(viewport=VIEWPORT)
        bare.goto(bare_server.url)
        tab = BrowserTab(browser.new_context(viewport=VIEWPORT), server)
        page, times = tab.page, defaultdict(list)
        slider = page.get_by_role("slider", name="Query")
        datasets = cycle(["clusters", "tilted-u", "imbalanced", "outliers", "moons"])

        def measure(name, target, **click):
            times["bare page"].append(timed(bare, bare.get_by_role("button")))
            times[name].append(timed(page, target, **click))
            tab.settle()
            page.wait_for_timeout(PAUSE_MILLISECONDS)

        for seed in range(rounds):
            # A new seed, so that nothing is left from the round before.
            tab.visit(f"seed={seed}&step={2 + seed % 6}")
            measure("step during play", tab.button("Forward"))
            far = {"x": slider.bounding_box()["width"] * (0.7 + 0.05 * (seed % 6)), "y": 8}
            measure("jump to a new step", slider, position=far)
            measure("change of data set", tab.button(next(datasets)))
        assert not tab.faults, tab.faults

    medians = {name: statistics.median(values) for name, values in times.items()}
    for name, median in medians.items():
        print(f"{name:<20}{median:6.0f} ms {median / medians['bare page']:5.1f}×")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
