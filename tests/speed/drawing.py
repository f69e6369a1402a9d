"""Nine panels saved, against bare matplotlib: `python -m tests.speed.drawing [ROUNDS]`."""

import gc
import io
import sys

import numpy as np
from matplotlib.figure import Figure

from explorer import figures
from explorer.figures.files.rendering import DOTS_PER_INCH
from tests.speed.loop import cpu_seconds

NINE = "entropy,eer,maxer,ceer,fivr,evr,mli,mmc,aal"
TARGET = 2


def bare(states, size, format):
    """The same nine images and points, at the same size and resolution."""
    figure = Figure(figsize=size)
    for ax, state in zip(figure.subplots(3, 3).flat, states, strict=True):
        ax.imshow(state.scores.values, extent=state.scores.grid.extent, origin="lower")
        ax.scatter(*state.points.T, s=4)
        ax.plot(*state.points[state.queried].T, "o-")
    figure.savefig(io.BytesIO(), format=format, dpi=DOTS_PER_INCH[format])


def timed(work):
    gc.collect()  # or one side pays for the other's garbage
    return cpu_seconds(work)


def main(rounds=15):
    picture = figures.prepare("score", strategies=NINE)
    states = [panel.paint.__self__ for panel in picture.content.frames[0].panels]
    size = picture.figure().get_size_inches()
    for format in ("pdf", "svg", "png"):
        works = lambda f=format: picture.to_bytes(f), lambda f=format: bare(states, size, f)
        _warm_up, *times = [list(map(timed, works)) for _ in range(1 + rounds)]
        ours, theirs = np.median(times, axis=0)
        print(
            f"{format} {ours:.2f} s, bare {theirs:.2f} s: {ours / theirs:.2f}× (target {TARGET}×)"
        )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
