"""Running the installed `prefmap` command as a user would."""

import os
import shutil
import subprocess
import sysconfig
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SCRIPTS = sysconfig.get_path("scripts")
PREFMAP = shutil.which("prefmap", path=SCRIPTS)


def prefmap(*args, cwd=None, env=None, timeout=600):
    return subprocess.run(
        [PREFMAP, *map(str, args)],
        cwd=cwd,
        env={**os.environ, **(env or {})},
        capture_output=True,
        encoding="utf-8",
        timeout=timeout,
        check=False,
    )
