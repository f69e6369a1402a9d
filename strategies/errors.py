"""The core's errors. Each message names its cause."""


class StrategyError(ValueError):
    """Scores could not be computed."""


class InputError(StrategyError):
    """The caller's data or settings are at fault."""


class PluginError(StrategyError):
    """A user's strategy, criterion or rule is at fault."""


class ConvergenceError(StrategyError):
    """A fit did not reach its optimum, so any score from it would be wrong."""

    def __init__(self, message: str = "") -> None:
        super().__init__(
            message
            or "A fit did not converge: C times the squared size of the features is too large "
            "for double precision on these rows. Standardise the features, or lower C."
        )
