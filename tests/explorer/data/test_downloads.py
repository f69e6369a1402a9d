"""The real download code, against a server on loopback."""

import hashlib
import os
import socket
import sys
import threading
import time
from collections import Counter
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import unquote

import pytest

from explorer.data import downloads as module
from explorer.data.downloads import Download, downloads
from explorer.settings import UserError

CONTENT = b"+1 1:0.5\n" * 5000
VISITS = Counter()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        VISITS[self.path] += 1
        if self.path.startswith("/busy"):
            status, times, wait = unquote(self.path).split("/")[2:]
            if VISITS[self.path] <= int(times):
                self.send_response(int(status))
                if wait:
                    self.send_header("Retry-After", wait)
                return self.end_headers()
        self.send_response(404 if self.path == "/missing" else 200)
        self.send_header("Content-Length", str(len(CONTENT)))
        self.end_headers()
        bodies = {"/truncated": CONTENT[:1000], "/wrong": CONTENT[::-1]}
        self.wfile.write(bodies.get(self.path, CONTENT))

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def url():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("PREFMAP_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    return tmp_path / "data"


def download(*addresses, file="libsvm/set"):
    return Download(file, hashlib.sha256(CONTENT).hexdigest(), addresses)


@pytest.mark.parametrize("first", ["good", "missing", "truncated", "wrong"])
def test_the_second_address_stands_in_for_the_first(url, folder, first):
    path = download(f"{url}/{first}", f"{url}/good").fetch()
    assert path.read_bytes() == CONTENT
    assert list((folder / "libsvm").iterdir()) == [path]


@pytest.mark.parametrize(
    ("fault", "cause"),
    [("missing", "HTTP 404"), ("truncated", "broke off"), ("wrong", "wrong checksum")],
)
def test_a_bad_download_is_named_and_leaves_no_file(url, folder, fault, cause):
    with pytest.raises(UserError, match=cause):
        download(f"{url}/{fault}").fetch()
    assert not [path for path in folder.rglob("*") if path.is_file()]


@pytest.fixture
def pauses(monkeypatch):
    monkeypatch.setattr(module, "time", SimpleNamespace(sleep=(made := []).append))
    return made


@pytest.mark.parametrize(
    ("path", "expected"), [("429/2/7", [7, 7]), ("503/3/", [1, 2, 4]), ("503/1/soon", [1])]
)
def test_a_busy_server_is_asked_again_when_it_says(url, pauses, path, expected):
    assert download(f"{url}/busy/{path}").fetch().read_bytes() == CONTENT
    assert pauses == expected


def test_it_may_name_a_date(url, pauses):
    download(f"{url}/busy/429/1/{formatdate(time.time() + 40, usegmt=True)}").fetch()
    assert 0 < pauses[0] <= 40
    assert pauses != [1]


@pytest.mark.parametrize(("path", "tries"), [("503/9/0", 4), ("429/1/3600", 1), ("403/1/1", 1)])
def test_the_asking_ends(url, pauses, path, tries):
    with pytest.raises(UserError, match=f"HTTP {path[:3]}"):
        download(f"{url}/busy/{path}").fetch()
    assert VISITS[f"/busy/{path}"] == tries


def test_a_server_that_never_answers_is_given_up(monkeypatch):
    monkeypatch.setattr(module, "TIMEOUT_SECONDS", 0.1)
    with (
        socket.create_server(("127.0.0.1", 0)) as mute,
        pytest.raises(UserError, match="no answer"),
    ):
        download(f"http://127.0.0.1:{mute.getsockname()[1]}/set").fetch()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes")
def test_others_may_read_a_download_as_far_as_the_umask_allows(url):
    before = os.umask(0o027)
    try:
        assert download(f"{url}/good").fetch().stat().st_mode & 0o777 == 0o640
    finally:
        os.umask(before)


def test_without_a_network_the_message_names_the_file_its_address_and_its_place(folder):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{deaf.getsockname()[1]}/set"
        with pytest.raises(UserError) as failure:
            download(address).fetch()
    for part in ("libsvm/set", f"{address} (no connection)", str(folder / "libsvm" / "set")):
        assert part in str(failure.value)


def test_a_file_that_is_there_is_used_as_it_is(url, folder):
    (folder / "libsvm").mkdir(parents=True)
    (folder / "libsvm/set").write_bytes(b"mine")
    assert download(f"{url}/good").fetch().read_bytes() == b"mine"


def test_all_data_is_fetched_before_any_computing(url, command, monkeypatch, tmp_path):
    file = "libsvm/heart_scale"
    monkeypatch.setitem(downloads(), file, download(f"{url}/missing", file=file))
    status, _, errors = command("bench", "wine", "heart", "--out", "results.sqlite")
    assert (status, "HTTP 404" in errors) == (1, True)
    assert not (tmp_path / "results.sqlite").exists()
