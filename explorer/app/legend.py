"""The line under the maps: the colour scale, the layers as switches, and what the axes are."""

from collections.abc import Sequence

from matplotlib.colors import Colormap

from explorer.app.components import Markup
from explorer.app.place import Place
from explorer.app.tab import Tab
from explorer.data import Source, Table
from explorer.figures import palette
from explorer.maps import Grid
from explorer.settings import LAYERS

GRADIENT_STOPS = 16


class Legend:
    def __init__(self, tab: Tab) -> None:
        self._tab = tab
        self._gradients: dict[str, str] = {}
        self.markup = Markup(
            "legend",
            "key",
            layer=self._switch,
            unzoom=lambda _: tab.change(window=None),
            learn_on=lambda value: tab.change(learn_on=value),
        )

    def show(
        self,
        place: Place,
        layers: Sequence[str],
        *,
        scale: tuple[str, Colormap, str],
        source: Source,
        axis_names: tuple[str, str],
        grid: Grid,
        note: str = "",
    ) -> None:
        low, colormap, high = scale
        if colormap.name not in self._gradients:
            stops = palette.hex_colours(colormap.resampled(GRADIENT_STOPS))
            self._gradients[colormap.name] = ",".join(stops)
        table = source if isinstance(source, Table) else None
        self.markup.show(
            place=place,
            layers=layers,
            scale=(low, self._gradients[colormap.name], high),
            classes=table.classes if table else ("negative", "positive"),
            width=table.X.shape[1] if table else 2,
            axis_names=axis_names,
            grid=grid,
            note=note,
        )

    def _switch(self, layer: str) -> None:
        hidden = set(self._tab.place["hide"]) ^ {layer}
        self._tab.change(hide=[name for name in LAYERS if name in hidden])
