"""The core's errors. Each message names its cause."""


class PrefmapError(ValueError):
    """The base of every error that prefmap raises on purpose."""


class StrategyError(PrefmapError):
    """Scores could not be computed."""


class InputError(StrategyError):
    """The caller's data or settings are at fault."""


class PluginError(StrategyError):
    """A user's strategy, criterion, rule or model is at fault."""


class NeedsWeights(InputError):
    """Something that only the logistic model has was asked of another."""

    def __init__(self, message: str = "") -> None:
        super().__init__(message or "needs the weights of the logistic model.")


class NeedsTwoClasses(InputError):
    """Something that has a meaning for two classes was asked of more."""


class ConvergenceError(StrategyError):
    """A fit did not reach its optimum, so any score from it would be wrong."""

    def __init__(self, message: str = "") -> None:
        super().__init__(
            message
            or "A fit did not converge: C times the squared size of the features is too large "
            "for double precision on these rows. Standardise the features, or lower C."
        )


def for_two_classes(what: str, count: int, instead: str) -> NeedsTwoClasses:
    return NeedsTwoClasses(
        f"is written for two classes, as it uses {what}, but here are {count}. "
        f"For any number, use {instead}."
    )
