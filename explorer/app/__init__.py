"""The explorer in the browser. It draws what `maps` and `benchmark` compute."""

from explorer.app.shell import TITLE, create_app
from explorer.app.state.tab import Launch

__all__ = ["TITLE", "Launch", "create_app"]
