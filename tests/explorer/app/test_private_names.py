"""Undocumented names of Panel's and Bokeh's, whose loss would raise no error in the app."""

from importlib.resources import files

import pytest

BOKEH_JS = "bokeh/server/static/js/bokeh.min.js"
PANEL_JS = "panel/dist/panel.min.js"


@pytest.mark.parametrize(
    ("name", "ours", "theirs"),
    [
        ("is_managed", "static/markup.js", BOKEH_JS),
        ("is_managed", "static/markup.js", PANEL_JS),
        ("scroll-button", "static/maps.css", PANEL_JS),
        ("bk-events", "static/pointer.js", BOKEH_JS),
        ("bokeh-base-font", "static/page.css", BOKEH_JS),
        ("as connection was closed", "server.py", "panel/io/document.py"),
        ("as connection was closed", "server.py", "bokeh/server/views/ws.py"),
    ],
)
def test_a_name_that_we_rely_on_is_still_there(name, ours, theirs):
    for package, _, path in (f"explorer/app/{ours}".partition("/"), theirs.partition("/")):
        is_there = name in (files(package) / path).read_text("utf-8")
        assert is_there, f"{package}/{path} has no {name}"


def test_panel_still_marks_a_document_while_it_sends():
    from panel.io import document

    assert "_WRITE_BLOCK" in document.schedule_write_events.__code__.co_names
