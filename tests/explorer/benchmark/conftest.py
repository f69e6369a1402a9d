import json
import shutil
import subprocess
from contextlib import ExitStack

import pytest

from tests.command import SCRIPTS
from tests.processes import started, wait_until


@pytest.fixture
def cluster(tmp_path_factory):
    """The address and the process of a real scheduler, and a function that starts a worker."""
    pytest.importorskip("distributed")
    dask, scratch = shutil.which("dask", path=SCRIPTS), tmp_path_factory.mktemp("dask")
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    with ExitStack() as stack:

        def start(*args, cwd=scratch):
            quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
            return stack.enter_context(started(dask, *args, *local, cwd=cwd, **quiet))

        def start_worker(cwd=scratch):
            options = ["--nthreads", 1, "--no-nanny", "--local-directory", scratch]
            return start("worker", address, *options, cwd=cwd)

        file = scratch / "scheduler.json"
        scheduler = start("scheduler", "--port", 0, "--scheduler-file", file)
        wait_until(lambda: file.exists() and file.read_text().endswith("}"))
        address = json.loads(file.read_text())["address"]
        yield address, scheduler, start_worker
