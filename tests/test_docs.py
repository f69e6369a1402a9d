"""Runs each page's examples in order, in an empty folder.

A block with a title is written to that file. Long runs are cut short by extra arguments. The lines
that install the project are run by .ci/run, and the measuring scripts by test_scripts.py.
"""

import re
import shlex
import shutil
import socket
import sys
from contextlib import ExitStack
from pathlib import Path
from subprocess import DEVNULL
from urllib.request import ProxyHandler, build_opener

import pytest

from explorer.settings import OPTIONS
from tests.command import ROOT, SCRIPTS
from tests.explorer.app.harness import Server
from tests.processes import free_port, started, wait_until
from tests.shared import shared

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r'^```(\w+)(?: title="(.+)")?\n((?s:.*?))^```', re.MULTILINE)
RUN_ELSEWHERE = ("python3 -m venv .venv &&", "python -m tests.")
WITH_CODE = [
    page
    for page in PAGES
    if any(
        language == "python" or (language == "sh" and not code.startswith(RUN_ELSEWHERE))
        for language, _, code in BLOCK.findall(page.read_text(encoding="utf-8"))
    )
]
SHORTER = {
    "bench": ["--trials", "2", "--budget", "2"],
    "figure preference": ["--repetitions", "2"],
    "figure likeness": ["--repetitions", "2"],
    "figure mean-curves": ["--repetitions", "2"],
    "figure difference": ["--repetitions", "6"],
}


def run_prefmap(words, target, command):
    if words[0] == "serve":
        return open_page(Server(*words[1:], cwd=Path.cwd()))
    extra = SHORTER.get(" ".join(words[:2])) or SHORTER.get(words[0], [])
    words = ["letters" if word == "paper" else word for word in words]  # six of its 49 sets
    status, output, errors = command(*words, *extra)
    written = "-o" in words and Path(words[words.index("-o") + 1]).stat().st_size
    assert (status, bool(output or written)) == (0, True), f"{words}\n{errors}"
    if target:
        Path(target).write_text(output, encoding="utf-8")


def open_page(server):
    with server:
        assert b"<title>prefmap" in build_opener(ProxyHandler({})).open(server.url).read()


def run_block(code, command):
    code = code.replace("$VIRTUAL_ENV", sys.prefix).replace("8786", str(free_port()))
    with ExitStack() as terminals:
        for line in code.splitlines():
            if line.startswith(RUN_ELSEWHERE):
                continue
            line, _, target = line.partition(" > ")
            program, *words = shlex.split(line, comments=True)
            whole = [shutil.which(program, path=SCRIPTS), *words]
            if program == "dask":
                terminals.enter_context(started(*whole, stdout=DEVNULL, stderr=DEVNULL))
                port = int(re.search(r"(?:--port |\d:)(\d+)", line)[1])
                wait_until(lambda port=port: is_listening(port))
            elif program == "panel":
                open_page(Server(command=[*whole, "--port", free_port()], cwd=ROOT))
            else:
                assert program == "prefmap"
                run_prefmap(words, target, command)


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.mark.parametrize("page", WITH_CODE, ids=lambda page: page.name)
def test_examples(page, command, monkeypatch):
    text, names = page.read_text(encoding="utf-8"), {"__name__": "example"}
    if page.name == "results.md":
        monkeypatch.setenv("PREFMAP_DATA", str(shared("data")))
    for language, title, code in BLOCK.findall(text):
        if title:
            Path(title).write_text(code, encoding="utf-8")
        elif language == "python":
            exec(code, names)
        elif language == "sh":
            run_block(code, command)


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {"", *(re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings)}


def test_links_lead_somewhere():
    links = [
        (page.parent / file if file else page, anchor)
        for page in PAGES
        for file, anchor in re.findall(r"]\((?!https?:)([^)#]*)#?([^)]*)", page.read_text("utf-8"))
    ]
    assert len(links) > len(PAGES)
    assert [file for file, _ in links if not file.exists()] == []
    assert [link for link in links if link[1] and link[1] not in anchors(link[0])] == []


def test_every_setting_and_page_is_listed():
    limits, readme = ((ROOT / name).read_text("utf-8") for name in ("docs/limits.md", "README.md"))
    assert [name for name in OPTIONS if f"`{name}`" not in limits] == []
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []
