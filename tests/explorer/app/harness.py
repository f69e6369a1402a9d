"""A real server and a real Chromium, and a tab that is driven as a user would drive it."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Thread
from urllib.parse import parse_qsl, urljoin, urlsplit

import numpy as np
import psutil
from playwright.sync_api import Error, expect, sync_playwright

from tests.command import PREFMAP
from tests.processes import wait_until

PATIENCE_SECONDS = int(os.environ.get("BROWSER_PATIENCE", 120))
READ_PAGE = (Path(__file__).parent / "read_page.js").read_text(encoding="utf-8")

expect.set_options(timeout=1000 * PATIENCE_SECONDS)


class Server:
    """`prefmap serve` on a free port of 127.0.0.1, or another command that prints its URL."""

    def __init__(self, *flags, command=None, cwd=None, env=None):
        self._folder = tempfile.TemporaryDirectory()
        self._log = Path(self._folder.name) / "log"
        command = command or [PREFMAP, "serve", "--no-browser", "--port", "0", *flags]
        with self._log.open("wb") as log:
            self.process = psutil.Popen(
                list(map(str, command)),
                cwd=cwd or self._folder.name,
                env={"PREFMAP_DATA": self._folder.name, **(env or os.environ)},
                stdout=log,
                stderr=subprocess.STDOUT,
            )

    def __enter__(self):
        def printed_url():
            assert self.process.poll() is None, self.log
            return next((word for word in self.log.split() if word.startswith("http://")), None)

        try:
            self.url = wait_until(printed_url, seconds=600)  # the kernels may have to compile
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        try:
            if self.process.poll() is None:
                self.process.send_signal(signal.SIGINT)
                self.process.wait(PATIENCE_SECONDS)
        finally:
            if self.process.poll() is None:
                self.process.kill()
            self._folder.cleanup()

    @property
    def log(self):
        return self._log.read_text(encoding="utf-8")

    def _family(self):
        return [self.process, *self.process.children(recursive=True)]

    def megabytes(self, *, workers=True):
        processes = self._family() if workers else [self.process]
        return sum(process.memory_info().rss for process in processes) / 1e6

    def cpu_seconds(self):
        return sum(sum(process.cpu_times()[:4]) for process in self._family())

    def wait_until_idle(self):
        def is_idle():
            before = self.cpu_seconds()
            time.sleep(1)
            return self.cpu_seconds() - before < 0.08

        wait_until(is_idle)


@contextmanager
def chromium():
    on_path = map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))
    path = os.environ.get("CHROMIUM") or next(filter(None, on_path), None)
    with sync_playwright() as playwright:
        try:
            browser = playwright.chromium.launch(
                executable_path=path, args=["--disable-background-networking"]
            )
        except Error as error:
            raise RuntimeError(
                "These tests need Chromium. Install your system's `chromium` package, or run "
                "`playwright install chromium`, or set CHROMIUM to its path. "
                f"({error.message.splitlines()[0]})"
            ) from None
        yield browser
        browser.close()


class BrowserTab:
    """`faults` gathers console errors and requests to any other server."""

    def __init__(self, context, server, query="", *, slowdown=1, url=None):
        self.server, self.page, self.faults = server, context.new_page(), []
        page, own = self.page, (urljoin(url or server.url, "/"), "data:", "blob:")
        page.set_default_timeout(1000 * PATIENCE_SECONDS)
        page.add_init_script(READ_PAGE)
        page.on("pageerror", lambda error: self.faults.append(error.stack or error.message))
        page.on("console", lambda line: line.type == "error" and self.faults.append(line.text))
        page.on("request", lambda r: r.url.startswith(own) or self.faults.append(r.url))
        if slowdown > 1:
            context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": slowdown})
        page.goto((url or server.url) + f"?{query}" * bool(query))
        self.settle()

    @property
    def link(self):
        return dict(parse_qsl(urlsplit(self.page.evaluate("location.href")).query))

    def wait_until(self, condition):
        def pause(seconds):
            self.page.wait_for_timeout(1000 * seconds)

        try:
            return wait_until(condition, PATIENCE_SECONDS, pause)
        except AssertionError as error:
            error.add_note(f"{self.page.url} {self.text('[role=alert]:visible')} {self.faults}")
            error.add_note(self.server.log)
            raise

    def settle(self, progress=("ready", "failed")):
        """Wait until the picture is whole, and every map on the page has been laid out."""
        self.page.wait_for_function("states => isSettled(states)", arg=list(progress))

    @contextmanager
    def changing(self, **how_far):
        """Around an action that changes the link: waits for its picture."""
        before = self.link
        yield
        self.wait_until(lambda: self.link != before)
        self.settle(**how_far)

    def visit(self, query, **how_far):
        """Go to another link as Back and Forward do, which is much quicker than loading it."""
        self.page.evaluate("query => travel(query)", query)
        self.page.wait_for_function("!location.search.includes('&&')")
        self.settle(**how_far)

    def back(self):
        image = self.image()
        self.page.go_back()
        self.wait_until(lambda: not np.array_equal(self.image(), image))

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def press(self, name, **how_far):
        with self.changing(**how_far):
            self.button(name).click()

    def choose(self, label, option):
        self.page.get_by_role("combobox", name=label, exact=True).select_option(option)

    def text(self, selector):
        return " ".join(" ".join(self.page.locator(selector).all_inner_texts()).split())

    def maps(self):
        """What each map on show holds: its ranges, and its layers' columns by the layers' names."""
        return self.page.evaluate("readPlots('map')")

    def image(self, panel=0, column="value"):
        (values,) = self.maps()[panel]["image"][column]
        side = round(len(values) ** 0.5)
        return np.reshape(values, (side, side))

    def curves(self):
        (plot,) = self.page.evaluate("readPlots('curves')")
        return dict(zip(plot["curves"]["name"], map(np.array, plot["curves"]["ys"]), strict=True))

    def pixel(self, point, panel=0):
        plot = self.maps()[panel]
        (left, right, bottom, top), box = plot["extent"], plot["box"]
        return (
            box["x"] + box["width"] * (point[0] - left) / (right - left),
            box["y"] + box["height"] * (top - point[1]) / (top - bottom),
        )

    def curve_pixel(self, name, query):
        place = query, self.curves()[name][query]
        return self.page.evaluate("place => pixelOf('curves', ...place)", place)

    def click_at(self, point, panel=0, **manner):
        with self.changing():
            self.page.mouse.click(*self.pixel(point, panel), **manner)

    def drag(self, start, end, panel=0):
        """With a slow hand, which rests before it moves."""
        start, end = self.pixel(start, panel), self.pixel(end, panel)
        with self.changing():
            self.page.mouse.move(*start)
            self.page.mouse.down()
            self.page.wait_for_timeout(500)
            self.page.mouse.move(*end, steps=6)
            self.page.mouse.up()

    def upload(self, name, content):
        file = {"name": name, "mimeType": "text/csv", "buffer": content}
        self.page.locator("input[type=file]").set_input_files(file)

    def download(self, button):
        with self.page.expect_download() as download:
            self.button(button).click()
        return download.value.path().read_bytes()


class Proxy:
    """Passes connections on to a port of this machine, and cuts them as a laptop's sleep does."""

    def __init__(self):
        self._listener, self._open = socket.create_server(("127.0.0.1", 0)), []
        self.port, self.target = self._listener.getsockname()[1], None
        Thread(target=self._accept, daemon=True).start()

    def _accept(self):
        with suppress(OSError):
            while near := self._listener.accept()[0]:
                far = socket.create_connection(("127.0.0.1", self.target))
                self._open += [near, far]
                for ends in ((near, far), (far, near)):
                    Thread(target=self._pass_on, args=ends, daemon=True).start()

    @staticmethod
    def _pass_on(source, sink):
        with suppress(OSError):
            while data := source.recv(65536):
                sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)

    def cut(self):
        ends, self._open = self._open, []
        for end in ends:
            with suppress(OSError), end:
                end.shutdown(socket.SHUT_RDWR)

    def close(self):
        self._listener.close()
        self.cut()
