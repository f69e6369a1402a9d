"""The baseline for `clicks`: a button that swaps four ready-made 128×128 images."""

import numpy as np
import panel as pn
from bokeh.models import ColumnDataSource
from bokeh.plotting import figure

FRAMES = np.random.default_rng(0).random((8, 4, 128, 128), dtype=np.float32)


def page():
    sources = [ColumnDataSource({"image": [image]}) for image in FRAMES[0]]
    plots = [figure(width=280, height=280, toolbar_location=None) for _ in sources]
    for plot, source in zip(plots, sources, strict=True):
        plot.image("image", x=0, y=0, dw=1, dh=1, source=source, palette="Viridis256")

    def swap(event):
        with pn.io.hold():
            for source, image in zip(sources, FRAMES[event.new % len(FRAMES)], strict=True):
                source.data = {"image": [image]}

    return pn.Column(pn.widgets.Button(label="Swap", on_click=swap), pn.Row(*plots))


if __name__ == "__main__":
    server = pn.serve(
        page, address="127.0.0.1", websocket_origin="*", show=False, start=False, verbose=False
    )
    server.start()
    print(f"http://127.0.0.1:{server.port}/", flush=True)
    server.io_loop.start()
