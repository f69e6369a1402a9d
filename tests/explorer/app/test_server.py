"""Servers, proxies, slow machines and connections that drop."""

import os
import socket
import sys
from contextlib import closing
from urllib.error import HTTPError
from urllib.parse import urljoin, urlsplit
from urllib.request import urlopen

import numpy as np
import psutil
import pytest
from playwright.sync_api import expect

from explorer.app.server import Listening
from tests.command import ROOT
from tests.explorer.app.harness import BrowserTab, Proxy, Server
from tests.explorer.app.screen import SMALL
from tests.explorer.data.sample import as_csv, patients
from tests.processes import free_port


def test_a_taken_port_is_named(command):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        status, _, errors = command("serve", "--port", taken.getsockname()[1])
    assert (status, "is taken" in errors) == (1, True)


def test_an_origin_is_allowed_as_browsers_send_it():
    from bokeh.server.util import check_allowlist

    given = ["https://hub.example.org/", "a.example.org:8443", "https://b.example.org:443"]
    allowed = Listening("127.0.0.1", 5006, given).allowed_origins()
    for host in ("hub.example.org", "a.example.org:8443", "b.example.org", "localhost:5006"):
        assert check_allowlist(host, allowed)
    assert not check_allowlist("other.example.org", allowed)


def test_behind_a_proxy_a_dropped_connection_comes_back_with_its_upload_and_its_run(context):
    with closing(Proxy()) as proxy:
        with Server("--origin", f"127.0.0.1:{proxy.port}", "--prefix", "user/ann") as server:
            listening = server.process.net_connections()
            assert [c.laddr.ip for c in listening if c.status == psutil.CONN_LISTEN] == [
                "127.0.0.1"
            ]
            proxy.target = urlsplit(server.url).port
            url = f"http://127.0.0.1:{proxy.port}/user/ann/"
            tab = BrowserTab(context, server, "page=benchmark&strategies=eer", url=url)
            tab.button("Run the quick suite").click()
            expect(tab.button("Stop")).to_be_visible()
            tab.page.reload()
            tab.button("Stop").click()

            tab.press("Explore")
            with tab.changing():
                tab.upload("mine.csv", as_csv(patients()[["weight", "visits", "outcome"]]))
            tab.button("Explore it").click()
            tab.press("Forward")
            link, image = tab.link, tab.image()
            assert tab.faults == []
            with tab.page.expect_event("load"):
                proxy.cut()
            tab.settle()
            np.testing.assert_array_equal(tab.image(), image)
            assert tab.link == link
            tab.press("Forward")
            tab.page.close()
            assert "Traceback" not in server.log
        assert server.process.returncode == 0  # after Ctrl+C


def test_panels_own_server_comes_alive_on_a_slow_machine_and_gives_no_file_away(context, tmp_path):
    (tmp_path / "private.csv").write_bytes(as_csv(patients()))
    command = [
        *(sys.executable, "-m", "panel", "serve", ROOT / "apps/explore.py"),
        *("--address", "localhost", "--port", free_port()),
        # The page's session is gone before the browser has connected.
        *("--unused-session-lifetime", 100, "--check-unused-sessions", 100),
    ]
    with Server(command=command, cwd=tmp_path) as server:
        tab = BrowserTab(context, server, f"{SMALL}&dataset=private.csv", slowdown=4)
        assert "A link does not carry a file" in tab.text(".message")
        tab.press("mmc")
        assert (len(tab.maps()), tab.faults) == (3, [])
        tab.page.close()
        for path in ("private.csv", "static/private.csv", "explore/static/private.csv"):
            with pytest.raises(HTTPError):
                urlopen(urljoin(server.url, path))


def test_a_download_that_hangs_or_fails_says_so_and_leaves_the_page_alive(context):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        proxy = f"http://127.0.0.1:{silent.getsockname()[1]}"
        env = {k: v for k, v in os.environ.items() if not k.lower().endswith("_proxy")}
        with Server(env=env | {"https_proxy": proxy, "http_proxy": proxy}) as server:
            tab = BrowserTab(context, server, SMALL)
            for name in ("sonar", "ionosphere", "heart"):
                tab.choose("Real data", name)
                expect(tab.page.locator(".activity")).to_contain_text(f"Loading {name}")
            tab.press("moons")
            assert len(tab.maps()[0]["pool"]["x"]) == 30
            silent.close()
            tab.choose("Real data", "vehicle")
            expect(tab.page.locator(".problem")).to_contain_text("download")
            expect(tab.button("Try again")).to_be_visible()
            tab.press("moons")
            assert (tab.text(".problem"), tab.faults) == ("", [])
            tab.page.close()
