"""The line under the maps: the colour scale, the layers as switches, and what the axes are."""

from collections.abc import Sequence

from explorer.app.components import Markup
from explorer.app.state import actions
from explorer.app.state.link import Link
from explorer.app.state.tab import Tab
from explorer.data import Source, Table
from explorer.figures import palette
from explorer.maps import Grid

GRADIENT_STOPS = 16


class Legend:
    def __init__(self, tab: Tab) -> None:
        self.markup = Markup(
            tab,
            "legend",
            "key",
            layer=lambda layer: tab.apply(actions.switch_layer, layer),
            unzoom=lambda _: tab.change(window=None),
            learn_on=lambda value: tab.change(learn_on=value),
        )

    def show(
        self,
        link: Link,
        layers: Sequence[str],
        *,
        bar: palette.ColourBar,
        source: Source,
        classes: Sequence[str],
        axis_names: tuple[str, str],
        grid: Grid,
        note: str = "",
    ) -> None:
        self.markup.show(
            link=link,
            layers=layers,
            bar=bar,
            gradient=",".join(palette.hex_colours(bar.colormap.resampled(GRADIENT_STOPS))),
            classes=classes,
            width=source.X.shape[1] if isinstance(source, Table) else 2,
            axis_names=axis_names,
            grid=grid,
            note=note,
        )
