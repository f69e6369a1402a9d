import sys

import pytest
from threadpoolctl import threadpool_limits

import strategies
from explorer.cli import main
from strategies import plugins, registry


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """Keeps the tests out of the user's own cache and downloads."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("PREFMAP_DATA", str(tmp_path_factory.mktemp("data")))
        yield


@pytest.fixture(scope="session", autouse=True)
def one_blas_thread():
    """The tests run side by side, and their matrices are small."""
    with threadpool_limits(1):
        yield


@pytest.fixture(autouse=True)
def forget_plugins():
    tables = *registry.TABLES, plugins._loaded
    strategies.names()  # which registers those built in
    before = [table.copy() for table in tables]
    yield
    for table, entries in zip(tables, before, strict=True):
        table.clear()
        table.update(entries)


@pytest.fixture
def command(tmp_path, monkeypatch, capfd):
    """Runs prefmap in this process, which is quick, and gives its status, output and errors."""
    monkeypatch.chdir(tmp_path)

    def run(*args):
        monkeypatch.setattr(sys, "argv", ["prefmap", *map(str, args)])
        with pytest.raises(SystemExit) as ending:
            main()
        return ending.value.code or 0, *capfd.readouterr()

    return run
