import pytest

from tests.explorer.app.harness import BrowserTab, Server, chromium

VIEWPORT = {"width": 1440, "height": 900}


@pytest.fixture(scope="module")
def context():
    with chromium() as browser:
        yield browser.new_context(
            viewport=VIEWPORT, permissions=["clipboard-read", "clipboard-write"]
        )


@pytest.fixture(scope="module")
def server():
    with Server() as server:
        yield server


@pytest.fixture(scope="module")
def shared_tab(context, server):
    return BrowserTab(context, server)


@pytest.fixture
def tab(shared_tab):
    """One tab serves a whole file, since loading a page takes far longer than changing it."""
    yield shared_tab
    faults, shared_tab.faults[:] = shared_tab.faults[:], []
    assert faults == []
    assert "Traceback" not in shared_tab.server.log
