"""Reference material that lies beside the checkout, and may not be part of it."""

import os
from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared"


def shared(name):
    """The path of a shared file. Without it a test is skipped, but in CI it fails."""
    if not (SHARED / name).exists():
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop(f"needs shared/{name} beside the checkout")
    return SHARED / name
