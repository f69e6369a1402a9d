"""Load, step, edit and export in Firefox, through WebDriver BiDi."""

import asyncio
import json
import re
import shutil
from contextlib import contextmanager

import pytest
from tornado.websocket import websocket_connect

from tests.explorer.app.harness import PATIENCE_SECONDS, READ_PAGE
from tests.processes import started, wait_until

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
FIND = """
window.find = (selector, root = document) => root.querySelector(selector) ??
  [...root.querySelectorAll("*")]
    .map(({ shadowRoot }) => shadowRoot && find(selector, shadowRoot)).find(Boolean);
window.middleOf = ({ x, y, width, height }) => [x + width / 2, y + height / 2];
"""


class Firefox:
    def __init__(self, runner, address):
        self._run = runner.run
        self._socket = self._run(self._connect(f"{address}/session"))
        self.call("session.new", capabilities={})
        self._context = self.call("browsingContext.create", type="tab")["context"]
        self._in_tab("browsingContext.setViewport", viewport={"width": 1440, "height": 900})
        self.call("script.addPreloadScript", functionDeclaration=f"() => {{{READ_PAGE}{FIND}}}")

    async def _connect(self, url):
        return await websocket_connect(url)

    def call(self, method, **params):
        async def exchange():
            await self._socket.write_message(
                json.dumps({"id": 1, "method": method, "params": params})
            )
            return json.loads(await asyncio.wait_for(self._socket.read_message(), PATIENCE_SECONDS))

        answer = self._run(exchange())
        assert answer["type"] == "success", answer
        return answer["result"]

    def _in_tab(self, method, **params):
        return self.call(method, context=self._context, **params)

    def open(self, url):
        self._in_tab("browsingContext.navigate", url=url, wait="complete")

    def value(self, expression):
        script = {"expression": f"JSON.stringify(({expression}) ?? null)", "awaitPromise": False}
        outcome = self.call("script.evaluate", target={"context": self._context}, **script)
        assert outcome["type"] == "success", outcome
        return json.loads(outcome["result"]["value"])

    def wait_for(self, expression):
        return wait_until(lambda: self.value(expression), PATIENCE_SECONDS)

    def click(self, place):
        x, y = map(round, self.value(place))
        moves = [{"type": "pointerMove", "x": x, "y": y}]
        moves += [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        mouse = {"type": "pointer", "id": "mouse", "actions": moves}
        self._in_tab("input.performActions", actions=[mouse])

    def press(self, selector):
        self.wait_for(f"!!find({selector!r})")
        self.click(f"middleOf(find({selector!r}).getBoundingClientRect())")


@contextmanager
def firefox(folder):
    settings = {"browser.download.folderList": 2, "browser.download.dir": str(folder)}
    lines = (f"user_pref({json.dumps(name)}, {json.dumps(v)});" for name, v in settings.items())
    (folder / "user.js").write_text("\n".join(lines))
    command = FIREFOX, "--headless", "--profile", folder, "--remote-debugging-port", 0
    with (
        (folder / "log").open("w") as log,
        started(*command, stdout=log, stderr=log),
        asyncio.Runner() as runner,
    ):
        address = wait_until(lambda: re.search(r"ws://\S+", (folder / "log").read_text()))
        yield Firefox(runner, address[0])


@pytest.mark.skipif(FIREFOX is None, reason="Firefox is not installed.")
def test_load_step_edit_and_export(server, tmp_path):
    with firefox(tmp_path) as browser:
        browser.open(f"{server.url}?size=30&resolution=32&strategies=eer,ueer")
        browser.wait_for("isSettled(['ready'])")
        browser.press("[aria-label=Forward]")
        browser.wait_for("readPlots('map')[1].marks.number.includes('8')")
        browser.press("[aria-label='Add positive']")
        browser.wait_for("document.documentElement.dataset.tool === 'pos'")
        browser.click("pixelOf('map', 0.5, -0.5)")
        browser.wait_for("readPlots('map')[0].pool.x.length === 31")
        pool = browser.value("readPlots('map')[0].pool")
        assert (pool["x"][-1], pool["y"][-1]) == pytest.approx((0.5, -0.5), abs=0.03)
        browser.press("[data-action=export]")
        browser.press("[data-action=save]:enabled")
        file = tmp_path / "score.pdf"
        wait_until(lambda: file.exists() and file.read_bytes().rstrip().endswith(b"%%EOF"))
    assert "Traceback" not in server.log
