"""Install as a stranger would: `python -m tests.stress.installing [wheel] [git] [readme]`.

The first two get a new environment outside the checkout: read-only, under a path with spaces and
accents, with no display, and with the user's own strategies.py as the plug-in in the current
folder. It fetches the dependencies, so it is not among the tests.
"""

import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.command import ROOT
from tests.explorer.app.harness import BrowserTab, Server, chromium
from tests.processes import free_port

PLUGIN = "import strategies\n@strategies.strategy\ndef mine(state, x):\n    return x.entropy\n"
IN_PYTHON = """
import prefmap
for name in prefmap.__all__:
    getattr(prefmap, name)
results = prefmap.bench("xor", ["random", lambda state, x: x.entropy], trials=2, budget=3)
prefmap.figure("curves", results=results).save("curves.pdf")
prefmap.plot("score", budget=2)
"""
# Root may write anywhere, unless it gives up that right.
UNPRIVILEGED = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []


def uv(*arguments):
    subprocess.run([sys.executable, "-m", "uv", "--quiet", *map(str, arguments)], check=True)


def install(origin, folder):
    environment, package = folder / "mon énviron", f"prefmap @ git+{ROOT.as_uri()}"
    if origin == "wheel":
        uv("build", ROOT, "--out-dir", folder)
        (package,) = folder.glob("*.whl")
    uv("venv", "--python", sys.executable, environment)
    uv("pip", "install", "--link-mode=copy", "--compile-bytecode", "-p", environment, package)
    return environment


def check(environment, home):
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "PYTHONPATH", "PREFMAP_DATA")
    variables = {name: value for name, value in os.environ.items() if name not in hidden}
    options = {"cwd": home, "env": variables | {"XDG_CACHE_HOME": str(home / "cache")}}
    (home / "strategies.py").write_text(PLUGIN)
    prefmap, panel = ([*UNPRIVILEGED, environment / "bin" / name] for name in ("prefmap", "panel"))
    own = ["--plugin", "strategies.py"]

    def run(*line):
        return subprocess.run(line, capture_output=True, text=True, **options)

    assert run(*UNPRIVILEGED, "touch", environment / "x").returncode, "it is not read-only"
    mine = [*own, "--strategies", "mine,ueer"]
    first = run(*prefmap, "figure", "preference", *mine, "--repetitions", "400", "-o", "é a.pdf")
    assert (first.returncode, first.stderr.count("compiling")) == (0, 1), first.stderr
    assert (home / "é a.pdf").read_bytes().startswith(b"%PDF")
    second = run(*prefmap, "bench", "wine", *mine, "--trials", "2", "--jobs", "2")
    assert (second.returncode, "compiling" in second.stderr) == (0, False), second.stderr
    assert "mine" in second.stdout
    page = run(*prefmap, "figure", "score", *mine, "--budget", "2", "-o", "é a.html")
    assert page.returncode == 0, page.stderr
    # With -P, since in this folder the user's strategies.py would stand before the package.
    python = run(*UNPRIVILEGED, environment / "bin/python", "-P", "-c", IN_PYTHON)
    assert python.returncode == 0, python.stderr

    script = environment / "share/prefmap/explore.py"
    lines = [
        [*prefmap, "serve", "--no-browser", "--port", 0, *own],
        [*panel, "serve", script, "--address", "localhost", "--port", free_port()],
    ]
    with chromium() as browser:
        for line in lines:
            with Server(command=line, **options) as server:
                tab = BrowserTab(browser.new_context(), server)
                tab.press("Forward")
                assert (len(tab.maps()), tab.faults) == (4, [])
                listening = [c for c in server.process.net_connections() if c.status == "LISTEN"]
                assert {c.laddr.ip for c in listening} <= {"127.0.0.1", "::1"}


def follow_readme():
    """Its first command, as typed, in this checkout."""
    lines = (ROOT / "README.md").read_text(encoding="utf-8").splitlines()
    *steps, serve = next(line for line in lines if line.endswith(" serve")).split(" && ")
    subprocess.run(" && ".join(steps), shell=True, cwd=ROOT, check=True, stdout=subprocess.DEVNULL)
    options = {"cwd": ROOT, "env": os.environ | {"BROWSER": "true"}}
    with Server(command=shlex.split(serve), **options) as server, chromium() as browser:
        tab = BrowserTab(browser.new_context(), server)
        assert (len(tab.maps()), tab.faults) == (4, [])
    print("The README's first command opens the explorer.")


def main(origins):
    for origin in origins:
        if origin == "readme":
            follow_readme()
            continue
        with tempfile.TemporaryDirectory() as folder:
            environment = install(origin, Path(folder))
            (home := Path(folder, "mes données")).mkdir()
            subprocess.run(["chmod", "-R", "a-w", environment], check=True)
            try:
                check(environment, home)
            finally:
                subprocess.run(["chmod", "-R", "u+w", environment], check=True)
        print(f"Installed from {origin}: figure, bench, serve, panel serve and import work.")


if __name__ == "__main__":
    main(sys.argv[1:] or ["wheel", "git", "readme"])
