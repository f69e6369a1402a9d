"""The explorer in a cell of a real JupyterLab, in Chromium."""

import json
import os
import sys
from urllib.error import HTTPError
from urllib.parse import urljoin
from urllib.request import urlopen

import pytest

from tests.explorer.app.harness import PATIENCE_SECONDS, READ_PAGE, Server
from tests.processes import free_port

CELL = """
import numpy as np, prefmap

def rightmost(state, candidates):
    return candidates.X[:, 0]

X = np.random.default_rng(0).normal(size=(60, 2))
prefmap.explore(dataset=(X, X[:, 1] > 0), strategies=["entropy", rightmost], resolution=16)
"""


def test_it_runs_in_a_cell_on_the_notebooks_own_data_and_strategy(context, tmp_path):
    cell = {"cell_type": "code", "id": "a", "source": CELL, "metadata": {}, "outputs": []}
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    notebook = {"cells": [cell | {"execution_count": None}], "metadata": kernel}
    (tmp_path / "a.ipynb").write_text(json.dumps(notebook | {"nbformat": 4, "nbformat_minor": 5}))
    port = free_port()
    command = [
        *(sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "-y"),
        *("--ip=127.0.0.1", f"--port={port}", "--IdentityProvider.token=test"),
        *("--LabApp.news_url=", "--LabApp.extension_manager=readonly"),
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    folders = {
        f"JUPYTER_{kind}_DIR": str(tmp_path / kind) for kind in ("CONFIG", "DATA", "RUNTIME")
    }
    with Server(command=command, cwd=tmp_path, env=os.environ | folders):
        page = context.new_page()
        page.set_default_timeout(1000 * PATIENCE_SECONDS)
        page.add_init_script(READ_PAGE)
        page.goto(f"http://127.0.0.1:{port}/lab/tree/a.ipynb?token=test")
        page.get_by_text("| Idle").wait_for()
        page.locator(".jp-Cell .cm-content").press("Control+Enter")
        output = page.locator(
            ".jp-OutputArea :is(iframe, [data-mime-type$=stderr]:has-text('Error'))"
        ).first
        frame = output.element_handle().content_frame()
        assert frame, output.inner_text()
        frame.wait_for_function("isSettled(['ready'])")
        frame.get_by_role("button", name="Forward").click()
        frame.wait_for_function("readPlots('map')[1].marks.number.includes('8')")
        plot = frame.evaluate("readPlots('map')[1]")
        assert len(plot["pool"]["x"]) == 30
        assert plot["marks"]["x"][2:] == sorted(plot["marks"]["x"][2:], reverse=True)
        with pytest.raises(HTTPError, match="404"):  # as another user of the machine would try
            urlopen(urljoin(frame.url, "/"))
        page.close()
