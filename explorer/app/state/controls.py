"""What the page calls each setting, on its control and in messages."""

import logging

from explorer.settings import UserError, respelt
from strategies import StrategyError

CONTROLS = {
    "dataset": "Data",
    "size": "Pool size",
    "noise": "Label noise",
    "spread": "Spread",
    "balance": "Positives",
    "classes": "Classes",
    "scaling": "Scaling",
    "strategies": "Strategies",
    "model": "Classifier",
    "features": "Features",
    "C": "C",
    "alpha": "α",
    "budget": "Budget",
    "batch": "Batch",
    "initial": "Start with",
    "test_share": "Test share",
    "candidates": "Candidates",
    "seed": "Seed",
    "trial": "Trial",
    "repetitions": "Repetitions",
    "bandwidth": "Smoothing",
    "resolution": "Resolution",
    "colour": "Colour by",
    "measure": "Measure",
    "label": "Label column",
    "positive": "Positive class",
    "missing": "Missing values",
    "sheet": "Sheet",
    "encoding": "Encoding",
}
# These settings are choices in a column's list of roles.
_ROLES = {"drop": "left out", "categorical": "category", "text": "text", "numeric": "number"}

_log = logging.getLogger(__name__)


def in_page_words(message: str) -> str:
    """The message with the names of controls, where the command line has flags."""
    return respelt(message, _spell)


def _spell(name: str, value: str | None) -> str:
    control = f"the role “{_ROLES[name]}”" if name in _ROLES else f"“{CONTROLS.get(name, name)}”"
    return (
        control if value is None else f"{control} {'for' if name in _ROLES else 'set to'} {value}"
    )


def message_for(error: Exception) -> str:
    if isinstance(error, UserError | StrategyError | OSError):
        return str(error)
    _log.error("The explorer met an error that it did not expect.", exc_info=error)
    return f"Something went wrong ({type(error).__name__}). The server's terminal has the details."
