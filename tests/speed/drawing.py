"""Nine panels saved, against bare matplotlib: `python -m tests.speed.drawing [ROUNDS]`."""

import gc
import io
import sys

import numpy as np
from matplotlib.figure import Figure

from explorer import figures
from explorer.figures.drawing.arrangement import Room
from explorer.figures.drawing.style import print_style
from explorer.figures.files.rendering import DOTS_PER_INCH
from tests.speed.loop import cpu_seconds

NINE = "entropy,eer,maxer,ceer,fivr,evr,mli,mmc,aal"


def bare(states, size, format):
    """The same nine images and points, at the same size and resolution."""
    figure = Figure(figsize=size)
    for ax, state in zip(figure.subplots(3, 3).flat, states, strict=True):
        ax.imshow(state.scores.values, extent=state.scores.grid.extent, origin="lower")
        ax.scatter(*state.points.T, s=4)
        ax.plot(*state.points[list(state.scores.queried)].T, "o-")
    figure.savefig(io.BytesIO(), format=format, dpi=DOTS_PER_INCH[format])


def constrained(drawing, size):
    """The same panels, legend and colour bar, laid out by matplotlib."""
    room = Room(140, 140)
    with print_style():
        figure = Figure(figsize=size, layout="compressed")
        axes = figure.subplots(3, 3, sharex=True, sharey=True)
        for ax, panel in zip(axes.flat, drawing.panels, strict=True):
            ax.set(box_aspect=1, title=panel.column, xlabel="x", ylabel="y")
            ax.label_outer()
            panel.paint(ax, room)
        figure.colorbar(ax.images[0], ax=axes, location="bottom", shrink=0.3)
        labels, artists = zip(*drawing.legend(room).entries, strict=True)
        figure.legend(artists, labels, loc="outside lower center", ncols=4)
        figure.savefig(io.BytesIO(), format="pdf", dpi=DOTS_PER_INCH["pdf"])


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
        print(f"{format} {ours:.2f} s, bare {theirs:.2f} s: {ours / theirs:.2f}×")
    works = lambda: picture.to_bytes("pdf"), lambda: constrained(picture.content.frames[0], size)
    _warm_up, *times = [list(map(timed, works)) for _ in range(1 + rounds)]
    ours, theirs = np.median(times, axis=0)
    print(f"The same PDF by constrained layout {theirs:.2f} s: {theirs / ours:.2f}× our time")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
