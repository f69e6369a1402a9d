"""Mean ALC against one setting, with a line for each strategy."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes

import strategies
from explorer.benchmark import BASELINE, Summary
from explorer.benchmark.statistics import band
from explorer.figures.drawing import marks
from explorer.figures.drawing.arrangement import Panel, Room, chart_aspect
from explorer.figures.drawing.axis import Axis, number
from explorer.figures.drawing.legend import FigureLegend
from explorer.figures.drawing.panel_figure import PanelFigure
from explorer.figures.kinds import captions
from explorer.figures.kinds.content import Content
from explorer.figures.kinds.curves import CONFIDENCE, strategy_entries, strategy_styles
from explorer.figures.palette import BAND_OPACITY
from explorer.settings import MEASURES, Display, UserError, named, spell, unknown_name
from strategies.spelling import join_name, spell_value

COLUMNS = ("layer", "dataset", "strategy", "setting", "value", "alc", "low", "high")
# Values that span this factor stand on a logarithmic axis.
LOGARITHMIC_FROM = 8
_AXIS_NAMES = {"batch": "Batch size", "model": "Classifier"}


@dataclass(frozen=True)
class SweepPoint:
    """A strategy's name, as the `line` that it lies on and its `value` of the swept setting."""

    line: str
    value: str


def sweep(summary: Summary, display: Display) -> Content:
    setting = _swept_setting(summary, display)
    parts = {name: _without(name, setting, summary) for name in summary.strategies}
    places = _places([part.value for part in parts.values() if part.value])
    # The sets are given, so only the trials on each are a sample.
    margins = {}
    for name in parts:
        mean, low, high = np.array([band(one.trial_alc[name]) for one in summary.sets]).T
        margins[name] = float(np.linalg.norm(np.maximum(high - mean, mean - low)) / len(mean))
    banded = any(margins.values()) and "bands" not in display.hide
    ends = min(places.values()), max(places.values())
    lines: dict[str, list[tuple[float, float, float]]] = {}
    for name, part in parts.items():
        # A strategy without the setting is the same at every value.
        for place in [places[part.value]] if part.value else ends:
            point = place, summary.mean_alc[name], margins[name] * banded
            lines.setdefault(part.line, []).append(point)
    level = {part.line for part in parts.values() if not part.value}
    styles = strategy_styles(list(lines))
    for line in level:
        styles[line]["marker"] = "none"

    def paint(ax: Axes, room: Room) -> None:
        ax.spines[["top", "right"]].set_visible(False)
        for line, style in styles.items():
            x, alc, half = np.array(sorted(lines[line])).T
            shading = {"color": style["color"], "alpha": BAND_OPACITY}
            if len(x) > 1:
                ax.fill_between(x, alc - half, alc + half, lw=0, **shading)
            else:
                ax.vlines(x, alc - half, alc + half, lw=5, **shading)
            ax.plot(x, alc, lw=0.85 * marks.zoom(room), ms=3.2 * marks.zoom(room), **style)

    _, alc, half = np.concatenate(list(lines.values())).T
    low, high, side = (alc - half).min(), (alc + half).max(), 0.06 * (ends[1] - ends[0])
    spare = max(0.06 * (high - low), 0.002)
    ticks = tuple((place, _label(value)) for value, place in places.items())
    x = Axis(_AXIS_NAMES.get(setting, setting), ends[0] - side, ends[1] + side, fixed=ticks)
    y = Axis(captions.alc_in_words(summary), low - spare, high + spare)
    legend = FigureLegend(strategy_entries(styles, display, banded=banded), handle=17)
    width = display.width or "column"
    caption = captions.sentences(
        f"Mean area under the learning curve (ALC) of {MEASURES[summary.measure]} against",
        f"{x.name.lower() if setting in _AXIS_NAMES else setting},",
        f"on {captions.sets_in_words(summary, display)}"
        + f", with {CONFIDENCE} percent confidence bands over the trials" * banded
        + ".",
        captions.protocol_in_words(summary, swept=setting),
    )
    rows = [
        ("mean", None, part.line, setting, part.value, mean, mean - margins[n], mean + margins[n])
        for n, part in parts.items()
        for mean in [summary.mean_alc[n]]
    ]
    drawing = PanelFigure(
        [Panel("", "", x, y, paint)], lambda _: legend, width, chart_aspect(width)
    )
    return Content([drawing], caption, COLUMNS, lambda: rows, {"along": setting})


def _swept_setting(summary: Summary, display: Display) -> str:
    """Unless it is chosen: the one that joins the most entries, and of those the innermost."""
    names = [name for name in summary.strategies if captions.split(name)[0] != BASELINE]
    names = names or list(summary.strategies)
    joined = {
        setting: len(names) - len({_without(name, setting, summary).line for name in names})
        for setting in dict.fromkeys(setting for name in names for setting in _settings(name))
    }
    varied = [setting for setting, count in joined.items() if count]
    if not varied:
        raise UserError(
            "No setting varies in these results. Run the benchmark with a list of values, "
            f"as in {named('strategies', 'entropy[C=[1,10,100]]')}."
        )
    if display.along is not None and display.along not in varied:
        raise unknown_name("setting", display.along, varied, f"These vary: {', '.join(varied)}.")
    return display.along or max(varied, key=joined.__getitem__)


def _settings(name: str) -> dict[str, str]:
    """With those of its model, which come first."""
    own = captions.split(name)[1]
    return captions.split(own.get("model", "logistic"))[1] | own


def _without(name: str, setting: str, summary: Summary) -> SweepPoint:
    """A name leaves defaults out, so those come from the run, the model or the strategy."""
    base, own = captions.split(name)
    kind, of_model = captions.split(own.get("model", summary.settings.model))
    of_run = spell(summary.settings)
    defaults: dict[str, Any] = {"model": of_run["model"], "batch": of_run["batch"]}
    if kind == "logistic":
        defaults["C"] = of_run["C"]
    if base in strategies.names():
        defaults |= {k: of_run.get(k, v) for k, v in strategies.get(base).parameters.items()}
    elif any(
        setting in _settings(other) for other in summary.strategies if other.startswith(f"{base}[")
    ):
        defaults.setdefault(setting, of_run.get(setting, "default"))
    if kind in strategies.models() and setting not in {*own, *defaults}:
        defaults |= strategies.models()[kind].parameters | of_model
        if "model" in own:
            own["model"] = join_name(kind, {k: v for k, v in of_model.items() if k != setting})
    value = own.pop(setting, defaults.get(setting, ""))
    return SweepPoint(join_name(base, own), spell_value(value))


def _places(values: list[str]) -> dict[str, float]:
    """Along the axis: numbers by size, and words in the order given."""
    try:
        sizes = dict(sorted(((value, float(value)) for value in values), key=lambda pair: pair[1]))
    except ValueError:
        return {value: float(place) for place, value in enumerate(dict.fromkeys(values))}
    if 0 < LOGARITHMIC_FROM * min(sizes.values()) <= max(sizes.values()):
        return {value: float(np.log(size)) for value, size in sizes.items()}
    return sizes


def _label(value: str) -> str:
    try:
        return number(float(value))
    except ValueError:
        return value
