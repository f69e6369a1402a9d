"""A figure of panels with one legend."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.ticker import NullFormatter
from matplotlib.transforms import Affine2D, ScaledTranslation

from explorer.figures.drawing.arrangement import SMALL_PITCH, Panel, Room, around, arrange
from explorer.figures.drawing.layout import TITLE_PAD, FilledSlot, PanelLayout, lay_out
from explorer.figures.drawing.legend import FigureLegend, FittedLegend
from explorer.figures.drawing.style import (
    HAIRLINE,
    LINE,
    MARGIN,
    PAD,
    blank_figure,
    box,
    points,
    print_style,
)
from explorer.figures.drawing.text import as_markup, fitted, space_lines, width_of, write
from explorer.figures.palette import INK, PAPER

ABOVE_ALL = 10


@dataclass(frozen=True, eq=False)
class PanelFigure:
    """`legend` is made once the size of a panel is known, on which what it can show depends.

    `aspect` is a panel's height over its width. `heading` is one line above all panels. Four
    panels may stand at the corners of a fifth, the `middle`.
    """

    panels: Sequence[Panel]
    legend: Callable[[Room], FigureLegend]
    width: str
    aspect: float = 1.0
    least_pitch: float = SMALL_PITCH
    heading: str = ""
    middle: Panel | None = None

    def figure(self) -> Figure:
        with print_style():
            page = points(self.width)
            if self.middle is None:
                slots = arrange(self.panels, page, self.aspect, self.least_pitch)
            else:
                slots = around(self.middle, self.panels)
            top = MARGIN + (LINE + 2 * TITLE_PAD if self.heading else 0)
            layout = lay_out(slots, page, self.aspect, top)
            legend = FittedLegend(self.legend(Room(layout.width, layout.height)), page)
            figure = blank_figure(page, layout.bottom + legend.height + MARGIN)
            for (row, column), filled in layout.slots.items():
                if filled.slot.panel is not self.middle:
                    _draw_slot(figure, layout, filled, layout.lefts[column], layout.tops[row])
                elif row:
                    _draw_slot(figure, layout, filled, layout.lefts[column], fmean(layout.tops))
            legend.draw(figure, layout.bottom)
            if self.heading:
                heading = fitted(self.heading, page - 2 * MARGIN, 1)
                write(figure, page / 2, MARGIN, heading, ha="center", va="top")
            space_lines(figure)
        return figure

    def draw_into(self, ax: Axes) -> Figure:
        """The only panel, without the legend. Its frame keeps the style of the caller's figure."""
        [panel], figure = self.panels, ax.get_figure(root=True)
        assert figure is not None
        ax.set_box_aspect(self.aspect)
        ax.apply_aspect()
        with print_style():
            _paint(ax, panel, Room(*(ax.bbox.size * 72 / figure.dpi).tolist()))
        texts = {
            ax.set_title: panel.column,
            ax.set_xlabel: panel.x.name,
            ax.set_ylabel: panel.y.name,
        }
        for setter, text in texts.items():
            markup, parsing = as_markup(text)
            setter(markup, **parsing)
        return figure


def _paint(ax: Axes, panel: Panel, room: Room) -> None:
    if panel.x.scale == "seconds":
        ax.set_xscale("log")
        ax.xaxis.set_minor_formatter(NullFormatter())
    ax.set_xlim(panel.x.low, panel.x.high)
    ax.set_ylim(panel.y.low, panel.y.high)
    panel.paint(ax, room)


def _draw_slot(
    figure: Figure, layout: PanelLayout, filled: FilledSlot, left: float, top: float
) -> None:
    slot, width, height = filled.slot, layout.width, layout.height
    ax = figure.add_axes(box(figure, left, top, width, height))
    corner = (width_of(slot.corner, True) + 2 * PAD + 1, LINE) if slot.corner else (0, 0)
    _paint(ax, slot.panel, Room(width, height, corner))
    if slot.corner:
        _draw_letter(figure, ax, slot.corner, corner)

    x, y = filled.x, filled.y
    for axis, edge in ((ax.xaxis, x), (ax.yaxis, y)):
        # Each tick costs more to draw than the whole map, so shared axes do without them.
        shown = edge.ticks if edge.labelled else {}
        axis.set_ticks(list(shown), list(shown.values()))
        axis.set_visible(edge.labelled)
    if filled.title:
        ax.set_title(filled.title, y=1, pad=TITLE_PAD, va="bottom", weight="bold", size="medium")
    if x.name:
        write(figure, left + width / 2, top + height + x.reach + PAD, x.name, ha="center", va="top")
    upright = {"rotation": 90, "ha": "right", "va": "center", "multialignment": "center"}
    outermost = left == layout.lefts[0]
    if y.name:
        reach = y.reach + (layout.gutter - y.depth if outermost else 0)
        write(figure, left - reach - PAD, top + height / 2, y.name, **upright)
    if filled.row_title:
        side = left - layout.gutter - TITLE_PAD
        write(figure, side, top + height / 2, filled.row_title, weight="bold", **upright)


def _draw_letter(figure: Figure, ax: Axes, letter: str, size: tuple[float, float]) -> None:
    from_corner = (
        Affine2D().scale(1 / 72) + figure.dpi_scale_trans + ScaledTranslation(0, 1, ax.transAxes)
    )
    width, height = size
    place = {"transform": from_corner, "zorder": ABOVE_ALL, "clip_on": False}
    ax.add_artist(Rectangle((0, 0), width, -height, fc=PAPER, ec=INK, lw=HAIRLINE, **place))
    ax.text(width / 2, PAD + 0.8 - height, letter, ha="center", weight="bold", **place)
