"""Runs each page's examples in order, in an empty folder.

A block with a title is written to that file. Long runs are cut short by extra flags. The lines of
a `console` block install things or take long, and are run by .ci/ or by hand.
"""

import re
import shlex
from importlib.util import find_spec
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pytest

from explorer.settings import OPTIONS
from tests.command import ROOT
from tests.explorer.app.harness import Server
from tests.shared import shared

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r'^```(\w+)(?: title="(.+)")?\n((?s:.*?))^```', re.MULTILINE)
SHORTER = {
    "bench paper": ["--trials", "1", "--budget", "1"],
    "bench": ["--trials", "2", "--budget", "2"],
    "figure preference": ["--repetitions", "2"],
    "figure difference": ["--repetitions", "6"],
}
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def run_line(line, command):
    line, _, target = line.partition(" > ")
    program, *words = shlex.split(line, comments=True)
    assert program == "prefmap"
    if words[0] == "serve":
        with Server(*words[1:], cwd=Path.cwd()) as server:
            assert b"<title>prefmap" in build_opener(ProxyHandler({})).open(server.url).read()
        return
    extra = SHORTER.get(" ".join(words[:2])) or SHORTER.get(words[0], [])
    status, output, errors = command(*words, *extra)
    assert (status, bool(output)) == (0, True), f"{line}\n{errors}"
    if target:
        Path(target).write_text(output, encoding="utf-8")


@every_page
def test_examples(page, command, monkeypatch):
    text, names = page.read_text(encoding="utf-8"), {"__name__": "example"}
    if "```sh\nprefmap bench paper" in text:
        monkeypatch.setenv("PREFMAP_DATA", str(shared("data")))
    for language, title, code in BLOCK.findall(text):
        if title:
            Path(title).write_text(code, encoding="utf-8")
        elif language == "python":
            exec(code, names)
        elif language == "sh":
            for line in code.splitlines():
                run_line(line, command)
    assert all(map(find_spec, re.findall(r"python -m (tests[\w.]+)", text)))


@every_page
def test_links_lead_somewhere(page):
    targets = re.findall(r"]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_every_setting_and_page_is_listed():
    limits, readme = ((ROOT / name).read_text("utf-8") for name in ("docs/limits.md", "README.md"))
    assert [name for name in OPTIONS if f"`{name}`" not in limits] == []
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []
