import shutil

import pytest

from tests.command import ROOT


@pytest.fixture
def results(tmp_path):
    return shutil.copy(ROOT / "tests/fixtures/0.1.0/results.sqlite", tmp_path)
