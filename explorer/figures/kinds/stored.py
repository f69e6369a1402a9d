"""What a recipe keeps of a results file."""

import hashlib

from explorer.benchmark import Results
from explorer.settings import View


def view_of(results: Results) -> View:
    return View(run=results.settings).with_(
        dataset=sorted(results.datasets),
        strategies=list(results.strategies),
        trials=max(results.planned.values()),
    )


def results_hash(results: Results) -> str:
    """Of these cells alone, so that a file may grow without outdating its figures."""
    digest = hashlib.sha256()
    for key in sorted(results.cells):
        cell = results.cells[key]
        digest.update(ascii((tuple(key), cell.cpu_seconds)).encode())
        digest.update(cell.accuracy.astype("<f8").tobytes())
    return digest.hexdigest()
