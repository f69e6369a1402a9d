"""The real download code, against a server on loopback."""

import hashlib
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from explorer.data.downloads import Download, downloads
from explorer.settings import UserError

CONTENT = b"+1 1:0.5\n" * 5000


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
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
