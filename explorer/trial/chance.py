"""What a learning curve must rise above."""


def chance_level(measure: str, classes: int, majority_rate: float) -> float:
    """The most that guessing scores, by always naming the commonest class or in any other way."""
    return {"accuracy": majority_rate, "auc": 0.5}.get(measure, 1 / classes)
