"""`QueryStrategy` runs our strategies in scikit-activeml's loop."""

from strategies.from_skactiveml import HOW_TO_INSTALL, is_installed

if not is_installed():
    raise ImportError(f"QueryStrategy needs the skactiveml extra. {HOW_TO_INSTALL}")

from strategies.skactiveml.query_strategy import QueryStrategy

__all__ = ["QueryStrategy"]
