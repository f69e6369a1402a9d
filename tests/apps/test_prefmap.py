"""`import prefmap`, and the example notebook in a real kernel."""

import inspect
import subprocess
import sys

import nbformat
import pytest
from nbclient import NotebookClient

import prefmap
from tests.command import ROOT


def test_importing_it_loads_nothing_else():
    code = "import sys, prefmap; print(*{'numpy', 'explorer', 'strategies'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""


@pytest.mark.parametrize("name", sorted(set(prefmap.__all__) - {"PrefmapError"}))
def test_help_gives_the_parameters_and_an_example(name):
    text = inspect.getdoc(getattr(prefmap, name))
    assert ("Parameters\n" in text, ">>> " in text) == (True, True)


@pytest.mark.parametrize(
    "mistake",
    [
        {"strategies": "nothing"},
        {"strategies": 3},
        {"dataset": "nothing"},
        {"dataset": 3},
        {"dataset": []},
        {"model": 3},
        {"budget": -1},
        {"buget": 3},
        {"results": "a.sqlite"},
    ],
    ids=str,
)
def test_every_mistake_has_the_one_base_class(mistake):
    with pytest.raises(prefmap.PrefmapError):
        prefmap.figure("score", **mistake)


def test_the_example_notebook(tmp_path):
    notebook = nbformat.read(ROOT / "docs/example.ipynb", 4)
    NotebookClient(notebook, timeout=600).execute(cwd=str(tmp_path))
    cells = [cell.outputs for cell in notebook.cells if cell.cell_type == "code"]
    plot, preference, results, curves = (outputs[-1].data for outputs in cells[1:])
    assert "application/vnd.holoviews_exec.v0+json" in plot
    assert ("image/png" in preference, "image/png" in curves) == (True, True)
    assert ("<table" in results["text/html"], "curious" in results["text/html"]) == (True, True)
    said = [
        output.text for outputs in cells for output in outputs if output.get("name") == "stderr"
    ]
    assert "Warning" not in "".join(said)
    assert (tmp_path / "curves.pdf").read_bytes().startswith(b"%PDF")
    assert "Ours" in (tmp_path / "table.tex").read_text("utf-8")
