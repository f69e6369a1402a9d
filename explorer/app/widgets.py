"""Material widgets, each tied both ways to one setting. Limits and help come from the settings."""

from collections.abc import Callable, Sequence
from typing import Any

import panel_material_ui as pmui
from panel.viewable import Viewable

from explorer.app.place import Place
from explorer.app.tab import Tab
from explorer.settings import OPTIONS

FIELD = {"size": "small", "sizing_mode": "stretch_width", "margin": (10, 0, 2, 0)}
SLIDER = {"size": "small", "sizing_mode": "stretch_width", "margin": (3, 0, 0, 0)}


def _theme(accent: str, text: str, paper: str) -> dict[str, Any]:
    return {
        "palette": {
            "primary": {"main": accent},
            "text": {"primary": text},
            "background": {"paper": paper},
        },
        "typography": {
            "fontFamily": "var(--font)",
            "fontSize": 11.5,
            "button": {"textTransform": "none", "fontSize": "13px"},
        },
        "shape": {"borderRadius": 6},
    }


# Material computes shades from these, so they cannot be the variables of static/page.css.
THEME = {
    "light": _theme("#0b66a8", "#1b2430", "#ffffff"),
    "dark": _theme("#6cb8f0", "#e4e9f0", "#1b222c"),
}


def group(tab: Tab, *widgets: Viewable) -> pmui.Column:
    """Widgets in the page's theme."""
    return pmui.Column(
        *widgets, theme_config=THEME, dark_theme=tab.dark, margin=0, sizing_mode="stretch_width"
    )


def bind(widget: Any, on_choice: Callable[[Any], None]) -> Callable[..., None]:
    """Call back when the user changes the widget. Returns a way to set it without a call back."""
    setting = False

    def show(**params: Any) -> None:
        nonlocal setting
        setting = True
        try:
            widget.param.update(params)
        finally:
            setting = False

    widget.param.watch(lambda event: None if setting else on_choice(event.new), "value")
    return show


def _follow(tab: Tab, name: str, show: Callable[[Any], None]) -> None:
    """Show the setting's value, now and whenever it changes."""

    def changed(event: Any) -> None:
        if event.new[name] != event.old[name]:
            show(event.new[name])

    tab.param.watch(changed, "place")
    show(tab.place[name])


def slider(
    tab: Tab, name: str, label: str, stops: Sequence[float | None], spelling: str = "{:,g}"
) -> pmui.IntSlider:
    """A slider over round values; None is the automatic one. A link may set any in between."""
    widget = pmui.IntSlider(
        label=label, start=0, end=len(stops) - 1, description=OPTIONS[name].about, **SLIDER
    )
    show = bind(widget, lambda index: tab.change(**{name: stops[index]}))

    def show_value(value: float | None) -> None:
        below = [i for i, stop in enumerate(stops) if (stop or 0) <= (value or 0)]
        text = "automatic" if value is None else spelling.format(value)
        show(value=max(below, default=0), value_label=text)

    _follow(tab, name, show_value)
    return widget


def select(tab: Tab, name: str, label: str, choices: Sequence[str] = ()) -> pmui.Select:
    known = list(choices or OPTIONS[name].kind.choices)  # type: ignore[attr-defined]
    widget = pmui.Select(label=label, options=known, **FIELD)
    show = bind(widget, lambda value: tab.change(**{name: value}))
    _follow(
        tab, name, lambda value: show(options=list(dict.fromkeys([*known, value])), value=value)
    )
    return widget


def number(tab: Tab, name: str, label: str) -> pmui.IntInput:
    kind: Any = OPTIONS[name].kind
    widget = pmui.IntInput(label=label, start=kind.low, end=kind.high, **FIELD)
    show = bind(widget, lambda value: None if value is None else tab.change(**{name: value}))
    _follow(tab, name, lambda value: show(value=value))
    return widget


def shown_if(tab: Tab, widget: Viewable, wanted: Callable[[Place], bool]) -> Viewable:
    tab.follow(lambda place: setattr(widget, "visible", wanted(place)))
    return widget
