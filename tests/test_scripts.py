"""Runs a small share of each script that the docs' figures come from. No time is judged here."""

import re
import subprocess
import sys

import pytest

from tests.command import ROOT

# The arguments that make each one short, and words from its last line.
SHARES = {
    "speed.refits": (["map"], "EER map"),
    "speed.scale": ([100], "Preference map on two cores"),
    "speed.clicks": ([1, 1], "The opening one"),
    "speed.drawing": ([1], "constrained layout"),
    "speed.reading": ([500], "suggest"),
    "speed.peers": ([10], "naive-bayes"),
    "speed.features": (["figure score"], "figure score"),
    "stress.numerics": ([10], "scikit-learn"),
    "stress.claims": ([5, 5], "were false"),
    "stress.results_files": (["--kills", 3], "No cell was lost"),
    "stress.server": ([2, 1, 3], "opened and closed"),
}


@pytest.mark.parametrize("script", SHARES)
def test_a_share_runs_to_its_end(script):
    arguments, last_words = SHARES[script]
    line = [sys.executable, "-m", f"tests.{script}", *map(str, arguments)]
    run = subprocess.run(line, cwd=ROOT, capture_output=True, encoding="utf-8", timeout=600)
    assert (run.returncode, "Traceback" in run.stderr) == (0, False), run.stdout + run.stderr
    assert last_words in run.stdout.splitlines()[-1]


def test_the_docs_name_no_other_script():
    docs = "".join(page.read_text(encoding="utf-8") for page in (ROOT / "docs").glob("*.md"))
    assert set(re.findall(r"python -m tests\.([\w.]+)", docs)) == {*SHARES, "stress.installing"}
