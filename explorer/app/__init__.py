"""The explorer in the browser. It draws what `maps` and `benchmark` compute."""

from explorer.app.shell import TITLE, create_app

__all__ = ["TITLE", "create_app"]
